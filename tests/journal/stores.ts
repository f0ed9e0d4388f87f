import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import Database from 'libsql';
import pg from 'pg';
import { afterAll, describe } from 'vitest';
import { type AuditFilter, auditRecords } from '../../runtime/history/audit.js';
import { Journal } from '../../runtime/journal/journal.js';
import { isPostgres } from '../../runtime/journal/store.js';
import { scratch } from '../support/cli.js';
import type { Json } from '../support/clients.js';

export const POSTGRES = process.env.OPUNTIA_TEST_POSTGRES;

const schemas: string[] = [];

export async function onPostgres(url: string, sql: string, parameters?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql, parameters).finally(() => client.end());
}

afterAll(async () => {
  if (POSTGRES && schemas.length > 0) await onPostgres(POSTGRES, `drop schema ${schemas.join()} cascade`);
});

export const newSqlite = async () => join(scratch(), 'journal.db');

/** A schema is as empty as a new database, and far quicker to make. */
export async function newPostgres() {
  const schema = `journal_${randomUUID().replaceAll('-', '')}`;
  const url = new URL(POSTGRES ?? '');
  await onPostgres(url.href, `create schema ${schema}`);
  schemas.push(schema);
  url.searchParams.set('options', `-c search_path=${schema}`);
  return url.href;
}

export function onEachStore(title: string, tests: (newStore: () => Promise<string>) => void) {
  describe(`${title}, on SQLite`, () => tests(newSqlite));
  describe.skipIf(!POSTGRES)(`${title}, on PostgreSQL`, () => tests(newPostgres));
}

/** Runs statements on a journal, and gives the rows of the last. */
export async function runSql(store: string, ...statements: string[]) {
  const journal = await Journal.open(store);
  try {
    return await journal.transact(async (tx) => {
      let rows: Record<string, unknown>[] = [];
      for (const sql of statements) rows = await tx.rows({ sql, parameters: [] });
      return rows;
    });
  } finally {
    await journal.close();
  }
}

export const MINUTE = 60_000;

export { age } from '../../bench/chaos/database.js';

/** Reads a store with none of the journal's checks. */
export async function rawRows(
  store: string,
  sql: string,
  parameters: unknown[] = [],
): Promise<Record<string, unknown>[]> {
  if (isPostgres(store)) return (await onPostgres(store, sql, parameters)).rows;
  const database = new Database(store);
  const rows = database.prepare(sql).all(parameters) as Record<string, unknown>[];
  database.close();
  return rows;
}

export async function auditOf(store: string, filter: AuditFilter = {}) {
  const records: Json[] = [];
  for await (const record of auditRecords(store, filter)) records.push(record);
  return records;
}

export async function rawExec(store: string, sql: string) {
  if (isPostgres(store)) return void (await onPostgres(store, sql));
  const database = new Database(store);
  database.exec(sql);
  database.close();
}
