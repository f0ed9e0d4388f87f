import fc from 'fast-check';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ordersOf, serving, shop, TOKEN } from './shop.js';

let server: Awaited<ReturnType<typeof shop>>;
beforeAll(async () => {
  server = await shop();
});
beforeEach(() => {
  server.api.reply = serving(ordersOf(35));
  server.api.requests.length = 0;
});

const SUM =
  'let sum = new Decimal(0); for await (const o of api.list_orders.all()) sum = sum.plus(o.amount); return sum;';

describe('a total is exact, or it is an error', () => {
  test('decimals and long ids lose nothing', async () => {
    expect(await server.script(SUM)).toMatchObject({ result: '3.5', complete: true });
    const body = '{"id":9007199254740993,"a":10.50,"b":0.12345678901234567891,"c":[1e2,-12345678901234567890]}';
    server.api.reply = () => ({ body });
    const { result } = await server.script(
      'const o = await api.get_order({ id: 1 }); await api.get_order({ id: o.id }); return o',
    );
    expect(result).toEqual({
      id: '9007199254740993',
      a: 10.5,
      b: '0.12345678901234567891',
      c: [100, '-12345678901234567890'],
    });
    expect(server.api.requests.at(-1).url).toBe('/orders/9007199254740993');
  });

  test('any amounts add up to the cent', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.bigInt({ min: 100n, max: 10n ** 20n }), { minLength: 1, maxLength: 40 }),
        async (cents) => {
          const spelt = (amount: bigint) => String(amount).replace(/\d\d$/, '.$&');
          const page = serving(cents.map((amount, id) => ({ id, amount: `#${spelt(amount)}#` })));
          server.api.reply = (request) => ({ body: JSON.stringify(page(request).body).replace(/"#|#"/g, '') });
          const { result } = await server.script(SUM.replace('return sum', 'return sum.toFixed(2)'));
          expect(result).toBe(spelt(cents.reduce((a, b) => a + b)));
        },
      ),
      { seed: 13, numRuns: 15 },
    ));

  test('a failed page ends the script with its kind, and a caught one leaves it incomplete', async () => {
    server.api.reply = (request) => (request.url.includes('page=3') ? { status: 403 } : serving(ordersOf(35))(request));
    expect(await server.script(SUM)).toMatchObject({ ok: false, kind: 'scope', http_status: 403, line: 1 });
    expect(await server.script(`try { ${SUM} } catch (e) { return e.kind }`)).toMatchObject({
      result: 'scope',
      complete: false,
    });
  });

  test('a listing that shifts under the walk is an error', async () => {
    server.api.reply = (request) => serving(ordersOf(35).slice(/page=[2-9]/.test(request.url) ? 1 : 0))(request);
    expect(await server.script(SUM)).toMatchObject({ ok: false, kind: 'conflict' });
  });

  test('a short 429 is waited for, and a long one is an error', async () => {
    const limited = (seconds: string) => ({ status: 429, headers: { 'retry-after': seconds } });
    const own = await shop();
    own.api.reply = (request) => (own.api.requests.length === 2 ? limited('1') : serving(ordersOf(35))(request));
    expect(await own.script(SUM)).toMatchObject({ result: '3.5' });
    own.api.reply = (request) => (request.url.includes('page=2') ? limited('3600') : serving(ordersOf(35))(request));
    expect(await own.script(SUM)).toMatchObject({ ok: false, kind: 'rate_limit' });
  });

  test('a sum of plain numbers is called inexact', async () => {
    expect((await server.script('return [0.1 + 0.2]')).warning).toMatch(/Decimal/);
    expect((await server.script("return [0.3, 1 / 3, '1.000001']")).warning).toBeUndefined();
  });

  test('a listing may be named by its operation id, and taken as an array', async () => {
    expect((await server.script('return (await api.listOrders.all().toArray()).length')).result).toBe(35);
  });

  test('leaving a listing early, or reading one page of it, is said', async () => {
    expect(await server.script('for await (const o of api.list_orders.all()) return o.id')).toMatchObject({
      result: 0,
      complete: false,
    });
    expect((await server.script('return (await api.list_orders()).results.length')).warning).toMatch(
      /list_orders\.all/,
    );
  });

  test.each([
    [
      'a read that is not awaited',
      'let n = 0; [1, 2].forEach(async (id) => { await api.get_order({ id }); n++ }); return n',
      /await/,
    ],
    ['a promise in the result', 'return { order: api.get_order({ id: 1 }) }', /await/],
    ['a rejection that nothing catches', '(async () => { throw new Error("lost") })(); return 1', /lost/],
    ['NaN', 'return { total: Number(undefined) }', /NaN/],
    ['a Decimal added with +', 'return new Decimal(1) + new Decimal(2)', /\.plus/],
  ])('%s is an error', async (_, code, message) => {
    expect(await server.script(code)).toMatchObject({
      ok: false,
      kind: 'validation',
      message: expect.stringMatching(message),
    });
  });
});

test.each([
  'o.customer.email',
  'o.customer',
  'o?.customer?.email.length',
  'o',
  '({ ...o })',
  '({ ...o.customer })',
  "o['cust' + 'omer']",
  "o.customer['em' + 'ail']",
  'Object.keys(o).length',
  "o.hasOwnProperty('amount')",
  "[o.customer.hasOwnProperty('email'), o.id]",
  "'amount' in o",
  'eval(String.fromCharCode(111)).amount',
  '[o.id, o\n.amount]',
])('a loop that takes %j finds the same on its last page as plain JavaScript does', async (expression) => {
  const { result } = await server.script(
    `let last; for await (const o of api.list_orders.all()) last = ${expression}; return last`,
  );
  expect(result).toEqual(new Function('o', `return ${expression}`)(ordersOf(35)[34]));
});

