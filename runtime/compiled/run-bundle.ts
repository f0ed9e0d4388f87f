import { compileFunction } from 'node:vm';
import { z } from 'zod';
import * as helpers from '../tool.js';

/** Generated code gets the host's own modules, so that it needs no `node_modules`. */
export const HOST_MODULES = new Map<string, unknown>([
  ['zod', { z }],
  ['opuntia/tool', helpers],
]);

/** Runs generated code that was bundled as CommonJS, and gives its default export. */
export function runBundle<T>(code: string, filename: string): T {
  const module = { exports: {} as { default: T } };
  compileFunction(code, ['module', 'require'], { filename })(module, (name: string) => HOST_MODULES.get(name));
  return module.exports.default;
}
