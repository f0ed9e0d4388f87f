import { compileFunction } from 'node:vm';
import { z } from 'zod';
import * as helpers from '../tool.js';

/** Generated and hand-written code gets the host's own modules, so that it needs no `node_modules`. */
export const HOST_MODULES = new Map<string, unknown>([
  ['zod', { ...z, z }],
  ['opuntia/tool', helpers],
  // All else that this module exports is types.
  ['opuntia/extend', { defineExtension: (extension: unknown) => extension }],
]);

function requireModule(name: string): unknown {
  const found = HOST_MODULES.get(name) ?? process.getBuiltinModule(name);
  if (!found) throw new Error(`Cannot find module '${name}'`);
  return found;
}

/** Runs code that was bundled as CommonJS, and gives its default export. */
export function runBundle<T>(code: string, filename: string): T {
  const module = { exports: {} as { default: T } };
  compileFunction(code, ['module', 'require', 'moduleUrl'], { filename })(module, requireModule, filename);
  return module.exports.default;
}
