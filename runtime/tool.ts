// `opuntia/tool`: all that generated code may import from the runtime.
import type { ToolDeclaration } from './declaration/tool.js';

export type { ToolDeclaration };

export const defineTool = (declaration: ToolDeclaration): ToolDeclaration => declaration;
