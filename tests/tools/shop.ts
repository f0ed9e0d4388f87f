// A small API with one operation of each kind that the host treats differently.
import { compile } from '../../generator/compile.js';
import { asFile } from '../support/cli.js';
import { madeOnce } from '../support/contracts.js';

export const TOKEN = 'operator-secret-token';

const text = { type: 'string' };
const inPath = (name: string) => ({ name, in: 'path', required: true, schema: text });
const json = (schema: object) => ({ content: { 'application/json': { schema } } });
const order = { $ref: '#/components/schemas/Order' };

const operation = (operationId: string, tag: string, summary: string, rest: object = {}) => ({
  operationId,
  tags: [tag],
  summary,
  responses: { 200: { description: 'OK', ...json(order) } },
  ...rest,
});

const SHOP = {
  openapi: '3.1.0',
  info: { title: 'Shop', version: '2.4.0' },
  servers: [{ url: 'http://127.0.0.1:1' }],
  security: [{ bearer: [] }],
  paths: {
    '/orders': {
      get: operation('listOrders', 'Orders', 'List orders', {
        parameters: [{ name: 'status', in: 'query', schema: { type: 'string', enum: ['open', 'paid'] } }],
      }),
      post: operation('createOrder', 'Orders', 'Create an order', {
        requestBody: { required: true, ...json(order) },
        'x-mcp': { risk: 'write' },
      }),
    },
    '/orders/{id}': {
      parameters: [inPath('id')],
      get: operation('getOrder', 'Orders', 'Get an order'),
      patch: operation('updateOrder', 'Orders', 'Update an order', {
        requestBody: json({ type: 'object' }),
        'x-mcp': { risk: 'write' },
      }),
    },
    '/orders/{id}/refund': {
      post: operation('refundOrder', 'Orders', 'Refund an order', { parameters: [inPath('id')] }),
    },
    '/saved/{query}': {
      get: operation('runSearch', 'Saved Searches', 'Run a search', { parameters: [inPath('query')] }),
    },
    '/keys': { post: operation('rotateKeys', 'Admin', 'Rotate the keys', { 'x-mcp': { disabled: true } }) },
  },
  components: {
    securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
    schemas: {
      Order: {
        type: 'object',
        required: ['item'],
        properties: { item: text, customer: { type: 'integer', format: 'int64' }, parent: order },
      },
    },
  },
};

export const generateShop = (): Promise<string> =>
  madeOnce('tools-shop', (out) => compile({ contract: asFile(SHOP), name: 'api', out }));

/** Options for `connect` and `startHttp`. */
export const served = (folder: string, api: { url: string }, ...args: string[]) => ({
  folder,
  args: ['--base-url', api.url, ...args],
  env: { API_TOKEN: TOKEN },
});

export function deferred<T = void>(): { promise: Promise<T>; resolve(value: T): void } {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
