// A loopback shop with the sandbox's 20,000 orders, whose pages are printed beforehand so that it answers at once.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startSandbox } from '../../sandbox/index.js';
import { decimal, toCents } from '../../sandbox/money.js';

const ORDERS = 20_000;
const PAGE_SIZE = 100;

export interface OrdersApi {
  /** The contract is at `/openapi.json`. */
  url: string;
  contract: object;
  /** Paid orders, by product, in name order. */
  revenue: [product: string, total: string][];
  delayMs: number;
  close(): void;
}

const text = { type: 'string' };
const record = (properties: object): object => ({ type: 'object', properties });
const inQuery = (name: string, maximum?: number): object => ({
  name,
  in: 'query',
  schema: { type: 'integer', minimum: 1, maximum },
});

function contractOf(url: string): object {
  const order = record({ id: text, status: text, amount: text, product: record({ id: text, name: text }) });
  const page = record({
    count: { type: 'integer' },
    next: { ...text, nullable: true },
    results: { type: 'array', items: order },
  });
  const listOrders = {
    operationId: 'listOrders',
    tags: ['orders'],
    parameters: [inQuery('page'), inQuery('limit', PAGE_SIZE)],
    responses: { 200: { description: 'A page of orders', content: { 'application/json': { schema: page } } } },
  };
  const info = { title: 'Shop', version: '1' };
  return { openapi: '3.0.3', info, servers: [{ url }], paths: { '/orders': { get: listOrders } } };
}

export async function startOrdersApi(): Promise<OrdersApi> {
  const sandbox = await startSandbox({ orders: ORDERS });
  await sandbox.close();
  const { orders } = sandbox.account;
  const cents = new Map<string, number>();
  for (const { status, product, amount } of orders)
    if (status === 'paid') cents.set(product.name, (cents.get(product.name) ?? 0) + toCents(amount));

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', url);
    const body = pathname === '/orders' ? pages[Number(searchParams.get('page') ?? 1) - 1] : JSON.stringify(contract);
    const answer = (): unknown =>
      response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(body);
    if (api.delayMs > 0) setTimeout(answer, api.delayMs);
    else answer();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const contract = contractOf(url);
  const pages = Array.from({ length: ORDERS / PAGE_SIZE }, (_, index) => {
    const end = (index + 1) * PAGE_SIZE;
    const next = end < ORDERS ? `${url}/orders?limit=${PAGE_SIZE}&page=${index + 2}` : null;
    return Buffer.from(JSON.stringify({ count: ORDERS, next, results: orders.slice(end - PAGE_SIZE, end) }));
  });
  const api: OrdersApi = {
    url,
    contract,
    revenue: [...cents.keys()].sort().map((name) => [name, decimal(cents.get(name) ?? 0)]),
    delayMs: 0,
    close: () => server.close().closeAllConnections(),
  };
  return api;
}
