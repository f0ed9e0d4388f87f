import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { tool, useApi } from '../api/harness.js';

const world = useApi();
const M = '********';
const S = 'made-up-1';
const HEX = 'a1b2c3d4'.repeat(8);
/** Put together here, so that no scanner of source code takes them for real. */
const SHAPED = [
  `gh${'p'}_${'a1'.repeat(18)}`,
  `sk_${'live'}_${'a1'.repeat(12)}`,
  `hv${'s'}.${'A1'.repeat(12)}`,
  `eyJ${'a'.repeat(12)}.eyJ${'b'.repeat(12)}.c`,
];

async function shown(body, { secrets = undefined, hide = undefined, ...reply } = {}) {
  world.script({ body, ...reply });
  return (await world.open({}, { hide }).call(tool('GET /a', {}, { safety: { secrets } }))).data;
}
const masked = (value, secret = S) => JSON.parse(JSON.stringify(value).replaceAll(secret, M));

describe('what is masked with no word from the contract', () => {
  it.each([
    ...'password PGPASSWORD dbPassword smtp_pass passwordHash clientSecret private_key_pem APIKey x-api-key root_token token runner_token license_key STRIPE_KEY senha chaveSecreta authorization cookie'
      .split(' ')
      .map((name) => ({ git: { [name]: S } })),
    { recovery_codes: [S] },
    { kty: 'RSA', n: 'modulus', d: S, qi: S },
    { kind: 'Secret', metadata: { name: 'db' }, data: { name: S } },
    { primaryKey: S, secondaryKey: S },
    { password_previous: S, API_KEY_V2: S, role_id: 'r', secret_id: S },
    { secrets: { DATABASE: S, name: 'main' } },
    { api_keys: [{ id: 'k1', key: S, scopes: ['read'] }] },
    [
      { name: 'API_KEY', value: S },
      { name: 'PORT', value: '80' },
    ],
    [{ Name: '/prod/db', Type: 'SecureString', Value: S }],
    [{ key: 'anything', value: S, masked: true }],
    [{ op: 'replace', path: '/user/password', value: S }],
    [
      ['Accept', 'text/html'],
      ['X-Api-Key', S],
    ],
    { payload: `{"auth":{"password":"${S}"},"n":1.0}` },
    ...[
      `PORT=8080\r\nexport DB_PASSWORD="${S}"\r\nHOST=db`,
      `db:\n  password: ${S}\n  host: db`,
      `postgres://app:${S}@db/main`,
      `https://a.example/reset?user=7&token=${S}#top`,
      `'password' => '${S}',`,
      `define('DB_PASSWORD', '${S}'); define('DB_HOST', 'made-up-host');`,
      `<add key="DbPassword" value="${S}"/><add key="Host" value="made-up-host"/>`,
      `env:\n- name: API_KEY\n  value: ${S}\n- name: HOST\n  value: made-up-host`,
      `db:\n  password: |\n    ${S}\n    ${S}\n  host: made-up-host`,
      `curl -s -u admin:${S} https://a.example`,
      `Server=db;Pwd=${S};Database=main`,
      `run --port 80 --password ${S} --quiet`,
      `sent Authorization: Bearer ${S} twice`,
      `<user><name>Ana</name><password>${S}</password></user>`,
      `log: {"api_key": "${S}", "n": 1`,
      `-----BEGIN RSA PRIVATE KEY-----\n${S}\n-----END RSA PRIVATE KEY-----`,
      `https://hooks.slack.com/services/T1/B1/${S}`,
    ].map((text) => ({ text })),
    { password: S, note: `it is ${S}`, url: `/a/${S}` },
  ])('%j', async (body) => expect(await shown(JSON.stringify(body))).toEqual(masked(body)));

  it.each([
    [{ password: 'get.it(now)', env: 'PASS=\nDB_PASSWORD=Pa55(word)' }, /get\.it\(now\)|Pa55\(word\)/g],
    [{ keys_base64: [HEX] }, HEX],
    [{ card: { number: '4111111111111111' } }, '4111111111111111'],
    [{ text: 'Card 4111 1111 1111 1111 was refused' }, '4111 1111 1111 1111'],
    ...SHAPED.map((token) => [{ text: `use ${token} here` }, token]),
  ])('%j', async (body, secret) => expect(await shown(body)).toEqual(masked(body, secret)));

  it('a login in base64, and not the name of a method', async () => {
    const logins = [{ auth: btoa(`ana:${S}`) }, { auth: 'kerberos5' }];
    expect(await shown(logins)).toEqual([{ auth: M }, logins[1]]);
  });

  it('a number, a header and a column', async () => {
    expect(await shown({ cvv: 123, pin: 4321, amount: 123 })).toEqual({ cvv: M, pin: M, amount: 123 });
    const csv = { headers: { 'content-type': 'text/csv' } };
    expect(await shown(`name;password\r\n"a;b";${S}\r\n`, csv)).toBe(`name;password\r\n"a;b";${M}\r\n`);
    world.script({ headers: { 'set-cookie': `sid=${S}`, etag: '"7"' } });
    expect((await world.open().call(tool('GET /a'))).headers).toMatchObject({ 'set-cookie': M, etag: '"7"' });
  });

  it('the credential, however the reply spells it', async () => {
    const api = { authSchemes: { key: { type: 'bearer' } }, security: [['key']] };
    world.script({ body: '{"note":"\\u006dade-up-1"}' });
    expect((await world.open(api).call(tool('GET /a'), {}, { credential: { token: S } })).data).toEqual({ note: M });
  });
});

