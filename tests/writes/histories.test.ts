// Random histories of calls, faults and decisions on two replicas, judged by what reaches the API.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ExactNumber } from '../../runtime/core/json.js';
import { newSqlite, onEachStore } from '../journal/stores.js';
import { APPROVER, openShop } from './shop.js';

const ANSWERS = {
  ok: { acts: true, reply: {} },
  lost: { acts: true, reply: 'drop' },
  brokeAfter: { acts: true, reply: { status: 500 } },
  brokeBefore: { acts: false, reply: { status: 503 } },
  refused: { acts: false, reply: { status: 422 } },
} as const;

const action = fc.record({
  replica: fc.constantFrom(0, 1),
  kind: fc.constantFrom('call', 'call', 'approve', 'reject'),
  requestId: fc.constantFrom(undefined, 'a', 'b', 'c'),
  reversed: fc.boolean(),
});

const history = fc.record({
  tool: fc.constantFrom('create', 'refund'),
  answers: fc.array(fc.constantFrom(...(Object.keys(ANSWERS) as (keyof typeof ANSWERS)[]))),
  bursts: fc.array(fc.array(action, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 5 }),
});

onEachStore('any history', (newStore) => {
  test('has at most one effect, none unapproved, and none that the journal denies', async () => {
    const store = await newStore();
    const first = await openShop(store);
    const shops = [first, await openShop(store, { api: first.api })] as const;
    let [run, allEffects] = [0, 0];

    const holds = fc.asyncProperty(history, async ({ tool, answers, bursts }) => {
      const id = ++run;
      const ids = new Set<string>();
      let [requests, effects, approvals] = [0, 0, 0];
      first.api.reply = ({ method }) => {
        if (method === 'GET') return {};
        const { acts, reply } = ANSWERS[answers[requests++] ?? 'ok'];
        effects += Number(acts);
        return reply;
      };
      for (const burst of bursts) {
        const acting = burst.map(async ({ replica, kind, requestId, reversed }) => {
          const { write, desk, page } = shops[replica];
          if (kind === 'call') {
            const body = reversed ? { b: 1, id } : { id, b: 1 };
            const controls = { requestId: requestId && `${requestId}${id}` };
            const result = await (tool === 'refund'
              ? write('refund_order', { path: { id: reversed ? `${id}` : id }, body }, controls)
              : write('create_order', { body }, controls));
            return ids.add(result.operationId);
          }
          const view = await desk.view([...ids].at(-1) ?? '');
          if (!view || (kind === 'approve' && view.duplicate)) return;
          approvals += Number(kind === 'approve');
          return kind === 'approve'
            ? page.approve(view.operationId, APPROVER, view.seen)
            : desk.reject(view.operationId);
        });
        await Promise.all(acting);
      }
      const rows = await Promise.all([...ids].map((operationId) => first.operation({ operationId })));
      expect(effects).toBeLessThanOrEqual(1);
      expect(rows.filter(({ status }) => ['succeeded', 'unknown'].includes(status)).length).toBeGreaterThanOrEqual(
        effects,
      );
      if (tool === 'refund') expect(requests).toBeLessThanOrEqual(approvals);
      allEffects += effects;
    });
    await fc.assert(holds, { seed: 3, numRuns: 40 });
    expect(allEffects).toBeGreaterThan(10);
  });
});

test('10.50 and 10.5 are one write, and it is sent as it was first written', async () => {
  const shop = await openShop(await newSqlite());
  await shop.write('create_order', { body: { amount: new ExactNumber('10.50') } });
  expect(await shop.write('create_order', { body: { amount: 10.5 } })).toMatchObject({ status: 'held' });
  expect(shop.sent().map(({ body }) => body)).toEqual(['{"amount":10.50}']);
});
