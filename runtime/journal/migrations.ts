import { randomUUID } from 'node:crypto';
import type { Transaction } from './driver.js';
import { JournalFault } from './fault.js';
import { readMeta } from './queries.js';
import type { MetaRow } from './tables.js';

const META =
  'create table if not exists opuntia_meta (format integer not null, journal_id text not null, data_key text)';

/** Step n takes format n to n + 1, in SQL that both stores accept. A released step is never edited. */
const STEPS: string[][] = [
  [
    `create table opuntia_writes (
      id text primary key, partition text not null, api text not null, environment text not null,
      caller text not null, tool text not null, fingerprint text not null, guards integer not null,
      created_at bigint not null, state text not null, revision integer not null, attempt integer not null,
      owner text, guard_until bigint not null, due_at bigint, duplicate_of text, approved_by text, sent_at bigint,
      updated_at bigint not null, outcome text, summary text not null, request text, result text)`,
    'create index opuntia_writes_twins on opuntia_writes (fingerprint, guard_until) where guards = 1',
    'create index opuntia_writes_due on opuntia_writes (due_at)',
    'create index opuntia_writes_repeats on opuntia_writes (duplicate_of) where duplicate_of is not null',
    `create index opuntia_writes_open on opuntia_writes (partition, state, id)
      where state = 'awaiting_approval' or state = 'running' or state = 'unknown'`,
    'create table opuntia_request_ids (key text primary key, write_id text not null)',
    'create index opuntia_request_ids_write on opuntia_request_ids (write_id)',
    `create table opuntia_events (
      write_id text not null, revision integer not null, at bigint not null, state text not null,
      cause text not null, actor text, primary key (write_id, revision))`,
  ],
];

export function refuseNewerFormat({ format }: MetaRow): void {
  if (format > STEPS.length) {
    throw new JournalFault('newer', `its format is ${format}, and this version reads up to ${STEPS.length}`);
  }
}

/** Brings the store to the current format. Its transaction's lock makes that safe when processes start together. */
export async function migrate(tx: Transaction): Promise<MetaRow> {
  await tx.run({ sql: META, parameters: [] });
  const [found] = await readMeta(tx, {});
  const meta = found ?? { format: 0, journal_id: randomUUID(), data_key: null };
  refuseNewerFormat(meta);
  if (meta.format === STEPS.length) return meta;

  if (!found) await tx.run(tx.builder.insertInto('opuntia_meta').values(meta).compile());
  for (const sql of STEPS.slice(meta.format).flat()) await tx.run({ sql, parameters: [] });
  await tx.run(tx.builder.updateTable('opuntia_meta').set({ format: STEPS.length }).compile());
  return { ...meta, format: STEPS.length };
}
