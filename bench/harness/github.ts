import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freshPath, RIVALS } from './workspace.js';

export const GITHUB = join(RIVALS, '@octokit/openapi/generated/api.github.com.json');

type Table = Record<string, unknown>;

function save(name: string, contract: object): string {
  const file = freshPath(name);
  writeFileSync(file, JSON.stringify(contract, null, 2));
  return file;
}

/** GitHub's contract, with every server moved to the loopback API. */
export const writeGithubContract = (apiUrl: string): string =>
  save(
    'github.json',
    JSON.parse(readFileSync(GITHUB, 'utf8'), (key, value) =>
      key === 'servers' && Array.isArray(value) ? [{ url: apiUrl }] : value,
    ),
  );

const renamed = (table: Table, rename: (key: string) => string): Table =>
  Object.fromEntries(Object.entries(table).map(([key, value]) => [rename(key), value]));

/** GitHub's contract many times over. Each copy has its own paths, operation ids and components. */
export function writeLargeContract(copies: number): string {
  const text = readFileSync(GITHUB, 'utf8');
  const large = JSON.parse(text);
  for (let copy = 2; copy <= copies; copy++) {
    const { paths, components } = JSON.parse(
      text.replace(/"#\/components\/(?!securitySchemes)\w+\/|"operationId": "/g, `$&v${copy}-`),
    );
    Object.assign(
      large.paths,
      renamed(paths, (path) => `/v${copy}${path}`),
    );
    for (const [kind, table] of Object.entries<Table>(components))
      Object.assign(
        large.components[kind],
        renamed(table, (name) => `v${copy}-${name}`),
      );
  }
  return save(`github-x${copies}.json`, large);
}
