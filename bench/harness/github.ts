import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freshPath, RIVALS } from './workspace.js';

/** GitHub's contract, with every server moved to the loopback API. */
export function writeGithubContract(apiUrl: string): string {
  const text = readFileSync(join(RIVALS, '@octokit/openapi/generated/api.github.com.json'), 'utf8');
  const contract = JSON.parse(text, (key, value) =>
    key === 'servers' && Array.isArray(value) ? [{ url: apiUrl }] : value,
  );
  const file = freshPath('github.json');
  writeFileSync(file, JSON.stringify(contract, null, 2));
  return file;
}
