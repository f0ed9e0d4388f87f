// Our overlays on Kobana's real contracts, fetched from a loopback server and pointed at a mock bank.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { projectWith } from '../cakto/project.js';
import { ROOT, runCli } from '../support/cli.js';
import { ACCEPT, connect } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { mockBank, TOKEN } from './mock-bank.js';

const SHARED = process.env.OPUNTIA_SHARED;
const RECURRENCE = randomUUID();
const OVERLAYS = ['openapi/kobana/overlay.yaml', 'openapi/kobana-v2/overlay.yaml'];

/** Runs the command of `make fetch-kobana` in a scratch project, with GitHub's host replaced by a mock. */
async function fetchKobana(reply) {
  const repository = await mockApi(reply);
  const project = projectWith(...OVERLAYS);
  for (const [path, text] of Object.entries(project.files())) {
    const local = text.replace(/^extends: https:\/\/raw\.githubusercontent\.com/m, `extends: ${repository.url}`);
    expect(local).not.toBe(text);
    writeFileSync(join(project.root, path), local);
  }
  const [, command] = /^fetch-kobana:.*\n\t@\$\(OPUNTIA\) (.*)/m.exec(readFileSync(join(ROOT, 'Makefile'), 'utf8'));
  const result = await runCli(command.split(' '), { cwd: project.root });
  await repository.close();
  return { ...result, project };
}

it.each([
  [{ status: 404 }, /answered 404/],
  [{ body: '<html>Sign in</html>' }, /error .*kobana-api-v1_0/s],
])('keeps nothing of a download that is not a contract (%#)', async (reply, cause) => {
  const { status, stderr, project } = await fetchKobana(() => reply);
  expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(Object.keys(project.files()).sort()).toEqual(OVERLAYS.toSorted());
});

