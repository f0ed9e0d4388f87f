// Vitest's global set-up: one folder for what the test files of a run share.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function setup() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'opuntia-run-')));
  process.env.OPUNTIA_TEST_RUN = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
