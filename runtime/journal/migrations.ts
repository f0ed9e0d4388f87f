import { randomUUID } from 'node:crypto';
import { readMeta } from './queries.js';
import type { Transaction } from './store.js';
import { JournalFault } from './store.js';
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
  [
    'alter table opuntia_meta add column days_seen text',
    ...['twins', 'repeats', 'open'].map((name) => `drop index opuntia_writes_${name}`),
    ...[
      'drop column guards',
      'drop column owner',
      'rename column guard_until to effect_at',
      'rename column partition to former_partition',
      "add column partition text not null default ''",
      "add column account text not null default ''",
      'add column listed integer not null default 1',
      ...['position', 'claimed_at', 'secrets_until'].map((name) => `add column ${name} bigint`),
      ...['similar_key', 'removal_key', 'request_key', 'approval_id'].map((name) => `add column ${name} text`),
      ...['amount', 'currency', 'shown', 'before', 'secrets'].map((name) => `add column ${name} text`),
    ].map((change) => `alter table opuntia_writes ${change}`),
    ...[
      'identical on opuntia_writes (fingerprint, effect_at)',
      'similar on opuntia_writes (similar_key, effect_at) where similar_key is not null',
      'removals on opuntia_writes (removal_key, effect_at) where removal_key is not null',
      'listed on opuntia_writes (partition, id) where listed = 1',
      'listed_by_tool on opuntia_writes (partition, tool, id) where listed = 1',
      'plan on opuntia_writes (approval_id, position) where position is not null',
      'secrets on opuntia_writes (secrets_until) where secrets_until is not null',
      "former on opuntia_writes (former_partition, partition) where former_partition <> ''",
      `open on opuntia_writes (partition, state, id)
        where state = 'awaiting_approval' or state = 'running' or state = 'unknown'`,
    ].map((index) => `create index opuntia_writes_${index}`),
    `create table opuntia_approvals (
      id text primary key, partition text not null, kind text not null, state text not null, bytes bigint not null,
      created_at bigint not null, expires_at bigint not null, due_at bigint not null, decided_by text,
      fingerprint text, lease_until bigint, summary text, draft text)`,
    'create index opuntia_approvals_open on opuntia_approvals (partition, state, expires_at)',
    'create index opuntia_approvals_due on opuntia_approvals (due_at)',
    "update opuntia_writes set approval_id = id where state = 'awaiting_approval'",
    `insert into opuntia_approvals (id, partition, kind, state, bytes, created_at, expires_at, due_at)
      select id, '', 'write', 'waiting', 0, created_at, due_at, due_at + 7776000000
      from opuntia_writes where state = 'awaiting_approval'`,
    `create table opuntia_spending (
      account text not null, tool text not null, minute bigint not null, currency text not null, total text not null,
      spent text not null, primary key (account, tool, currency, minute))`,
    'create index opuntia_spending_minute on opuntia_spending (minute)',
    `create table opuntia_grants (
      id text primary key, sealed text not null, revision integer not null, refreshing_until bigint,
      updated_at bigint not null)`,
    'create table opuntia_spent_tokens (id text primary key, expires_at bigint not null)',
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
  const meta = found ?? ({ format: 0, journal_id: randomUUID(), data_key: null } as MetaRow);
  refuseNewerFormat(meta);
  if (meta.format === STEPS.length) return meta;

  if (!found) await tx.run(tx.builder.insertInto('opuntia_meta').values(meta).compile());
  for (const sql of STEPS.slice(meta.format).flat()) await tx.run({ sql, parameters: [] });
  await tx.run(tx.builder.updateTable('opuntia_meta').set({ format: STEPS.length }).compile());
  return { ...meta, format: STEPS.length };
}