it.each([
  {
    token_count: 12,
    total_tokens: 7,
    tokens: ['a', 'b'],
    token: 'USDT',
    has_password: true,
    password: null,
    secret: '',
  },
  { next_page_token: HEX, nextToken: SHAPED[3], cursor: HEX, next: `/a?token=${HEX}`, idempotency_key: HEX },
  { key: 'PROJ-7', pix_key: HEX, object: { key: 'photos/2030/01/a1b2c3d4a1b2c3d4a1b2c3d4a1b2c3d4.jpg' }, sha: HEX },
  { key: '0b8e2f4c-3a51-4c7e-9d20-5f6a7b8c9d0e', card_token: 'tok_12345678', authorization: 'iauth_1a2b3c4d' },
  { password_policy: 'strong', secret_name: 'db', reset_password: 'required', card_number: '411111******1111' },
  { id: '5O190127TN36', links: [{ href: 'https://a.example/checkout?token=5O190127TN36' }] },
  { secret_id: 'prod/db-1', secret: 1, code: 'password = os.environ["DB"]\ntoken = get_token()' },
  { lines: [{ name: 'O Segredo', value: 197.5 }] },
  { number: '4111111111111111', resenha: 'boa', sessions: [{ id: 's1' }], cvc_check: 'pass' },
  { text: 'Invalid token: expired. Write to ana@a.example at 10:30, or see https://a.example:8080/@ana' },
  { text: 'if (password == other) return;', image: `${'QUJD'.repeat(50)}token==` },
])('what only looks secret stays readable: %j', async (body) => expect(await shown(body)).toEqual(body));

describe('what an overlay and the rules say', () => {
  it('a declared path, at any depth and inside JSON text', async () => {
    const body = { a: [{ b: { code: 2 } }, { code: null }], payload: '{"code":3,"n":1.0}', tax: { id: 'x' } };
    expect(await shown(body, { secrets: { reply: ['**.code', 'tax'] } })).toEqual({
      a: [{ b: { code: M } }, { code: null }],
      payload: `{"code":"${M}","n":1.0}`,
      tax: M,
    });
  });

  it('a store of secrets shows only what describes them', async () => {
    const body = { name: 'db', created_at: 'today', data: { anything: S, port: 5432 } };
    expect(await shown(body, { secrets: { whole: true } })).toEqual({ ...body, data: { anything: M, port: M } });
  });

  it('reveal shows a secret, and never what the rules hide', async () => {
    const body = { token: SHAPED[0], user: { password: S, Phone: '11999990000' } };
    const secrets = { reveal: ['reply.token', 'reply.user'] };
    expect(await shown(body, { secrets, hide: ['**.phone'] })).toEqual(masked(body, '11999990000'));
  });

  it('the rules hide a field wherever it is repeated', async () => {
    const body = {
      rows: [{ customer: { phone: '+55 11 99999-0000' }, note: 'call +55 11 99999-0000', seller: { name: 'Bia' } }],
      url: '/a?phone=2199990000',
      fields: [{ name: 'phone', value: 3199990000 }],
      customer: { name: 'Ana' },
    };
    expect(await shown(body, { hide: ['**.phone', '**.customer.name'] })).toEqual({
      rows: [{ customer: { phone: M }, note: `call ${M}`, seller: { name: 'Bia' } }],
      url: `/a?phone=${M}`,
      fields: [{ name: 'phone', value: M }],
      customer: { name: M },
    });
  });
});

