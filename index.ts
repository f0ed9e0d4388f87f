// The library. The compiler loads on first use, so that a program that only serves never pays for it.

import type * as Comparer from './generator/compare.js';
import type * as Compiler from './generator/compile.js';

export const compile: typeof Compiler.compile = async (...given) =>
  (await import('./generator/compile.js')).compile(...given);

export const diff: typeof Comparer.diff = async (...given) => (await import('./generator/compare.js')).diff(...given);

export type { Compilation, CompileOptions } from './generator/compile.js';
export { CompileError, type Diagnostic } from './generator/diagnostics.js';
export type { Change, DiffReport } from './generator/diff/diff.js';
export { type DiffFormat, formatDiff } from './generator/diff/format.js';
export type { ApiModel, ToolModel } from './generator/model.js';
export { loadFolder } from './runtime/compiled/load-folder.js';
export type { Catalog, CompiledApi } from './runtime/core/declaration/catalog.js';
export { UsageError } from './runtime/core/errors.js';
export { createServer, type OpuntiaServer, type ServerOptions } from './runtime/server.js';
