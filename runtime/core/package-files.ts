import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Defined when `opuntia build` bundles the host. */
declare const IN_BUILD: true | undefined;

/** The path of a file of the `opuntia` package, whether this code runs from its source or from `dist/`. */
export const packageFile = (...segments: string[]): string =>
  join(dirname(createRequire(import.meta.url).resolve('opuntia/package.json')), ...segments);

/** The path of an engine that is loaded apart from the host: in `dist/`, or beside the host in a build. */
export const engineFile = (name: string): string =>
  typeof IN_BUILD === 'undefined' ? packageFile('dist', name) : fileURLToPath(new URL(name, import.meta.url));
