import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Database, DEBIAN_HOME, debianPrograms, startDatabase } from '../../bench/chaos/database.js';
import { Journal } from '../../runtime/journal/journal.js';
import { scratch } from '../support/cli.js';
import { POSTGRES } from './stores.js';

function selfSigned() {
  const folder = scratch();
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=localhost';
  execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'ignore' });
  return { cert: join(folder, 'cert'), key: join(folder, 'key') };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function isEncrypted(url: string, env = {}) {
  const journal = await Journal.open(url, { env });
  const statement = { sql: 'select ssl from pg_stat_ssl where pid = pg_backend_pid()', parameters: [] };
  const [row] = await journal.transact((tx) => tx.rows<{ ssl: boolean }>(statement)).finally(() => journal.close());
  return row?.ssl;
}

describe.skipIf(!POSTGRES || !existsSync(DEBIAN_HOME))('a PostgreSQL that takes only TLS', () => {
  let [database, port, own, other] = [] as unknown as [Database, number, string, string];
  const at = (host: string, settings = '') => `postgres://postgres@${host}:${port}/postgres${settings}`;

  beforeAll(async () => {
    const { cert, key } = selfSigned();
    [port, own, other] = [await freePort(), cert, selfSigned().cert];
    database = await startDatabase(debianPrograms(), {
      'postgresql.auto.conf': `listen_addresses = '127.0.0.1'\nport = ${port}\nssl = on\nfsync = off\n`,
      'pg_hba.conf': 'local all all trust\nhostssl all all 127.0.0.1/32 trust\n',
      'server.crt': readFileSync(cert, 'utf8'),
      'server.key': readFileSync(key, 'utf8'),
    });
  }, 120_000);
  afterAll(() => database.close());

  test('is reached by a plain URL, and by each mode that psql would reach it by', async () => {
    const urls = [
      ...['', '?sslmode=allow', '?sslmode=prefer', '?sslmode=require'].map((mode) => at('127.0.0.1', mode)),
      at('127.0.0.1', `?sslmode=verify-ca&sslrootcert=${own}`),
      at('localhost', `?sslmode=verify-full&sslrootcert=${own}`),
    ];
    for (const url of urls) expect(await isEncrypted(url), url).toBe(true);
  });

  test('is refused where its certificate is not the one asked for', async () => {
    await expect(isEncrypted(at('localhost', '?sslmode=verify-full'))).rejects.toThrow(/self.signed/);
    await expect(isEncrypted(at('localhost'), { PGSSLMODE: 'verify-full' })).rejects.toThrow(/self.signed/);
    for (const mode of ['', 'sslmode=require&', 'sslmode=verify-ca&'])
      await expect(isEncrypted(at('localhost', `?${mode}sslrootcert=${other}`))).rejects.toThrow(/self.signed/);
    await expect(isEncrypted(at('127.0.0.1', `?sslmode=verify-full&sslrootcert=${own}`))).rejects.toThrow(/altnames/);
  });

  test('names the cause of a mode that cannot work', async () => {
    await expect(isEncrypted(at('127.0.0.1', '?sslmode=disable'))).rejects.toThrow(/no encryption/);
    await expect(isEncrypted(at('127.0.0.1', '?sslmode=verify_full'))).rejects.toThrow(/sslmode must be one of/);
  });

  test('is used in plain over its socket, which has no TLS, unless TLS is required', async () => {
    const socket = `${database.url}&port=${port}`;
    expect(await isEncrypted(socket)).toBe(false);
    await expect(isEncrypted(`${socket}&sslmode=require`)).rejects.toThrow(/does not support SSL/);
  });
});
