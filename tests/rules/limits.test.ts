import Big from 'big.js';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Journal } from '../../runtime/journal/journal.js';
import { countSpending, forgetSpending, spentInADay } from '../../runtime/journal/spending.js';
import { Rules } from '../../runtime/rules/rules.js';
import { MINUTE, onEachStore } from '../journal/stores.js';
import { CATALOG, rulesFile } from './catalog.js';

const DAY = 24 * 60 * MINUTE;

const rules = new Rules(CATALOG, {
  file: rulesFile(`rules:
  - { tools: payouts, limit: { each: 500, day: 800.30 } }
  - { tools: refund, approveAbove: 50, limit: { day: 100 } }
  - { tools: charge, limit: { day: 10, currency: USD } }
  - { tools: charge, limit: { each: 1000, currency: JPY } }
  - { tools: tip, approveAbove: 5, limit: { day: 9, currency: BRL } }
  - { tools: [tip, resend_email], approve: true }`),
});

const spend = (text: string) => {
  const [tool = '', value, currency = 'BRL'] = text.split(' ');
  return { tool, amount: value ? { value, currency: currency === '?' ? undefined : currency } : undefined };
};

onEachStore('limits', (newStore) => {
  let journal: Journal;
  let accounts = 0;
  beforeAll(async () => {
    journal = await Journal.open(await newStore());
  });
  afterAll(() => journal.close());

  const sent = (account: string, text: string, claimed_at: number) => {
    const { tool, amount } = spend(text);
    const money = { amount: amount?.value ?? null, currency: amount?.currency ?? null };
    return { account, tool, ...money, claimed_at, state: 'running', outcome: null } as Parameters<
      typeof countSpending
    >[2];
  };

  test.each<[string[], string[], string | RegExp | undefined]>([
    [[], ['withdraw 500'], undefined],
    [[], ['withdraw 500.001'], /R\$500.001 is over .* R\$500.00 for one withdraw/],
    [['withdraw 500', 'transfer 300.1'], ['withdraw 0.2'], undefined],
    [['withdraw 500', 'transfer 300.1'], ['withdraw 0.21'], /R\$800.30 in 24 hours, of which R\$0.20 is left/],
    [['withdraw 1'], ['withdraw 400', 'transfer 400'], /R\$800.00 would pass/],
    [[], ['withdraw'], /could not be read/],
    [['refund 50'], ['refund 50'], 'confirm'],
    [[], ['refund 50.01'], 'approval'],
    [['refund 50', 'refund 49'], ['refund 1.01'], 'approval'],
    [[], ['refund'], 'approval'],
    [['charge 900 JPY'], ['charge 10 USD'], undefined],
    [['charge 1 ?'], ['charge 10 USD'], /\$9.00 is left/],
    [[], ['charge 1001 JPY'], /is over/],
    [[], ['charge 1 EUR'], /nothing in EUR/],
    [[], ['charge 1 ?'], /not given/],
    [[], ['tip 1 ?'], 'approval'],
    [[], ['resend_email'], 'approval'],
  ])('after %j, %j gets %s', async (earlier, writes, expected) => {
    const account = `account ${accounts++}`;
    const { refusal, gate } = await journal.transact(async (tx) => {
      for (const text of earlier) await countSpending(tx, undefined, sent(account, text, tx.now));
      return rules.judge(tx, account, writes.map(spend));
    });
    if (!(expected instanceof RegExp)) expect([refusal, gate]).toEqual([undefined, expected]);
    else
      expect(refusal?.result).toMatchObject({ kind: 'scope', code: 'limit', message: expect.stringMatching(expected) });
  });

  test('the running totals equal a plain sum, through failures, resends and a clock that goes back', async () => {
    const step = fc.record({
      write: fc.nat(7),
      minutesAgo: fc.constantFrom(0, 1, 2, 700, 1439, 1440, 1441, 5000),
      state: fc.constantFrom('running', 'unknown', 'succeeded', 'failed'),
      outcome: fc.constantFrom(null, 'pending', 'failed'),
      forget: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), (steps) =>
      journal.transact(async (tx) => {
        const account = `account ${accounts++}`;
        const rows = new Map<number, ReturnType<typeof sent>>();
        for (const { write, minutesAgo, state, outcome, forget } of steps) {
          const row = { ...sent(account, `withdraw ${10 ** write}.1`, tx.now - minutesAgo * MINUTE), state, outcome };
          await countSpending(tx, rows.get(write), row);
          rows.set(write, row);
          if (forget) await forgetSpending(tx, tx.now);
        }
        const counted = [...rows.values()].filter(
          ({ state, outcome, claimed_at }) =>
            Number(claimed_at) >= tx.now - DAY &&
            state !== 'failed' &&
            !(state === 'succeeded' && outcome === 'failed'),
        );
        const sum = counted.reduce((total, { amount }) => total.plus(amount ?? 0), new Big(0));
        return sum.eq(await spentInADay(tx, account, ['withdraw'], 'BRL'));
      }),
    );
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
