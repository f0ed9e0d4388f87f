import { join } from 'node:path';
import { readCatalog } from '../../runtime/compiled/load-folder.js';
import type { CatalogTool } from '../../runtime/core/declaration/catalog.js';
import type { BenchApi } from '../harness/api.js';
import { callChecked, residentMib, type Session, stop } from '../harness/session.js';
import { connectStdio } from '../harness/stdio.js';
import { freshPath, OPUNTIA } from '../harness/workspace.js';
import type { Costs, Outputs } from './commands.js';

const CREDENTIALS = { API_TOKEN: 'bench-token', API_CLIENT_ID: 'bench-id', API_CLIENT_SECRET: 'bench-secret' };
const AGREE = { action: 'accept', content: { confirm: true } };

const TEN_MEGABYTES = JSON.stringify(
  Array.from({ length: 50_000 }, (_, id) => ({
    id,
    amount: id / 4,
    tags: ['a', 'b'],
    note: 'Some words. '.repeat(12),
  })),
);

async function timed(work: () => Promise<unknown>): Promise<{ ms: number }> {
  const started = performance.now();
  await work();
  return { ms: performance.now() - started };
}

/** Times a session as a model would use it, each step for the first time. */
export async function timeCalls({ generated, built }: Outputs, api: BenchApi): Promise<Costs> {
  const { tools } = readCatalog(generated);
  const middleOf = (wanted: (tool: CatalogTool) => boolean): CatalogTool => {
    const found = tools.filter(wanted);
    return found[found.length >> 1] as CatalogTool;
  };
  const read = middleOf(({ risk, path }) => risk === 'read' && !path.includes('{'));
  const destructive = middleOf(({ method, gate }) => method === 'DELETE' && gate === 'approval');

  async function open(server: string[]): Promise<Session> {
    const store = join(freshPath('wide-journal'), 'journal.db');
    const session = await connectStdio([...server, '--base-url', api.url, '--store', store], CREDENTIALS, AGREE);
    await session.request('tools/list', {});
    return session;
  }

  let session!: Session;
  const timeStart = async (server: string[]): Promise<Costs[string]> => ({
    ...(await timed(async () => {
      session = await open(server);
    })),
    mib: residentMib(session),
  });
  const timeCall = (tool: string, args: object, expected: string): Promise<{ ms: number }> =>
    timed(() => callChecked(session, tool, args, expected));
  async function exampleFor({ operationId }: CatalogTool): Promise<object> {
    const args = { operation_id: operationId };
    return { ...args, ...JSON.parse(await callChecked(session, 'api_get_endpoint', args, 'example')).example };
  }

  const costs: Costs = {};
  costs['Start, generated folder'] = await timeStart([OPUNTIA, 'serve', generated]);
  const [readCall, destructiveCall] = [await exampleFor(read), await exampleFor(destructive)];
  costs['First call, generated folder'] = await timeCall('api_call', readCall, 'field_1');
  await stop(session);

  costs['Start, build'] = await timeStart([join(built, 'server.mjs')]);
  costs['First search'] = await timeCall('api_search_api', { query: read.summary }, 'operation_id');
  costs['Next search'] = await timeCall('api_search_api', { query: destructive.summary }, 'operation_id');
  costs['First call'] = await timeCall('api_call', readCall, 'field_1');
  costs['First `get_endpoint`'] = await timed(() => exampleFor(read));
  costs['First preview'] = await timeCall('api_call', destructiveCall, '"preview"');
  costs['First approved write'] = await timeCall('api_call', { ...destructiveCall, confirm: true }, '"succeeded"');
  api.bulk = TEN_MEGABYTES;
  costs['10 MB reply'] = { ...(await timeCall('api_call', readCall, 'truncated')), mib: residentMib(session) };
  api.bulk = undefined;
  await stop(session);
  return costs;
}
