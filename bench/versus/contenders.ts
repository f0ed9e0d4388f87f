import { join } from 'node:path';
import { build } from 'esbuild';
import { freshPath, OPUNTIA, RIVALS, timeCommand, workFile } from '../harness/workspace.js';

export type Call = [tool: string, args: object];

/** A server of GitHub's contract with every operation listed, and its way to read a repository and open an issue. */
export interface Contender {
  name: string;
  stdio(): string[];
  http?(port: string): string[];
  read(repo: string): Call;
  write(repo: string): Call;
}

const owner = 'acme';
const issue = { title: 'A title', body: 'A line of text.' };

/** The built server, with its default validation, journal and duplicate guard. */
export async function opuntia(contract: string): Promise<Contender> {
  const [generated, built] = [freshPath('generated'), freshPath('built')];
  await timeCommand([OPUNTIA, 'generate', contract, '--name', 'github', '--out', generated]);
  await timeCommand([OPUNTIA, 'build', generated, '--out', built]);
  const stdio = (): string[] => [
    join(built, 'server.mjs'),
    '--tools',
    'all',
    '--store',
    join(freshPath('journal'), 'journal.db'),
  ];
  return {
    name: 'Opuntia',
    stdio,
    http: (port) => [...stdio(), '--http', port],
    read: (repo) => ['repos_get', { owner, repo }],
    write: (repo) => ['issues_create', { owner, repo, body: issue, confirm: true, requestId: repo }],
  };
}

/** Its HTTP server is left out: it listens on every interface. */
async function openapiMcpGenerator(contract: string, apiUrl: string): Promise<Contender> {
  const [project, server] = [freshPath('rival-project'), workFile('rival-project', 'server.mjs')];
  await timeCommand([
    join(RIVALS, '.bin/openapi-mcp-generator'),
    '-i',
    contract,
    '-o',
    project,
    '-b',
    apiUrl,
    '--force',
  ]);
  await build({
    entryPoints: [join(project, 'src/index.ts')],
    outfile: server,
    bundle: true,
    platform: 'node',
    format: 'esm',
    logLevel: 'error',
    banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
    // Its own versions of zod and the SDK, not ours.
    plugins: [
      {
        name: 'rival-packages',
        setup: (bundler) =>
          bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) =>
            importer.startsWith(project) ? bundler.resolve(path, { kind, resolveDir: RIVALS }) : undefined,
          ),
      },
    ],
  });
  return {
    name: 'openapi-mcp-generator',
    stdio: () => [server],
    read: (repo) => ['repos_get', { owner, repo }],
    write: (repo) => ['issues_create', { owner, repo, requestBody: issue }],
  };
}

function openapiMcpServer(contract: string, apiUrl: string): Contender {
  const stdio = (): string[] => [
    join(RIVALS, '.bin/openapi-mcp-server'),
    ...['--api-base-url', apiUrl, '--openapi-spec', contract, '--verbose', 'false', '--disable-abbreviation', 'true'],
  ];
  return {
    name: '@ivotoby/openapi-mcp-server',
    stdio,
    http: (port) => [...stdio(), '--transport', 'http', '--host', '127.0.0.1', '--port', port],
    read: (repo) => ['repos-get', { owner, repo }],
    write: (repo) => ['issues-create', { owner, repo, ...issue }],
  };
}

export const rivals = async (contract: string, apiUrl: string): Promise<Contender[]> => [
  await openapiMcpGenerator(contract, apiUrl),
  openapiMcpServer(contract, apiUrl),
];
