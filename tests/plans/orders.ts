// The shop with orders that can be read, changed and cancelled, and an API that can be made to fail.
import { newSqlite } from '../journal/stores.js';
import type { Json } from '../support/clients.js';
import type { MockReply, RecordedRequest } from '../support/mock-api.js';
import { APPROVER, openShop, type ShopOptions } from '../writes/shop.js';

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);
export const cancels = (ids: number[]) => ids.map((id) => ({ tool: 'cancel_order', arguments: { id } }));
export const notes = (count: number) => range(count).map((n) => ({ tool: 'add_note', arguments: { body: { n } } }));
export const ALL = { without: [], duplicates: [] };

export async function ordersShop(store?: string, options: ShopOptions = {}) {
  const shop = await openShop(store ?? (await newSqlite()), options);
  const orders = new Map<string, Json>();
  const order = (id: unknown) => {
    if (!orders.has(`${id}`)) orders.set(`${id}`, { name: `Buyer ${id}`, total: '10.10', status: 'paid' });
    return orders.get(`${id}`);
  };
  const faults = { next: (_: RecordedRequest): MockReply | Promise<MockReply> | undefined => undefined };
  function act({ method, path, body }: RecordedRequest): MockReply {
    const [, kind, id, action] = path.split('/');
    if (kind !== 'orders') return { body: { id: JSON.parse(body).n } };
    if (id === '404') return { status: 404 };
    if (action === 'cancel') order(id).status = 'cancelled';
    if (method === 'PUT') Object.assign(order(id), JSON.parse(body));
    return { body: order(id) };
  }
  if (!options.api) shop.api.reply = (request) => faults.next(request) ?? act(request);
  const plans = await shop.services.plans();
  return {
    ...shop,
    order,
    act,
    faults,
    plans,
    paths: () => shop.sent().map(({ path }) => path),
    view: (id: string, only?: 'duplicates' | 'problems') =>
      plans.view(id, APPROVER, { offset: 0, limit: 10_000, only }),
    /** Approves on the page, and waits as the agent does. */
    async run(planId: string, ticks: Json = ALL) {
      await plans.approve(planId, APPROVER, ticks);
      return shop.operation({ operationId: planId, wait_seconds: 50 });
    },
  };
}
