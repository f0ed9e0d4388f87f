// A small contract that the tests of this folder change one thing at a time.
import { createHmac } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect } from 'vitest';
import { scratch } from '../support/cli.js';

const json = (schema: object) => ({ content: { 'application/json': { schema } } });
const reply = (schema: object) => ({ 200: { description: 'OK', ...json(schema) } });
const order = { $ref: '#/components/schemas/Order' };
const id = { name: 'id', in: 'path', required: true, schema: { type: 'integer' } };

// biome-ignore lint/suspicious/noExplicitAny: tests reach freely into the contract.
export function shop(): any {
  return structuredClone({
    openapi: '3.1.0',
    info: { title: 'Shop', version: '1.4.0' },
    servers: [{ url: 'http://127.0.0.1:1' }],
    security: [{ key: [] }],
    paths: {
      '/orders': {
        get: {
          operationId: 'listOrders',
          summary: 'List orders',
          tags: ['orders'],
          parameters: [{ name: 'status', in: 'query', schema: { type: 'string', enum: ['open', 'paid'] } }],
          responses: reply({ type: 'array', items: order }),
        },
        post: {
          operationId: 'createOrder',
          summary: 'Create an order',
          'x-mcp': { risk: 'write', inferred: 'destructive', reason: 'An order is a draft until it is paid.' },
          tags: ['orders'],
          requestBody: {
            required: true,
            ...json({
              type: 'object',
              required: ['sku'],
              properties: { sku: { type: 'string' }, address: { $ref: '#/components/schemas/Address' } },
            }),
          },
          responses: reply(order),
        },
      },
      '/orders/{id}': {
        get: {
          operationId: 'getOrder',
          summary: 'Get an order',
          tags: ['orders'],
          parameters: [id],
          responses: reply(order),
        },
      },
      '/orders/{id}/refund': {
        post: {
          operationId: 'refundOrder',
          summary: 'Refund an order',
          tags: ['refunds'],
          parameters: [id],
          responses: reply(order),
        },
      },
    },
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Order: { type: 'object', required: ['id'], properties: { id: { type: 'integer' }, total: { type: 'number' } } },
        Address: { type: 'object', required: ['city'], properties: { city: { type: 'string' } } },
      },
    },
  });
}

export function put(file: string, contents: object | string): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof contents === 'string' ? contents : JSON.stringify(contents, null, 2));
  return file;
}

/** A project with the contract in openapi/shop/. */
export function project(contract: object = shop()) {
  const cwd = scratch();
  return { cwd, contract: put(join(cwd, 'openapi/shop/contract.json'), contract), out: join(cwd, 'generated/shop') };
}

/** Every file under a folder, byte for byte. */
export function snapshot(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'latin1')]));
}

/** An extend.ts for the shop, with a tool and a signing hook. */
export const EXTENSION = `import { createHmac } from 'node:crypto';
import { defineExtension } from 'opuntia/extend';
import { z } from 'zod';

export default defineExtension({
  tools: {
    total_of: {
      description: 'The total of an order',
      input: z.object({ id: z.number() }),
      run: async ({ id }, { api }) => (await api.get_order({ id })).total,
    },
  },
  signRequest: ({ method }) => ({ 'x-signature': createHmac('sha256', 'made-up').update(method).digest('hex') }),
});
`;

/** The API must answer with a total of 12. */
export async function expectExtensionServed(client, api) {
  expect(await client.call('total_of', { id: 7 })).toMatchObject({ ok: true, result: 12 });
  const signature = createHmac('sha256', 'made-up').update('GET').digest('hex');
  expect(api.requests.at(-1)).toMatchObject({ path: '/orders/7', headers: { 'x-signature': signature } });
}
