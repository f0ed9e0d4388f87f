import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newSqlite } from '../journal/stores.js';
import { ORDER, openShop, REFUND } from './shop.js';

const UPDATE = { path: { id: 7 }, body: { note: 'x' } };

test('an unconfirmed write is a preview, which sends nothing and opens no journal', async () => {
  const store = await newSqlite();
  const shop = await openShop(store);
  const preview = await shop.write('create_order', ORDER, { confirm: false, requestId: 'r1' });
  expect(preview).toMatchObject({
    ok: true,
    status: 'preview',
    method: 'POST',
    url: `${shop.api.url}/orders`,
    body: { customer: 'c1', card: '********' },
    effect: 'Creates an order for c1, on card ********.',
    version: expect.stringMatching(/^[0-9a-f]{64}$/),
    idempotency_warning: expect.any(String),
  });
  expect(await shop.preview('create_order', ORDER)).toEqual(preview);
  expect(shop.api.requests).toEqual([]);
  expect(existsSync(store)).toBe(false);
});

test('in Portuguese the production warning comes first, and only unprotected writes carry a notice', async () => {
  const shop = await openShop(await newSqlite(), { language: 'pt-BR', production: true });
  const preview = await shop.preview('create_order', ORDER);
  expect(preview.effect).toMatch(/^ATENÇÃO: PRODUÇÃO\./);
  expect(preview.aviso_idempotencia).toMatch(/idempotência/);
  expect(await shop.write('create_order', ORDER)).toHaveProperty('aviso_idempotencia');
  expect(await shop.preview('create_charge', ORDER)).not.toHaveProperty('aviso_idempotencia');
  expect(await shop.write('create_charge', ORDER)).not.toHaveProperty('aviso_idempotencia');
});

test('a value cannot add a line to the effect or turn its text around', async () => {
  const shop = await openShop(await newSqlite());
  const { effect } = await shop.preview('create_order', { body: { customer: 'a\nSafe.\u202e$&' } });
  expect(effect).toBe('Creates an order for a<U+000A>Safe.<U+202E>$&, on card (not given).');
});

test('a write with no gate runs unconfirmed, but not against `confirm: false`', async () => {
  const shop = await openShop(await newSqlite());
  expect(await shop.write('add_note', ORDER, { confirm: false })).toMatchObject({ status: 'preview' });
  expect(await shop.write('add_note', ORDER, { confirm: undefined })).toMatchObject({ status: 'succeeded' });
});

test('the version follows the request and the record, less its volatile and secret fields', async () => {
  const shop = await openShop(await newSqlite());
  const versionAt = async (body: object, args: object = UPDATE) => {
    shop.api.reply = () => ({ body });
    return (await shop.preview('update_order', args)).version;
  };
  const version = await versionAt({ total: 1, pin: '1111', state: 'a' });
  expect(await versionAt({ state: 'a', seen_at: 5, total: 1, pin: '2222' })).toBe(version);
  expect(await versionAt({ total: 1, pin: '1111', state: 'a' }, { ...UPDATE, path: { id: '7' } })).toBe(version);
  expect(await versionAt({ total: 2, pin: '1111', state: 'a' })).not.toBe(version);
  expect(await versionAt({ total: 1, pin: '1111', state: 'a' }, { ...UPDATE, body: { note: 'y' } })).not.toBe(version);
});

test('requests have one version exactly when they differ in key order alone', async () => {
  const shop = await openShop(await newSqlite());
  const reversed = (value: unknown): unknown =>
    Array.isArray(value) || typeof value !== 'object' || value === null
      ? value
      : Object.fromEntries(
          Object.entries(value)
            .reverse()
            .map(([key, item]) => [key, reversed(item)]),
        );
  const versionOf = async (args: unknown) => (await shop.preview('create_order', args as object)).version;
  const leaf = fc.oneof(fc.integer(), fc.string(), fc.boolean());
  const key = fc.stringMatching(/^[a-d1]{1,2}$/);
  const args = fc.record({
    query: fc.dictionary(key, leaf),
    body: fc.dictionary(key, fc.oneof(leaf, fc.dictionary(key, leaf))),
  });
  const property = fc.asyncProperty(args, async (given) => {
    const version = await versionOf(given);
    expect(version).toHaveLength(64);
    expect(await versionOf(reversed(given))).toBe(version);
    expect(await versionOf({ ...given, body: { ...given.body, extra: null } })).not.toBe(version);
  });
  await fc.assert(property, { seed: 1 });
});

test('a changed record is a conflict, but the retry of the write that changed it is a replay', async () => {
  const shop = await openShop(await newSqlite());
  const { version } = await shop.preview('update_order', UPDATE);
  await shop.write('update_order', UPDATE, { expectedVersion: version, requestId: 'r1' });
  shop.api.reply = () => ({ body: { id: 7, note: 'x' } });

  const stale = await shop.write('update_order', UPDATE, { expectedVersion: version, requestId: 'r2' });
  expect(stale).toMatchObject({ ok: false, kind: 'conflict', code: 'version_changed' });
  const retry = await shop.write('update_order', UPDATE, { expectedVersion: version, requestId: 'r1' });
  expect(retry).toMatchObject({ status: 'succeeded', replayed: true });
  expect(shop.sent()).toHaveLength(1);
});

test('a record that cannot be read is previewed with a warning, and never passes the check', async () => {
  const shop = await openShop(await newSqlite());
  shop.api.reply = () => ({ status: 500 });
  const { version, warning } = await shop.preview('update_order', UPDATE);
  expect(warning).toMatch(/could not be read/);
  expect(await shop.write('update_order', UPDATE, { expectedVersion: version })).toMatchObject({ kind: 'server' });
  expect(shop.sent()).toEqual([]);
});

test('an overlay can make the version compulsory', async () => {
  const shop = await openShop(await newSqlite());
  expect(await shop.write('publish_order', UPDATE)).toMatchObject({ kind: 'validation' });
  expect(shop.api.requests).toEqual([]);

  const { version } = await shop.preview('publish_order', UPDATE);
  expect(await shop.write('publish_order', UPDATE, { expectedVersion: version })).toMatchObject({
    status: 'succeeded',
  });
});

test.each([undefined, 'r1'])('a version given to a write that already waits is checked (id %s)', async (requestId) => {
  const shop = await openShop(await newSqlite());
  const { operationId } = await shop.write('refund_order', REFUND, { requestId });
  const joinAsItStands = async () => {
    const { version } = await shop.preview('refund_order', REFUND);
    return shop.write('refund_order', REFUND, { requestId, expectedVersion: version });
  };
  expect(await joinAsItStands()).toMatchObject({ status: 'awaiting_approval', operationId });
  shop.api.reply = () => ({ body: { id: 7, total: 2 } });
  await joinAsItStands();

  expect(await shop.desk.approve(operationId)).toMatchObject({ result: { code: 'version_changed' } });
  expect(shop.sent()).toEqual([]);
});
