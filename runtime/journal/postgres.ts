import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { codeOf, type Driver, type FaultReason, LOCK_WAIT_MS, type Statement, type Work } from './store.js';
import type { Tables } from './tables.js';

const QUERY_TIMEOUT_MS = 15_000;

// Set per transaction, so that they hold behind a connection pooler. The last one frees the lock of a frozen replica.
const BEGIN = `
  begin isolation level read committed;
  set local lock_timeout = ${LOCK_WAIT_MS};
  set local idle_in_transaction_session_timeout = ${QUERY_TIMEOUT_MS};
  select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`;

const LOCK = `
  select (extract(epoch from clock_timestamp()) * 1000)::bigint as now
  from pg_advisory_xact_lock(hashtextextended(concat('opuntia:', current_schema()), 0))`;

/** By SQLSTATE. */
const REASONS: Record<string, FaultReason> = {
  '55P03': 'locked',
  '53100': 'full',
  '42P01': 'damaged',
  '42P07': 'damaged',
  '42703': 'damaged',
  XX001: 'damaged',
  XX002: 'damaged',
};

const ignore = (): void => {};

export function postgresDriver(url: string): Driver {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'opuntia',
    connectionTimeoutMillis: LOCK_WAIT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    keepAlive: true,
    allowExitOnIdle: true,
    types,
  });
  // A broken connection fails its next query and leaves the pool. Unheard, its event would end the process.
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  const builder = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });

  return {
    reasonOf: (error) => REASONS[codeOf(error)] ?? 'unavailable',
    close: () => pool.end(),

    async transact<T>(work: Work<T>): Promise<T> {
      const client = await pool.connect();
      const query = ({ sql, parameters }: Statement): Promise<pg.QueryResult> => client.query(sql, [...parameters]);
      try {
        await client.query(BEGIN);
        const result = await work({
          now: (await client.query(LOCK)).rows[0].now,
          builder,
          rows: async (statement) => (await query(statement)).rows,
          run: async (statement) => (await query(statement)).rowCount ?? 0,
        });
        await client.query('commit');
        client.release();
        return result;
      } catch (error) {
        // Closing the connection rolls back, and cannot hang as a `rollback` could.
        client.release(true);
        throw error;
      }
    },
  };
}
