// A small shop: its contract, and a loopback API that keeps each client's orders apart.
import { cpSync } from 'node:fs';
import { afterAll } from 'vitest';
import { digest } from '../../runtime/core/caller.js';
import { generateInto } from '../support/cli.js';
import { madeOnce } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';

const id = { name: 'id', in: 'path', required: true, schema: { type: 'string' } };
const ok = { 200: { description: 'OK', content: { 'application/json': { schema: { type: 'object' } } } } };
const anyBody = { content: { 'application/json': { schema: { type: 'object' } } } };

export const SCHEMES = {
  clientCredentials: { type: 'oauth2', flows: { clientCredentials: { tokenUrl: '/token', scopes: {} } } },
  bearer: { type: 'http', scheme: 'bearer' },
  basic: { type: 'http', scheme: 'basic' },
};

const generate = (scheme: object | null, language: string) =>
  generateInto(
    {
      openapi: '3.1.0',
      info: { title: 'Corner Shop', version: '1' },
      'x-mcp': { language },
      servers: [{ url: 'http://127.0.0.1:1' }],
      ...(scheme && { components: { securitySchemes: { main: scheme } }, security: [{ main: [] }] }),
      paths: {
        '/orders/{id}': {
          get: { operationId: 'getOrder', parameters: [id], responses: ok, 'x-mcp': { scopes: ['orders:read'] } },
        },
        '/orders/{id}/refund': {
          post: {
            operationId: 'refundOrder',
            parameters: [id, { name: 'note', in: 'query', schema: { type: 'string' } }],
            requestBody: anyBody,
            responses: ok,
            'x-mcp': {
              scopes: ['orders:refund'],
              effect: 'Refund order {path.id} to the customer.',
              readBack: { operation: 'GET /orders/{id}' },
              secrets: { request: ['body.pin'] },
            },
          },
        },
        '/payouts': {
          post: {
            operationId: 'createPayout',
            requestBody: anyBody,
            responses: ok,
            'x-mcp': {
              scopes: ['orders:refund'],
              effect: 'Pay {amount} to {body.to}.',
              amount: { value: 'body.amount', currency: 'USD' },
            },
          },
        },
        '/notes': {
          get: { operationId: 'listNotes', responses: ok },
          post: { operationId: 'createNote', requestBody: anyBody, responses: ok },
        },
      },
    },
    undefined,
    'shop',
  );

/** Each kind is generated once in a run. */
export const generateShop = (scheme: object | null = SCHEMES.clientCredentials, language = 'en') =>
  madeOnce(`shop-${digest(scheme, language)}`, async (path) =>
    cpSync(await generate(scheme, language), path, { recursive: true }),
  );

export const OPERATOR = { SHOP_CLIENT_ID: 'operator', SHOP_CLIENT_SECRET: 'secret-of-operator' };

export const keyOf = (client: string, secret = `secret-of-${client}`) => ({
  'X-Shop-Client-Id': client,
  'X-Shop-Client-Secret': secret,
});

const started: { close(): Promise<void> }[] = [];
afterAll(() => Promise.all(started.map((api) => api.close())));

/** A secret is good if it ends in its client's id. The reply to a write on an order named `lost…` is dropped. */
export async function startShop() {
  const orders = new Map<string, object>();
  const api = await mockApi(({ method, path, headers }) => {
    if (path === '/token') {
      const [client, secret] = atob(headers.authorization?.slice('Basic '.length) ?? '').split(':');
      if (!secret?.endsWith(`-of-${client}`)) return { status: 401, body: { error: 'invalid_client' } };
      return { body: { access_token: `token-of-${client}`, token_type: 'Bearer', expires_in: 3600 } };
    }
    const order = decodeURIComponent(path.split('/')[2] ?? '');
    if (method === 'GET') return { body: orders.get(order) ?? { id: order, status: 'paid', total: 149.9 } };
    return order.startsWith('lost') ? 'drop' : { body: { id: order, refund: 'rf_1' } };
  });
  started.push(api);
  return {
    api,
    orders,
    args: ['--base-url', api.url],
    refundsOf: (order: string) => api.requests.filter(({ path }) => path === `/orders/${order}/refund`),
  };
}

export type Shop = Awaited<ReturnType<typeof startShop>>;
