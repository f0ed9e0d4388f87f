import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The path of a file of the `opuntia` package, whether this code runs from its source or from `dist/`. */
export const packageFile = (...segments: string[]): string =>
  join(dirname(createRequire(import.meta.url).resolve('opuntia/package.json')), ...segments);
