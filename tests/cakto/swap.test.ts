// `make use-cakto-contract`, on a copy of our contract that differs as the official file is known to.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump, load } from 'js-yaml';
import { beforeAll, describe, expect, it } from 'vitest';
import { readCatalog } from '../../runtime/compiled/load-folder.js';
import { orderIn } from '../sandbox/client.js';
import { asFile, ROOT, runCli } from '../support/cli.js';
import { ACCEPT } from '../support/clients.js';
import { mockApi } from '../support/mock-api.js';
import { projectWith } from './project.js';
import { CAKTO, serveCakto } from './support.js';

const PROJECT = ['openapi/cakto', 'generated/cakto'];

function officialLike() {
  const text = readFileSync(join(ROOT, 'openapi/cakto/contract.yaml'), 'utf8')
    .replaceAll('{id}', '{pk}')
    .replace(/name: id(,?\s+in: path)/g, 'name: pk$1')
    .replaceAll('product_pk', 'product_id')
    .replaceAll('operationId: ', 'operationId: public_api_')
    .replace('/orders/analytics/', '/orders/metrics/')
    .replace('/webhook/event_history/', '/webhook/deliveries/');
  const contract = { ...load(text), security: [] };
  const { paths } = contract;
  delete contract.components.securitySchemes;
  paths['/public_api/orders/'].get.parameters.length = 2;
  for (const path of Object.keys(paths)) if (/refunds|disputes|card-tokens/.test(path)) delete paths[path];
  paths['/public_api/subscriptions/{pk}/pause/'] = {
    parameters: paths['/public_api/subscriptions/{pk}/'].parameters,
    post: { operationId: 'subscriptions_pause_create', responses: { 200: { description: '' } } },
  };
  for (const operation of Object.values(paths).flatMap((item) => Object.values(item))) {
    if (!operation.responses) continue;
    operation.description = 'Extends the internal view, for the public API.';
    const json = operation.requestBody?.content['application/json'];
    if (json) operation.requestBody.content = { 'application/x-www-form-urlencoded': json, 'application/json': json };
  }
  return contract;
}

describe('a contract with other ids, parameter names and routes', () => {
  const project = projectWith(...PROJECT);
  const folder = join(project.root, 'generated/cakto');
  const published = dump(officialLike());
  let report: string;
  let cakto: Awaited<ReturnType<typeof serveCakto>>;

  beforeAll(async () => {
    const site = await mockApi(() => ({ body: published }));
    const { status, stdout, stderr } = await project.runScript('use-cakto-contract.ts', `${site.url}/schema.yaml`);
    await site.close();
    expect(status, stderr).toBe(0);
    report = stdout;
    cakto = await serveCakto({ folder, elicit: () => ACCEPT });
  });

  it('is kept as it was published, with its output up to date', async () => {
    expect(project.files()['openapi/cakto/contract.yaml']).toBe(published);
    expect((await runCli(['generate', '--check'], { cwd: project.root })).status).toBe(0);
  });

  it('keeps the name, summary and safety of each tool whose route is the same', () => {
    const facts = (tools) =>
      tools.map(({ name, summary, risk, gate, scopes }) => ({ name, summary, risk, gate, scopes }));
    const kept = readCatalog(CAKTO).tools.filter(({ path }) => !/refunds|disputes|analytics|event_history/.test(path));
    expect(kept).toHaveLength(48);
    expect(facts(readCatalog(folder).tools)).toEqual(expect.arrayContaining(facts(kept)));
  });

  it('reports the tools that came and went, and those that the overlay does not cover', () => {
    expect(report).toContain('refunds_approve_create');
    expect(report.slice(report.indexOf('overlay.yaml'))).toMatch(/orders\/metrics.*subscriptions\/\{pk\}\/pause/s);
  });

  it('filters orders, though the contract has no filters', async () => {
    const { data } = await cakto.call('orders_list', { query: { status: 'refunded' }, fields: ['id'] });
    expect(data).toEqual([{ id: orderIn(cakto.account, 'refunded').id }]);
  });

  it('sends JSON where a form is offered too', async () => {
    const body = { name: 'Novo', description: 'Aulas', price: 50 };
    expect((await cakto.call('products_create', { body, confirm: true })).data).toMatchObject(body);
  });

  it('describes a refund and follows it, under the new parameter name', async () => {
    const { id: pk, refId } = orderIn(cakto.account, 'paid');
    expect((await cakto.call('orders_refund_create', { pk })).effect).toContain(`pedido ${refId}`);
    const { operationId } = await cakto.call('orders_refund_create', { pk, confirm: true });
    cakto.settle();
    expect((await cakto.call('mcp_operation', { operationId, wait_seconds: 20 })).outcome).toBe('succeeded');
  });

  it('still masks the secret in a history whose route moved', async () => {
    const { name } = readCatalog(folder).tools.find(({ path }) => path.endsWith('/deliveries/'));
    const { default: tool } = await import(join(folder, 'tools/webhook', `${name}.ts`));
    expect(tool.safety.secrets.reply).toContain('**.secret');
  });
});

function withoutRefund() {
  const contract = officialLike();
  delete contract.paths['/public_api/orders/{pk}/refund/'];
  return asFile(contract);
}

it.each([
  ['lacks a route that the overlay needs', () => [withoutRefund()], /refund.*openapi\/cakto\/overlay\.yaml/s],
  ['is not a contract', () => [asFile({ hello: 'world' }, 'page.json')], /page\.json/],
  ['does not exist', () => ['missing.yaml'], /missing\.yaml/],
  ['is not named', () => [], /FROM=/],
])('changes nothing when the file %s', async (_, args, cause) => {
  const project = projectWith(...PROJECT);
  const before = project.files();
  const { status, stderr } = await project.runScript('use-cakto-contract.ts', ...args());
  expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
  expect(project.files()).toEqual(before);
});
