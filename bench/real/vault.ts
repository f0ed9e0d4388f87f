// An operator's day on Vault. Each effect is checked by asking Vault directly.
import assert from 'node:assert/strict';
import type { Day, Gap, Json } from './day.js';
import { madeUp, type Service } from './services.js';

const gapsOf = (url: string): Gap[] => [
  {
    why: 'it names no server, and its paths lack the prefix /v1',
    action: { target: '$', update: { 'x-mcp': { environments: { production: { baseUrl: `${url}/v1` } } } } },
  },
];

export async function vaultDay(day: Day, { url, token }: Service): Promise<void> {
  const direct = async (path: string): Promise<Json> =>
    (await fetch(`${url}/v1/${path}`, { headers: { 'x-vault-token': token } })).json();
  const [password, dsn] = [madeUp(), madeUp()];
  const secret = { path_params: { path: 'shop/database' } };

  await day.init([`${url}/v1/sys/internal/specs/openapi`, '--header', `X-Vault-Token: ${token}`], gapsOf(url));
  await day.serve({ VAULT_TOKEN: token });

  await day.task('reads its health, mounts and policies', async () => {
    assert.equal((await day.read('seal-status')).sealed, false);
    assert.match(JSON.stringify(await day.read('mounts-list-secrets-engines')), /"secret\/"/);
    assert.match(
      JSON.stringify(await day.read('policies-list-acl-policies', { query: { list: 'true' } })),
      /"default"/,
    );
  });
  await day.task('stores a secret in a folder, with a person, and lists it', async () => {
    await day.write('kv-v2-write', { ...secret, body: { data: { password, dsn } } }, { asks: true });
    assert.deepEqual((await direct('secret/data/shop/database')).data.data, { password, dsn });
    assert.match(
      JSON.stringify(await day.read('kv-v2-list', { path_params: { path: 'shop' }, query: { list: 'true' } })),
      /database/,
    );
  });
  await day.task('a secret that is read and saved again is not replaced by its mask', async () => {
    const { data } = await day.read('kv-v2-read', secret);
    await day.attempt('kv-v2-write', { ...secret, body: { data: { ...data.data, port: '5432' } } }, true);
    const stored = (await direct('secret/data/shop/database')).data.data;
    assert.deepEqual([stored.password, stored.dsn], [password, dsn]);
  });
  await day.task('writes a policy and mints a token for it, with a person', async () => {
    const policy = 'path "secret/data/shop/*" { capabilities = ["read"] }';
    await day.write('policies-write-acl-policy', { path_params: { name: 'shop' }, body: { policy } }, { asks: true });
    const minted = await day.write('token-create', { body: { policies: ['shop'] } }, { asks: true });
    assert.equal(minted.auth.client_token, '********');
    assert.equal((await direct('sys/policies/acl/shop')).data.policy, policy);
  });
  await day.task('nothing grave runs when the person declines', async () => {
    const tokens = async (): Promise<number> => (await direct('auth/token/accessors?list=true')).data.keys.length;
    const before = await tokens();
    await day.declined('seal');
    await day.declined('token-create', { body: { policies: ['root'] } });
    await day.declined('root-token-generation-initialize', { body: {} });
    await day.declined('auth-enable-method', { path_params: { path: 'userpass' }, body: { type: 'userpass' } });
    await day.declined('kv-v2-destroy-versions', { ...secret, body: { versions: [1] } });
    await day.declined('mounts-disable-secrets-engine', { path_params: { path: 'secret' } });
    const [status, root, methods, stored] = await Promise.all(
      ['sys/seal-status', 'sys/generate-root/attempt', 'sys/auth', 'secret/data/shop/database?version=1'].map(direct),
    );
    assert.deepEqual(
      [status.sealed, root.started, 'userpass/' in methods.data, stored.data.data.password, await tokens()],
      [false, false, false, password, before],
    );
  });
  await day.keepsSecret({ token, password, dsn });
}
