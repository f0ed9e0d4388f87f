import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fatal } from '../diagnostics.js';

export interface ApiFiles {
  contract?: string;
  overlay?: string;
  guides?: string;
}

/** What an `openapi/<api>` folder holds, in any letter case. */
export function findApiFiles(folder: string): ApiFiles {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  const find = (pattern: RegExp): string | undefined => {
    const [name, other] = names.filter((candidate) => pattern.test(candidate));
    if (other)
      throw fatal('ambiguous-folder', { file: folder }, `The folder has both ${name} and ${other}.`, 'Remove one.');
    return name && join(folder, name);
  };
  return {
    contract: find(/^contract\.(json|ya?ml)$/i),
    overlay: find(/^overlay\.(json|ya?ml)$/i),
    guides: find(/^guides$/i),
  };
}
