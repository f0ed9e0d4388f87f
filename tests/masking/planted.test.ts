// Plants secrets in requests, replies, errors and read-backs, and looks for them in all that the real host puts out.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { printedLink, signInByFetch } from '../approvals/browser.js';
import { generateInto, runCli, scratch } from '../support/cli.js';
import { ACCEPT, connect } from '../support/clients.js';
import { contractOf, inPath, inQuery, json } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';

const TOKEN = 'planted-token-0';
const object = json({ type: 'object' });
const operation = (operationId, rest = {}) => ({ operationId, responses: { 200: object }, ...rest });
const outcome = { field: 'state', pending: ['wait'], succeeded: ['done'], failed: ['refused'], reason: 'said' };

const CONTRACT = contractOf(
  {
    '/sites/{id}': {
      parameters: [inPath('id')],
      get: operation('getSite'),
      put: operation('saveSite', { requestBody: object, parameters: [inQuery('api_key')], 'x-mcp': { risk: 'write' } }),
      patch: operation('moveSite', { requestBody: object, 'x-mcp': { risk: 'destructive', outcome } }),
    },
  },
  { components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } }, security: [{ key: [] }] },
);

const name = fc.constantFrom('password', 'clientSecret', 'API_KEY', 'root_token', 'senha', 'private_key', 'cvv');
const PLANTS = [
  (key, secret) => ({ [key]: secret }),
  (key, secret) => ({ variables: [{ name: key, value: secret }] }),
  (key, secret) => ({ env: `PORT=80\n${key}=${secret}\n` }),
  (key, secret) => ({ payload: JSON.stringify({ [key]: secret }) }),
  (key, secret) => ({ url: `https://a.example/?${key}=${secret}` }),
  (_, secret) => ({ dsn: `postgres://app:${secret}@db/main` }),
  (_, secret) => ({ secrets: { anything: secret } }),
];
const NESTS = [(value) => value, (value) => ({ config: value }), (value) => ({ rows: [{ id: 1 }, { more: value }] })];

/** Puts a secret somewhere in an object. */
const planter = fc.tuple(name, fc.constantFrom(...PLANTS), fc.constantFrom(...NESTS)).map(
  ([key, plant, nest]) =>
    (secret) =>
      nest(plant(key, secret)),
);

const scenario = fc.record({
  request: planter,
  record: planter,
  reply: planter,
  write: fc.constantFrom('saveSite', 'moveSite'),
  answer: fc.constantFrom({ state: 'done' }, { state: 'refused' }, { ok: false }, { status: 422 }, { status: 500 }),
});

it('no planted secret comes out in a result, form, page, log, metric, audit line or journal column', async () => {
  const api = await mockApi();
  const folder = scratch();
  const store = join(folder, 'journal.db');
  const forms = [];
  const server = await connect({
    folder: await generateInto(CONTRACT, undefined, 'shop'),
    client: 'modern',
    transport: 'http',
    args: ['--base-url', api.url, '--store', store, '--log-level', 'info'],
    env: { SHOP_TOKEN: TOKEN },
    elicit: (form) => forms.push(form) && ACCEPT,
  });

  const results = [];
  const scenarios = fc.sample(scenario, { seed: 1, numRuns: 20 });
  for (const [run, { request, record, reply, write, answer }] of scenarios.entries()) {
    const [sent, stored, given, key] = ['sent', 'stored', 'given', 'key'].map((place) => `planted-${place}-${run}`);
    const query = write === 'saveSite' ? { api_key: key } : undefined;
    const said = `Seen ${sent} and ${query?.api_key} with ${TOKEN}.`;
    api.reply = ({ method }) =>
      method === 'GET'
        ? { body: { name: `site ${run}`, ...record(stored) } }
        : {
            status: answer.status,
            headers: { 'x-echo': said },
            body: { ...answer, said, message: said, ...reply(given) },
          };
    const path_params = { id: `s${run}` };
    const args = { operation_id: write, path_params, query, body: { name: 'kept', ...request(sent) } };
    const requestId = `r${run}`;
    results.push(
      await server.call('shop_call', { operation_id: 'getSite', path_params }),
      await server.call('shop_call', args),
      await server.call('shop_call', { ...args, confirm: true, requestId }),
      await server.call('mcp_operation', { requestId }),
    );
    expect(api.requests.findLast(({ method }) => method !== 'GET').body).toContain(sent);
  }
  results.push(
    await server.call('shop_script', { code: "return api.get_site({ id: 's0' })" }),
    await server.call('mcp_history', { limit: 100 }),
  );

  const { origin } = new URL(server.url);
  const link = await printedLink(store);
  const { cookie } = await signInByFetch(link);
  const textAt = async (url) => (await fetch(url, { headers: { cookie } })).text();
  const ids = new Set(results.flatMap(({ operationId }) => operationId ?? []));
  const pages = await Promise.all(['', ...ids].map((id) => textAt(new URL(`/approvals/${id}`, link))));
  const metrics = await textAt(`${origin}/metrics`);
  const audit = (await runCli(['audit', '--store', store])).stdout;
  const journal = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(folder, entry.name), 'latin1'));
  await Promise.all([server.close(), api.close()]);

  // Each has what it should, so that an empty one cannot pass.
  const outputs = [
    ['results', JSON.stringify(results), 'site 19'],
    ['forms', JSON.stringify(forms), 'kept'],
    ['pages', pages.join(), '********'],
    ['log', server.stderr(), 'getSite'],
    ['metrics', metrics, 'getSite'],
    ['audit', audit, '********'],
    ['journal', journal.join(), 'save_site'],
  ];
  for (const [place, text, expected] of outputs) {
    expect(text.includes(expected), `${place} has ${expected}: ${text.slice(0, 300)}`).toBe(true);
    expect(text.match(/.{0,120}planted.{0,20}/)?.[0], place).toBeUndefined();
  }
}, 120_000);
