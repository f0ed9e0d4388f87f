import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { messageOf } from '../core/errors.js';
import {
  codeOf,
  type Driver,
  type FaultReason,
  JournalFault,
  LOCK_WAIT_MS,
  type Statement,
  type Work,
} from './store.js';
import type { Tables } from './tables.js';

const QUERY_TIMEOUT_MS = 15_000;

/** A migration may index every row. */
const SET_UP_TIMEOUT_MS = 30 * 60_000;

// Set per transaction, so that they hold behind a connection pooler. The second frees the lock of a frozen replica.
const BEGIN = `
  begin isolation level read committed;
  set local lock_timeout = ${LOCK_WAIT_MS};
  set local idle_in_transaction_session_timeout = ${QUERY_TIMEOUT_MS};
  select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off';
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

/** Each `sslmode` as the modes to try in turn. They mean what they do to psql, which `pg` follows only when told to. */
const TLS_MODES = new Map([
  ['disable', ['disable']],
  ['allow', ['prefer', 'disable']],
  ['prefer', ['prefer', 'disable']],
  ['no-verify', ['prefer']],
  ['require', ['require']],
  ['verify-ca', ['verify-ca']],
  ['verify-full', ['verify-full']],
]);

/** `pg` gives this failure no code. */
const offersNoTls = (error: unknown): boolean => messageOf(error) === 'The server does not support SSL connections';

function urlsToTry(url: string, env: NodeJS.ProcessEnv): string[] {
  const [address, ...rest] = url.split('?');
  const settings = new URLSearchParams(rest.join('?'));
  if (settings.has('ssl') && !settings.has('sslmode')) return [url];
  const implied = settings.has('sslrootcert') ? 'verify-full' : 'prefer';
  const modes = TLS_MODES.get(settings.get('sslmode') ?? (env.PGSSLMODE || implied));
  if (!modes) throw new JournalFault('unavailable', `sslmode must be one of ${[...TLS_MODES.keys()].join(', ')}`);
  settings.set('uselibpqcompat', 'true');
  return modes.map((mode) => {
    settings.set('sslmode', mode);
    return `${address}?${settings}`;
  });
}

function openPool(connectionString: string): pg.Pool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString,
    application_name: 'opuntia',
    connectionTimeoutMillis: LOCK_WAIT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    keepAlive: true,
    allowExitOnIdle: true,
    types,
  });
  // A broken connection fails its next query and leaves the pool. Unheard, its event would end the process.
  return pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
}

export function postgresDriver(url: string, env: NodeJS.ProcessEnv): Driver {
  const [pool, plain] = urlsToTry(url, env).map(openPool) as [pg.Pool, pg.Pool?];
  const builder = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });

  /** TLS is asked for again whenever no plain connection is open, so a server that gains it is not left out. */
  function connect(): Promise<pg.PoolClient> {
    if (plain?.totalCount) return plain.connect();
    return pool.connect().catch((error) => (plain && offersNoTls(error) ? plain.connect() : Promise.reject(error)));
  }

  return {
    reasonOf: (error) => REASONS[codeOf(error)] ?? 'unavailable',
    close: async () => void (await Promise.all([pool.end(), plain?.end()])),

    async transact<T>(work: Work<T>, isSetUp = false): Promise<T> {
      const client = await connect();
      const query_timeout = isSetUp ? SET_UP_TIMEOUT_MS : QUERY_TIMEOUT_MS;
      const query = ({ sql, parameters }: Statement): Promise<pg.QueryResult> =>
        client.query({ text: sql, values: [...parameters], query_timeout } as pg.QueryConfig);
      try {
        // Several statements give a result each.
        const begun = (await client.query(BEGIN)) as unknown as pg.QueryResult[];
        const result = await work({
          now: begun.at(-1)?.rows[0].now,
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
