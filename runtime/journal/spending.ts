// What each account has spent. Each minute's row has a running total, so a day's spending is the difference of two
// rows, however many writes lie between them. Totals are decimal text, since SQLite has no exact type to add them in.
import Big from 'big.js';
import { sql } from 'kysely';
import { command, pick, query } from './compiled-query.js';
import type { Transaction } from './store.js';
import type { Tables, WriteRow } from './tables.js';

type Row = Tables['opuntia_spending'];
type Place = Pick<Row, 'account' | 'tool' | 'currency' | 'minute'>;
type Counted = Pick<WriteRow, 'account' | 'tool' | 'amount' | 'currency' | 'claimed_at' | 'state' | 'outcome'>;

const MINUTES_A_DAY = 24 * 60;
const minuteOf = (time: number): number => Math.floor(time / 60_000);

const rowsOf = (side: '<=' | '>=', order: 'asc' | 'desc', limit: number): ReturnType<typeof query<Place, Row>> =>
  query((db, { account, tool, currency, minute }) =>
    db
      .selectFrom('opuntia_spending')
      .selectAll()
      .where('account', '=', account)
      .where('tool', '=', tool)
      .where('currency', '=', currency)
      .where('minute', side, minute)
      .orderBy('minute', order)
      .limit(sql.lit(limit)),
  );

const lastUpTo = rowsOf('<=', 'desc', 1);
const firstFrom = rowsOf('>=', 'asc', 1);
const lastFrom = rowsOf('>=', 'desc', 1);
const allFrom = rowsOf('>=', 'asc', Number.MAX_SAFE_INTEGER);

const save = command<Row>((db, row) =>
  db
    .insertInto('opuntia_spending')
    .values(pick(row, ['account', 'tool', 'currency', 'minute', 'spent', 'total']))
    .onConflict((conflict) =>
      conflict.columns(['account', 'tool', 'currency', 'minute']).doUpdateSet(pick(row, ['spent', 'total'])),
    ),
);

async function add(tx: Transaction, place: Place, amount: Big): Promise<void> {
  const rows = await allFrom(tx, place);
  const [next] = rows;
  if (next?.minute !== place.minute) {
    const total = next ? new Big(next.total).minus(next.spent).toFixed() : (await lastUpTo(tx, place))[0]?.total;
    rows.unshift({ ...place, spent: '0', total: total ?? '0' });
  }
  for (const row of rows) {
    const spent = row.minute === place.minute ? amount.plus(row.spent).toFixed() : row.spent;
    await save(tx, { ...row, spent, total: amount.plus(row.total).toFixed() });
  }
}

/** A write counts from when it was last sent, unless it is known to have moved nothing. */
function placeOf(row: Counted | undefined): Place | undefined {
  if (!row?.amount || row.claimed_at === null) return undefined;
  const counts =
    row.state === 'succeeded' ? row.outcome !== 'failed' : row.state === 'running' || row.state === 'unknown';
  const { account, tool, currency, claimed_at } = row;
  return counts ? { account, tool, currency: currency ?? '', minute: minuteOf(claimed_at) } : undefined;
}

/** Keeps the totals true across a change to a write, in the transaction that makes the change. */
export async function countSpending(tx: Transaction, before: Counted | undefined, after: Counted): Promise<void> {
  const [from, to] = [placeOf(before), placeOf(after)];
  if (from?.minute === to?.minute && before?.amount === after.amount) return;
  if (from) await add(tx, from, new Big(before?.amount ?? 0).neg());
  if (to) await add(tx, to, new Big(after.amount ?? 0));
}

/** In the last 24 hours, and the rest of the minute that they began in. An amount of no known currency counts in each. */
export async function spentInADay(tx: Transaction, account: string, tools: Iterable<string>, code = ''): Promise<Big> {
  let sum = new Big(0);
  for (const tool of tools) {
    for (const currency of new Set([code, ''])) {
      const start = { account, tool, currency, minute: minuteOf(tx.now) - MINUTES_A_DAY };
      const [first] = await firstFrom(tx, start);
      const [last] = first ? await lastFrom(tx, start) : [];
      if (first && last) sum = sum.plus(last.total).minus(first.total).plus(first.spent);
    }
  }
  return sum;
}

const deleteBefore = command<{ minute: number }>((db, { minute }) =>
  db.deleteFrom('opuntia_spending').where('minute', '<', minute),
);

/** Drops the rows that no limit can need after this time. */
export const forgetSpending = (tx: Transaction, time: number): Promise<number> =>
  deleteBefore(tx, { minute: minuteOf(time) - MINUTES_A_DAY });
