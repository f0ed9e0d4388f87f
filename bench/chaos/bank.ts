// A loopback API with no idempotency: it acts on every request that it takes, and is where effects are counted.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Story } from './story.js';

const write = (operationId: string, risk: string): object => ({
  post: {
    operationId,
    summary: operationId,
    'x-mcp': { risk },
    requestBody: { content: { 'application/json': { schema: { type: 'object' } } } },
    responses: { 201: { description: 'Created' } },
  },
});

export const KEY_HEADER = 'x-bank-token';

export const BANK_CONTRACT = {
  openapi: '3.1.0',
  info: { title: 'Bank', version: '1' },
  servers: [{ url: 'http://127.0.0.1:1' }],
  components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
  security: [{ key: [] }],
  paths: { '/orders': write('create_order', 'write'), '/refunds': write('create_refund', 'destructive') },
};

function serve(story: Story, response: ServerResponse): unknown {
  const fault = ++story.requests === 1 ? story.plan.fault : undefined;
  const reply = (status: number): unknown =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ ref: story.plan.ref }));

  if (story.reach('sent, no effect yet') || fault === 'reset before the effect') return response.destroy();
  if (fault === '503 before the effect') return reply(503);
  if (fault === '429') return reply(429);
  if (fault === 'timeout before the effect') return;

  story.effects++;
  if (story.plan.destructive && !story.approved) story.unapproved++;

  if (story.reach('effect made, no reply yet') || fault === 'reset after the effect') return response.destroy();
  if (fault === '500 after the effect') return reply(500);
  if (fault === 'timeout after the effect') return;
  reply(201);
  return story.reach('reply on its way');
}

export async function startBank(stories: Map<string, Story>): Promise<{ url: string; close(): void }> {
  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    // A host can die halfway through a request.
    const body = (await json(request).catch(() => undefined)) as { ref: string } | undefined;
    if (body) serve(stories.get(body.ref) as Story, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
