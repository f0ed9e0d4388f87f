// A small API with a listing, and a server of it in this process.
import { afterAll } from 'vitest';
import { compile } from '../../generator/compile.js';
import { scratch } from '../support/cli.js';
import { contractOf, fileOf, inPath, inQuery, json, record, replying, text, whole } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';
import { inProcess } from '../tools/in-process.js';

export const TOKEN = 'made-up-script-token';

const order = record({
  id: whole,
  status: { enum: ['paid', 'open'] },
  amount: text,
  coupon: record({ code: text }),
  customer: record({ email: text }),
});
const byId = [{ ...inPath('id'), schema: whole }];

const contract = contractOf(
  {
    '/orders': {
      get: {
        operationId: 'listOrders',
        summary: 'List orders',
        parameters: [inQuery('page', whole), inQuery('limit', { ...whole, maximum: 10 }), inQuery('status')],
        ...replying(record({ count: whole, next: text, results: { type: 'array', items: order } })),
      },
    },
    '/orders/{id}': {
      parameters: byId,
      get: { operationId: 'get_order', ...replying(order) },
      patch: { operationId: 'update_order', requestBody: json(record({ price: { type: 'number' } })) },
    },
    '/audit': { get: { operationId: 'get_audit', 'x-mcp': { disabled: true } } },
  },
  { security: [{ key: [] }], components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } } },
);
const compiled = compile({ contract: fileOf('shop.json', JSON.stringify(contract)), name: 'api' });

export const ordersOf = (count: number) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    status: 'paid',
    amount: '0.10',
    customer: { email: 'a@example.com' },
  }));

/** Answers as an API with these orders does. */
export const serving =
  (orders: object[]) =>
  ({ url }) => {
    const { pathname, searchParams } = new URL(url, 'http://shop.test');
    if (pathname !== '/orders') return { body: orders[Number(pathname.split('/')[2])] ?? {} };
    const [page, limit] = [Number(searchParams.get('page') ?? 1), Number(searchParams.get('limit') ?? 10)];
    const next = page * limit < orders.length ? `/orders?limit=${limit}&page=${page + 1}` : null;
    return { body: { count: orders.length, next, results: orders.slice((page - 1) * limit, page * limit) } };
  };

const open = [];
afterAll(() => Promise.all(open.map((server) => server.close())));

export async function shop({ env = {}, ...options } = {}) {
  const api = await mockApi(serving(ordersOf(35)));
  const exports = scratch();
  const server = await inProcess((await compiled).api, {
    baseUrl: api.url,
    env: { API_TOKEN: TOKEN, API_EXPORT_DIR: exports, API_TIME_ZONE: 'America/New_York', ...env },
    ...options,
  });
  open.push(server);
  return { ...server, api, exports, script: (code: string) => server.call('api_script', { code }) };
}
