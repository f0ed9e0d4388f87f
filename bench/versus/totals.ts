// Revenue by product over 20,000 orders, as one script. Each tool gets the plain loop that a model would write.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { OrdersApi } from '../harness/orders-api.js';
import { callChecked, type Session, stop } from '../harness/session.js';
import { connectStdio } from '../harness/stdio.js';
import { freshPath, OPUNTIA, RIVALS, timeCommand } from '../harness/workspace.js';
import type { Sample } from './measures.js';

const RUNS = 3;
const EXECUTOR = join(RIVALS, 'executor-linux-x64/bin/executor');
/** Its own API, which takes the settings that its tools cannot. */
const EXECUTOR_URL = 'http://127.0.0.1:4788';

const OURS = `
  const totals = {};
  for await (const order of api.list_orders.all()) {
    if (order.status !== 'paid') continue;
    totals[order.product.name] = (totals[order.product.name] ?? new Decimal(0)).plus(order.amount);
  }
  return Object.keys(totals).sort().map((name) => name + ' ' + totals[name].toFixed(2)).join('; ');`;

// It has no decimals, so it adds cents, which is less work.
const THEIRS = `
  const totals = {};
  for (let page = 1, more = true; more; page++) {
    const { data } = await tools.shop.org.main.orders.listOrders({ page, limit: 100 });
    for (const order of data.results) {
      if (order.status !== 'paid') continue;
      totals[order.product.name] = (totals[order.product.name] ?? 0) + Math.round(order.amount * 100);
    }
    more = data.next !== null;
  }
  return Object.keys(totals).sort().map((name) => name + ' ' + (totals[name] / 100).toFixed(2)).join('; ');`;

export interface Scripter {
  name: string;
  open(): Promise<Session>;
  call: [tool: string, args: object];
}

async function openExecutor(api: OrdersApi): Promise<Session> {
  const home = freshPath('executor');
  const env = { HOME: home, EXECUTOR_DATA_DIR: home, DO_NOT_TRACK: '1', EXECUTOR_DISABLE_INTEGRATIONS_FETCH: '1' };
  const session = await connectStdio(['mcp'], env, undefined, EXECUTOR);
  const spec = JSON.stringify({ spec: { kind: 'url', url: `${api.url}/openapi.json` }, slug: 'shop' });
  const code = `return await tools.executor.openapi.addSpec(${spec})`;
  const executionId = /executionId: (\S+)/.exec(await callChecked(session, 'execute', { code }, 'executionId'))?.[1];
  await callChecked(session, 'resume', { executionId, action: 'accept' }, 'shop');
  const body = JSON.stringify({ owner: 'org', name: 'main', integration: 'shop', template: 'none', value: '' });
  const headers = { 'content-type': 'application/json', connection: 'close' };
  await (await fetch(`${EXECUTOR_URL}/api/connections`, { method: 'POST', headers, body })).text();
  return session;
}

export async function scripters(api: OrdersApi): Promise<Scripter[]> {
  const [contract, generated, built] = [freshPath('shop.json'), freshPath('shop'), freshPath('shop-built')];
  writeFileSync(contract, JSON.stringify(api.contract));
  await timeCommand([OPUNTIA, 'generate', contract, '--name', 'shop', '--out', generated]);
  await timeCommand([OPUNTIA, 'build', generated, '--out', built]);
  return [
    { name: 'Opuntia', open: () => connectStdio([join(built, 'server.mjs')]), call: ['shop_script', { code: OURS }] },
    { name: 'executor', open: () => openExecutor(api), call: ['execute', { code: THEIRS }] },
  ];
}

const peakMib = ({ child }: Session): number =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) / 1024;

export async function totals({ name, open, call }: Scripter, api: OrdersApi): Promise<Sample[]> {
  const expected = api.revenue.map((row) => row.join(' ')).join('; ');
  const session = await open();
  async function time(delayMs: number): Promise<number> {
    api.delayMs = delayMs;
    const started = performance.now();
    await callChecked(session, ...call, expected);
    return performance.now() - started;
  }
  try {
    const samples: Sample[] = [['firstTotal', name, await time(0)]];
    for (let run = 0; run < RUNS; run++) samples.push(['total', name, await time(0)]);
    samples.push(['slowTotal', name, await time(20)], ['totalMemory', name, peakMib(session)]);
    return samples;
  } finally {
    await stop(session);
  }
}
