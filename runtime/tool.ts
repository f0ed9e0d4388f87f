// `opuntia/tool`: all that generated code may import from the runtime.
import type { z } from 'zod';
import type { ToolDeclaration } from './core/declaration/tool.js';

export type { ApiDeclaration } from './core/declaration/catalog.js';
export * from './schema/keyword-rules.js';
export {
  allOf,
  conditional,
  equalsOneOf,
  exactlyOne,
  ifObject,
  ifType,
  not,
  recursive,
  remembered,
} from './schema/rules.js';
export type { ToolDeclaration };

export const defineTool = <Input extends z.ZodObject>(
  declaration: Omit<ToolDeclaration, 'input'> & { input: Input },
): Omit<ToolDeclaration, 'input'> & { input: Input } => declaration;
