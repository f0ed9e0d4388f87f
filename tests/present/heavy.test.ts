import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { ReplyBudget } from '../../runtime/api/limits.js';
import { generateInto } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { contractOf } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';

it('bounds the bytes of replies for each caller and for the server, and lets a small one through', () => {
  const MIB = 1 << 20;
  const budget = new ReplyBudget();
  const takes = (caller, bytes) => {
    const reply = budget.open(caller);
    const fits = reply.take(bytes);
    if (!fits) reply.release();
    return fits && reply;
  };
  const first = takes('ann', 32 * MIB);
  expect(
    [takes('ann', 32 * MIB), takes('bob', 32 * MIB), takes('cat', 32 * MIB), takes('ann', 1000)].map(Boolean),
  ).toEqual([false, true, false, true]);
  first.release();
  expect(takes('cat', 32 * MIB)).toBeTruthy();
});

it('takes 30 MB of decimals on a small heap, and then refuses only what does not fit at once', async () => {
  const decimals = Buffer.from(`[${'10.50,'.repeat(5e6)}1]`);
  const api = await mockApi(() => ({
    body: gzipSync(decimals, { level: 1 }),
    headers: { 'content-encoding': 'gzip' },
  }));
  const server = await connect({
    folder: await generateInto(contractOf({ '/series': { get: { operationId: 'series' } } })),
    args: ['--base-url', api.url],
    env: { NODE_OPTIONS: '--max-old-space-size=320' },
  });
  const { content } = await server.callRaw('series');
  expect(content[0].text).toContain('"data":[10.50,10.50,');

  // Replies that stop short of their end hold their bytes, until those past the limit have been refused.
  const open = [];
  api.reply = (_, response) => {
    response
      .writeHead(200, { 'content-type': 'application/pdf' })
      .write(decimals.subarray(0, 21e6 + 1e6 * open.push(response)));
    return 'hang';
  };
  const calls = [server.call('series'), server.call('series')];
  expect(await Promise.race(calls)).toMatchObject({ kind: 'rate_limit', code: 'busy' });
  for (const response of open) response.end();
  expect((await Promise.all(calls)).map(({ ok }) => ok).sort()).toEqual([false, true]);
  await Promise.all([server.close(), api.close()]);
}, 120_000);