describe('an error gives the line and the nearest name', () => {
  const inLoop = (line: string) => `let n = 0;\nfor await (const o of api.list_orders.all())\n${line}\nreturn n;`;
  test.each([
    [inLoop("if (o.staus === 'paid') n++;"), /^Line 3: .*`staus`.*`status`/],
    [inLoop('if (o.customer.emial) n++;'), /^Line 3: .*`customer\.emial`.*`email`/],
    [inLoop('if (o.email) n++;'), /^Line 3: .*`customer\.email`/],
    [inLoop('n = new Decimal(o.ammount);'), /^Line 3: .*`amount`/],
    [
      'const all = await api.list_orders.all();\nreturn all.filter(({ stauts }) => stauts).length',
      /^Line 2: .*`status`/,
    ],
    ['\nawait api.list_order()', /^Line 2: .*`list_orders`/],
    ['\nfor await (const o of api.listorder.all());', /^Line 2: .*`list_orders`/],
    ['\nawait api.list_orders({ query: { staus: 1 } })', /^Line 2: .*status/],
    ["\n\nplan.add('update_ordr', { id: 1 })", /^Line 3: .*`update_order`/],
    [
      "plan.add('update_order', { id: 1, body: {} });\nplan.add('update_order', { id: 2, body: { price: 'ten' } })",
      /^Line 2: .*price/,
    ],
    ['const total = 1;\nreturn totl', /^Line 2: .*`total`/],
    ['\nconst = 1', /^Line 2: SyntaxError/],
    ['new Decimal(1).isZero()', /Decimal has: .*eq/],
    ['await fetch("/orders")', /no network/],
  ])('%j', async (code, message) => {
    expect(await server.script(code)).toMatchObject({ ok: false, message: expect.stringMatching(message) });
  });

  test('a field that is optional, rare, worked out or added by the script is no error', async () => {
    server.api.reply = serving([...ordersOf(34), { id: 34, gift: true }]);
    const code = inLoop(
      "{ if (o.coupon?.code || o.gift || o['x' + o.id] || 'other' in o) n++; o.seen = (o.seen ?? 0) + 1; }",
    );
    expect(await server.script(code)).toMatchObject({ ok: true, result: 1 });
  });
});

test("dates and numbers follow the account's time zone and the locale that is asked for", async () => {
  const { result } = await server.script(`
    const [winter, summer] = ['2030-01-01T04:30:00Z', '2030-07-01T04:30:00Z'];
    return [day(winter), day(summer), day('2030-01-01'), day(Date.parse(winter) / 1000), new Date(winter).getMonth(),
      new Date(winter).toLocaleDateString('pt-BR'), (1234.5).toLocaleString('pt-BR'),
      new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' }).format(new Decimal('12345678901234567.89')),
      ['Z', 'é', 'a'].sort((a, b) => a.localeCompare(b)), new Decimal(10) > new Decimal(9), new Map([['a', new Set([1n])]])];`);
  expect(result).toEqual([
    ...['2029-12-31', '2030-07-01', '2030-01-01', '2029-12-31', 11, '31/12/2029', '1.234,5'],
    ...['$12,345,678,901,234,567.89', ['a', 'é', 'Z'], true, { a: ['1'] }],
  ]);
});

describe('a script is bound as a tool is', () => {
  test('it sends no write, and calls no disabled tool', async () => {
    for (const call of [
      'update_order({ id: 1, body: {}, confirm: true })',
      'update_order.all({ id: 1 })',
      'get_audit()',
    ])
      expect((await server.script(`await api.${call}`)).ok).toBe(false);
    expect(server.api.requests).toEqual([]);
  });

  test('it sees no secret', async () => {
    server.api.reply = serving([{ id: 0, password: 'made-up-password', note: `key ${TOKEN}` }]);
    const { result } = await server.script('return [await api.list_orders.all(), await api.get_order({ id: 0 })]');
    expect(result[1].id).toBe(0);
    expect(JSON.stringify(result)).not.toContain('made-up');
  });

  test('a plan sends nothing, and a read-only server makes none', async () => {
    const code =
      "for (const id of [1, 2]) plan.add('update_order', { id, body: { price: new Decimal('19.9').times('1.1') } })";
    expect(await server.script(code)).toMatchObject({ ok: true, plan: { planId: expect.any(String), count: 2 } });
    expect(server.api.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
    const readOnly = await shop({ readOnly: true });
    expect(await readOnly.script(code)).toMatchObject({ kind: 'scope', code: 'read_only' });
    expect(await readOnly.script(SUM)).toMatchObject({ result: '3.5' });
  });
});

test('search and get_endpoint give the signature of a call and of its items', async () => {
  const signature =
    'api.list_orders.all({query?: {page?: number, limit?: number, status?: string}}): AsyncIterable<' +
    "{id?: number, status?: 'paid'|'open', amount?: string, coupon?: {code?: string}, customer?: {email?: string}}>";
  expect((await server.call('api_search_api', { query: 'list orders' })).results[0].signature).toBe(signature);
  expect((await server.call('api_get_endpoint', { operation_id: 'update_order' })).signature).toBe(
    "plan.add('update_order', {id: number, body?: {price?: number}})",
  );
});