describe('a write', () => {
  const create = tool('POST /keys/{access_token}', { path: { access_token: z.string() }, body: z.any() });
  const args = { path: { access_token: 'made-up-path' }, body: { password: 'correct horse', name: 'ci' } };

  it('is shown with its secrets masked', () => {
    const { client } = world.open();
    const request = client.show(client.prepare(create, args));
    expect(request).toMatchObject({ url: `${world.api.url}/keys/${M}`, body: { password: M, name: 'ci' } });
  });

  it('keeps what an error says of a secret field, less the secret', async () => {
    world.script({
      status: 422,
      body: { errors: { password: ['is too short'] }, sent: { password: 'correct horse' } },
    });
    const { result } = await world.open().call(create, args);
    expect(result.message).toContain('password: is too short');
    expect(result.details.sent).toEqual({ password: M });
  });

  it('keeps the secrets that it made apart from its result', async () => {
    world.script({ body: { password: 'correct horse', token: S, phone: '11999990000' } });
    const { createdSecrets, result } = await world.open({}, { hide: ['**.phone'] }).call(create, args);
    expect(createdSecrets).toEqual({ token: S });
    expect(result).toEqual({ ok: true, http_status: 200, data: { password: M, token: M, phone: M } });
    expect((await world.open().call(tool('PATCH /a'))).createdSecrets).toBeUndefined();
  });
});

describe('a mask that is sent back', () => {
  const save = tool('PUT /a', { body: z.any(), query: { key: z.string().optional() } });
  const record = {
    host: 'a',
    password: S,
    pin: 4321,
    config: '{"port":80,"token":"made-up-5"}',
    env: `PORT=80\nDB_URL=postgres://app:made-up-2@db/main`,
    variables: [
      { name: 'API_KEY', value: 'made-up-3' },
      { name: 'DB_PASSWORD', value: 'made-up-4' },
    ],
  };

  async function saved(edit, stored = record, query = undefined) {
    world.api.reply = ({ method }) => ({ body: method === 'GET' ? stored : { note: `saved ${S}` } });
    const { call, client } = world.open();
    const caller = { id: 'a', credential: async () => ({}) };
    const readRecord = () => client.send(client.prepare(tool('GET /a'), {}), { caller });
    const { result } = await call(save, { body: edit((await readRecord()).data), query }, { readRecord });
    const sent = world.api.requests.find(({ method }) => method === 'PUT');
    return { result, sent: sent && JSON.parse(sent.body) };
  }

  it.each([
    ['another field', (each) => ({ ...each, host: 'b' })],
    ['another line', (each) => ({ env: `DEBUG=1\n${each.env}`, password: each.password })],
    ['JSON text', (each) => ({ ...each, config: each.config.replace('80', '81') })],
    ['the order of a list', (each) => ({ ...each, variables: each.variables.toReversed() })],
    ['the envelope', (each) => ({ settings: { password: each.password } })],
  ])('gets the present value back after an edit of %s', async (_, edit) => {
    const { sent, result } = await saved(edit);
    expect(sent).toEqual(edit(record));
    expect(result.data).toEqual({ note: `saved ${M}` });
  });

  it('finds the record inside an envelope', async () => {
    expect((await saved(({ data }) => data, { ok: true, data: record })).sent).toEqual(record);
  });

  it.each([
    ['in a field that the record lacks', () => ({ token: M })],
    ['in a field that was never masked', () => ({ host: M })],
    ['in an item that was renamed', () => ({ variables: [{ name: 'OTHER_KEY', value: M }] })],
    ['in an address that now names another host', ({ env }) => ({ env: env.replace('@db', '@elsewhere') })],
    ['in new text', () => ({ note: `password: ${M}` })],
    ['that the API itself gave', (each) => each, { password: M }],
    ['in the query', () => ({}), record, { key: M }],
  ])('%s is refused', async (_, edit, stored = record, query = undefined) => {
    expect(await saved(edit, stored, query)).toEqual({
      result: expect.objectContaining({ kind: 'validation', code: 'masked_value' }),
    });
  });

  it('is not seen in ordinary asterisks', async () => {
    const body = { note: `Title\n${M}\nwhat the ${M} is this`, card: '************1111' };
    expect((await saved(() => body)).sent).toEqual(body);
  });
});

it.each([
  'a',
  'token=',
  'key=',
  'key==',
  'password="',
  '://a:',
  'curl ',
  'name:a ',
  'token: |\n ',
  '<password>',
  '-----BEGIN PRIVATE KEY-----',
  'eyJaaaaaaaaa-',
])('a megabyte of %s is masked in good time', async (piece) => {
  const text = piece.repeat(1e6 / piece.length);
  expect(await shown({ text, suspect: `=${text}`, password: S })).toMatchObject({ password: M });
});
