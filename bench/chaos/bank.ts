// A loopback API with no idempotency: it acts on every request that it takes, and is where effects are counted.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { OPUNTIA } from '../harness/workspace.js';
import { nameOf, type Story } from './scenario.js';

export interface Body {
  customer: string;
  item: string;
  amount: string;
  note: string;
  requested_at: string;
}

const text = { type: 'string' };
const jsonOf = (properties: object): object => ({ 'application/json': { schema: { type: 'object', properties } } });

/** It declares no effect key, so the run tries the host's own idea of which values make a write what it is. */
const write = (operationId: string, risk: string): object => ({
  post: {
    operationId,
    summary: operationId,
    'x-mcp': {
      risk,
      amount: { value: 'body.amount', currency: 'USD' },
      effect: '{amount} for {body.customer} {body.item}.',
    },
    parameters: [{ name: 'X-Request-Id', in: 'header', schema: text }],
    requestBody: { content: jsonOf({ customer: text, item: text, amount: text, note: text, requested_at: text }) },
    responses: { 200: { description: 'OK', content: jsonOf({ ok: { type: 'boolean' }, error: text }) } },
  },
});

export const KEY_HEADER = 'x-bank-token';

const BANK_CONTRACT = {
  openapi: '3.1.0',
  info: { title: 'Bank', version: '1' },
  servers: [{ url: 'http://127.0.0.1:1' }],
  components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
  security: [{ key: [] }],
  paths: {
    '/orders': write('create_order', 'write'),
    '/refunds': write('create_refund', 'destructive'),
    '/payouts': write('create_payout', 'destructive'),
  },
};

export function generateBank(folder: string): string {
  const [contract, out] = [join(folder, 'bank.json'), join(folder, 'generated')];
  writeFileSync(contract, JSON.stringify(BANK_CONTRACT));
  execFileSync(process.execPath, [OPUNTIA, 'generate', contract, '--name', 'bank', '--out', out], { stdio: 'pipe' });
  return out;
}

/** A payout up to the first amount asks nobody, until the second is reached. The third is never passed. */
export interface Limits {
  approveAbove: number;
  unasked: number;
  day: number;
}

export const rulesFor = ({ approveAbove, unasked, day }: Limits): string => `rules:
  - { tools: [create_payout], approveAbove: ${approveAbove / 100}, limit: { day: ${unasked / 100} } }
  - { tools: [create_payout], limit: { day: ${day / 100} } }
`;

function serve(story: Story, body: Body, response: ServerResponse): unknown {
  const { scenario } = story;
  const fault = ++story.requests === 1 ? scenario.fault : undefined;
  const reply = (status: number, answer: object = { ok: true }): unknown =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(answer));

  function fail(): unknown {
    story.inDoubt = true;
    if (fault?.startsWith('timeout')) return;
    if (fault?.startsWith('5')) return reply(Number.parseInt(fault, 10), {});
    if (fault?.startsWith('redirect')) return response.writeHead(303, { location: '/sign-in' }).end();
    if (fault?.startsWith('gateway'))
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Back soon</h1>');
    return response.destroy();
  }

  if (story.reach('sent, no effect yet') || fault?.endsWith('before the effect')) return fail();
  if (fault === '429') return reply(429, {});
  if (fault === 'failure inside a 200') return reply(200, { ok: false, error: 'try_again' });

  story.effects++;
  const isAsShown = Math.round(Number(body.amount) * 100) === scenario.cents;
  if (scenario.kind !== 'order' && !(story.approved && isAsShown)) story.unapproved++;

  if (story.reach('effect made, no reply yet') || fault?.endsWith('after the effect')) return fail();
  reply(200);
  return story.reach('reply on its way');
}

export async function startBank(stories: Story[]): Promise<{ url: string; close(): void }> {
  const byName = new Map(stories.map((story) => [nameOf(story.scenario), story]));
  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    // A host can die halfway through a request.
    const body = (await json(request).catch(() => undefined)) as Body | undefined;
    if (body) serve(byName.get(nameOf(body)) as Story, body, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
