import { expect, test } from 'vitest';
import { onEachStore } from '../journal/stores.js';
import { rulesFile } from '../rules/catalog.js';
import { ORDER, openShop } from '../writes/shop.js';

const update = (id: number, body: object) => ({ tool: 'update_order', arguments: { id, body } });

onEachStore('mcp_history', (newStore) => {
  /** Its orders keep what they are sent, but for order 13, which refuses. */
  async function openKeepingShop(options = {}) {
    const store = await newStore();
    const shop = await openShop(store, { approvals: 'client', ...options });
    const orders = new Map<string, object>();
    shop.api.reply = ({ method, path, body }) => {
      if (method === 'PUT' && path.endsWith('/13')) return { status: 422 };
      const order = { id: path, price: '10.00', phone: '555', ...orders.get(path), ...(body && JSON.parse(body)) };
      orders.set(path, order);
      return { body: order };
    };
    async function runPlan(args: object) {
      const { planId } = await shop.call('mcp_plan', { ...args, confirm: true });
      await shop.operation({ operationId: planId, wait_seconds: 60 });
      return planId;
    }
    return { ...shop, store, orders, runPlan, history: (query = {}) => shop.call('mcp_history', query) };
  }

  test('lists writes newest first, filters them, and gives an update the call that undoes it', async () => {
    const shop = await openKeepingShop();
    await shop.write('create_order', ORDER, { requestId: 'first' });
    const since = new Date(Date.now() + 1).toISOString();
    await expect.poll(() => Date.now()).toBeGreaterThan(Date.parse(since));
    await shop.write('update_order', { path: { id: 7 }, body: { price: '11.00' } });
    await shop.write('update_order', { path: { id: 13 }, body: { price: '11.00' } });

    const { writes, more } = await shop.history();
    expect([writes, more]).toMatchObject([
      [
        { tool: 'update_order', state: 'failed' },
        { state: 'succeeded', before: { price: '10.00' }, undo: update(7, { price: '10.00' }) },
        { requestId: 'first', effect: 'Creates an order for c1, on card ********.' },
      ],
      false,
    ]);
    expect(writes.filter(({ undo }) => undo)).toHaveLength(1);
    expect(await shop.history({ limit: 2 })).toMatchObject({ writes: writes.slice(0, 2), more: true });
    expect((await shop.history({ since })).writes).toEqual(writes.slice(0, 2));
    expect((await shop.history({ tool: 'create_order' })).writes).toEqual(writes.slice(2));
    for (const bad of ['yesterday', '2027-02-30', '01/02/2027'])
      expect(await shop.history({ since: bad })).toMatchObject({ kind: 'validation' });

    await shop.call(writes[1].undo.tool, { ...writes[1].undo.arguments, confirm: true });
    expect(shop.orders.get('/orders/7')).toMatchObject({ price: '10.00' });
  });

  test('a plan does not crowd out other writes, and is undone as another plan', async () => {
    const shop = await openKeepingShop();
    await shop.write('create_order', ORDER);
    const updates = Array.from({ length: 30 }, (_, id) => update(id, { price: `${20 + id}.00` }));
    const planId = await shop.runPlan({ writes: [{ tool: 'add_note', arguments: { body: {} } }, ...updates] });

    const { plans, writes } = await shop.history();
    const undo = { tool: 'mcp_plan', arguments: { undoOf: planId } };
    expect(plans).toMatchObject([{ planId, state: 'finished', count: 31, counts: { succeeded: 30, failed: 1 }, undo }]);
    expect(writes.map((write) => write.planId)).toEqual([planId, planId, planId, undefined]);
    expect((await shop.history({ limit: 100 })).writes).toHaveLength(32);
    expect(await shop.history({ tool: 'add_note' })).toMatchObject({ plans, writes: [{ tool: 'add_note' }] });

    await shop.runPlan(undo.arguments);
    expect(shop.sent().filter(({ method }) => method === 'PUT')).toHaveLength(30 + 29);
    expect(new Set([...shop.orders.values()].map(({ price }) => price))).toEqual(new Set(['10.00']));

    const notes = await shop.runPlan({ writes: [{ tool: 'add_note', arguments: { body: { text: 'a' } } }] });
    expect(await shop.call('mcp_plan', { undoOf: notes })).toMatchObject({ kind: 'validation' });
  });

  test("shows nothing of another caller's, nor of a field that was hidden since", async () => {
    const shop = await openKeepingShop();
    const planId = await shop.runPlan({ writes: [update(7, { phone: '777' })] });
    const other = await openShop(shop.store, { api: shop.api, token: 'token-of-bob' });
    expect(await other.call('mcp_history', {})).toEqual({ ok: true, writes: [], more: false });
    expect(await other.call('mcp_plan', { undoOf: planId })).toMatchObject({ kind: 'not_found' });

    const hiding = await openShop(shop.store, { api: shop.api, rules: rulesFile('hide: [phone]') });
    const [write] = (await hiding.call('mcp_history', {})).writes;
    expect(write).toMatchObject({ notUndone: ['phone'] });
    expect(JSON.stringify([write.before, write.undo])).not.toContain('555');
  });
});
