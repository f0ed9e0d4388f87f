// `opuntia/tool`: all that generated code may import from the runtime.
import type { z } from 'zod';
import type { ToolDeclaration } from './core/declaration/tool.js';

export { contains, prefixItems, unevaluatedItems, uniqueItems } from './schema/array-rules.js';
export { allOf, conditional, equalsOneOf, exactlyOne, ifObject, ifType, not } from './schema/logic.js';
export {
  dependentRequired,
  dependentSchemas,
  ownKeys,
  patternProperties,
  propertyCount,
  propertyNames,
  unevaluatedProperties,
} from './schema/object-rules.js';
export { recursive, remembered } from './schema/recursion.js';
export { formatted, integer, matching } from './schema/scalars.js';
export type { ToolDeclaration };

export const defineTool = <Input extends z.ZodObject>(
  declaration: Omit<ToolDeclaration, 'input'> & { input: Input },
): Omit<ToolDeclaration, 'input'> & { input: Input } => declaration;