describe.skipIf(!SHARED)('Kobana', () => {
  const forms = [];
  let bank: Awaited<ReturnType<typeof mockBank>>;
  let v1: Awaited<ReturnType<typeof connect>>;
  let v2: typeof v1;

  beforeAll(async () => {
    const { status, stderr, project } = await fetchKobana(({ path }) => {
      const [, version] = /\/swagger\/(v\d)_0\/kobana-api-\1_0-openapi-3_1\.json$/.exec(path);
      return { body: readFileSync(join(SHARED, `contracts/kobana-${version}.json`)) };
    });
    expect(status, stderr).toBe(0);

    bank = await mockBank();
    bank.recurrences.push({ uid: RECURRENCE });
    const serve = (api) =>
      connect({
        folder: join(project.root, 'generated', api),
        client: 'modern',
        args: ['--base-url', bank.url, '--tools', 'all'],
        env: { KOBANA_TOKEN: TOKEN, KOBANA_V2_TOKEN: TOKEN },
        elicit: ({ message }) => forms.push(message) && ACCEPT,
      });
    [v1, v2] = await Promise.all([serve('kobana'), serve('kobana-v2')]);
  });
  beforeEach(() => {
    bank.requests.length = 0;
    forms.length = 0;
  });
  afterAll(() => bank?.close());

  const follow = (mcp, { operationId }) => mcp.call('mcp_operation', { operationId, wait_seconds: 20 });
  const boleto = (amount) => ({
    ...{ amount, expire_at: '2030-01-31', customer_person_name: 'Cliente 01', customer_cnpj_cpf: '000.000.000-00' },
    ...{ customer_state: 'SP', customer_city_name: 'Cidade', customer_zipcode: '00000000' },
    ...{ customer_address: 'Rua 1', customer_neighborhood: 'Centro' },
  });
  function billetIn(status) {
    bank.billets.push({ id: bank.billets.length + 1, status });
    return bank.billets.at(-1);
  }

  it.each([
    [10, 'opened', 'succeeded'],
    [20, 'generation_failed', 'failed'],
  ])('follows a boleto of R$ %d from generating to %s', async (amount, status, outcome) => {
    const issued = await v1.call('bank_billets_create', { body: boleto(amount), confirm: true });
    expect(forms[0].replaceAll('\n', ' ')).toContain(
      `boleto de R$ ${amount},00 para Cliente 01, com vencimento em 31/01/2030`,
    );
    expect(issued).toMatchObject({ outcome: 'pending', data: { status: 'generating' } });
    expect(JSON.stringify(issued)).toContain('bank_billets_get');
    bank.billets.at(-1).status = status;
    expect(await follow(v1, issued)).toMatchObject({ ok: outcome === 'succeeded', outcome });
    expect([forms.length, bank.writes().length]).toEqual([1, 1]);
  });

  it('follows a cancellation until the bank confirms it, and spends its approval once', async () => {
    const billet = billetIn('opened');
    const cancel = () => v1.call('bank_billets_cancel', { id: billet.id, confirm: true });
    const requested = await cancel();
    expect(requested).toMatchObject({ http_status: 204, outcome: 'pending' });
    expect((await v1.call('mcp_operation', { operationId: requested.operationId })).outcome).toBe('pending');
    billet.status = 'canceled';
    expect((await follow(v1, requested)).outcome).toBe('succeeded');

    await cancel();
    expect(forms).toHaveLength(2);
    expect(forms[1]).toMatch(/^DUPLICATA.*aprovação\santerior/s);
  });

  it('does not retry the cancellation of a paid boleto', async () => {
    const result = await v1.call('bank_billets_cancel', { id: billetIn('paid').id, confirm: true });
    expect(result).toMatchObject({ ok: false, kind: 'conflict', code: 'unprocessable', status: 'failed' });
    expect(result.message).toContain('Boleto pago não admite cancelamento');
    expect(bank.writes()).toHaveLength(1);
  });

  it.each([
    [10, 'confirmed', 'succeeded'],
    [20, 'rejected', 'failed'],
  ])('follows the registration of a R$ %d Pix charge to %s', async (amount, registration, outcome) => {
    const body = { amount, pix_account_uid: randomUUID(), expire_at: '2030-01-31T12:00:00-03:00' };
    const created = await v2.call('charge_pix_create', { body, confirm: true });
    expect(created).toMatchObject({ ok: true, outcome: 'pending' });
    bank.pix.at(-1).registration_status = registration;
    expect((await follow(v2, created)).outcome).toBe(outcome);
  });

  const payment = { kind: 'pix', financial_account_uid: randomUUID(), pix: { qrcode: 'MOCK-QR-CODE' } };
  const debit = { amount: 30, retry_policy: 'disallow', next_business_day: true, expire_at: '2030-01-31' };

  it.each([
    ['payments_create', 'payments', {}, payment],
    ['automatic_pix_charges_create', 'automaticPix', { recurrence_uid: RECURRENCE }, debit],
  ])('finds %s by its external id after a lost reply', async (tool, records, path, fields) => {
    bank[records].push({ uid: randomUUID(), external_id: 'another' });
    bank.next.lose = 'after';
    const args = { ...path, body: { ...fields, external_id: `lost-${tool}` }, confirm: true, requestId: tool };
    await v2.call(tool, args);
    const found = await v2.call('mcp_operation', { requestId: tool });
    expect(found.status).toBe('succeeded');
    expect(JSON.stringify(found)).toContain(bank[records].at(-1).uid);
    expect(await v2.call(tool, args)).toMatchObject({ replayed: true });
    expect(bank.writes()).toHaveLength(1);
  });

  it('leaves a payment unknown while the look-up finds nothing, and sends no second one', async () => {
    bank.next.lose = 'before';
    const args = {
      body: { ...payment, pix: { qrcode: 'ANOTHER-QR-CODE' }, external_id: 'never-arrived' },
      confirm: true,
      requestId: 'never-arrived',
    };
    expect((await v2.call('payments_create', args)).status).toBe('unknown');
    expect((await v2.call('payments_create', args)).status).toBe('unknown');
    const state = await v2.call('mcp_operation', { requestId: 'never-arrived' });
    expect(state).toMatchObject({ status: 'unknown', approvalUrl: expect.stringContaining('/approvals/') });
    expect(bank.requests.at(-1).url).toBe('/v2/payments?external_id=never-arrived');
    expect(bank.writes()).toHaveLength(1);
  });
});
