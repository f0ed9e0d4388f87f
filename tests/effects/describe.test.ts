// From a contract to the words that a person reads.
import Big from 'big.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseJson } from '../../runtime/core/json.js';
import { describeEffect } from '../../runtime/effects/describe.js';
import { formatIfTime, formatMoney, totalsOf } from '../../runtime/effects/format.js';
import {
  compiled,
  contractOf,
  errorsOf,
  inPath,
  json,
  realContract,
  record,
  replying,
  text,
} from '../support/contracts.js';

const EN = { language: 'en', timeZone: 'UTC' } as const;
const PT = { language: 'pt-BR', timeZone: 'America/Sao_Paulo' } as const;

const toolWith = (safety: object, method = 'POST', followUp?: object) => ({ safety, request: { method }, followUp });
const said = (tool, args, found?, locale = EN) => describeEffect(tool, args, found, locale);

describe('money', () => {
  it.each([
    ['1.500', 'BRL', 'R$ 1,50'],
    ['1500', 'BRL', 'R$ 1.500,00'],
    ['10.005', 'BRL', 'R$ 10,005'],
    ['10', 'USD', 'US$ 10,00'],
    ['0.00000001', 'USDT', '0,00000001 USDT'],
    ['90071992547409931.01', undefined, '90.071.992.547.409.931,01'],
  ])('writes %s %s as %s', (value, currency, written) => {
    expect(formatMoney({ value, currency }, PT)).toBe(written);
  });

  it('loses no digit, and adds up exactly in each currency', () => {
    const decimal = fc.bigInt(0n, 10n ** 24n).map((units) => new Big(String(units)).div(1e6).toFixed());
    fc.assert(
      fc.property(fc.array(decimal, { minLength: 1 }), (values) => {
        const [total, other] = totalsOf([
          ...values.map((value) => ({ value, currency: 'BRL' })),
          { value: '1', currency: 'USD' },
        ]);
        const readBack = formatMoney(total, PT)
          .replace(/[^\d,]/g, '')
          .replace(',', '.');
        expect(values.reduce((left, value) => left.minus(value), new Big(readBack)).toFixed()).toBe('0');
        expect(other).toEqual({ value: '1.00', currency: 'USD' });
      }),
      { seed: 1 },
    );
  });
});

it.each([
  ['2027-02-03', '03/02/2027', 'Feb 3, 2027'],
  ['2027-02-03T01:30:00Z', '02/02/2027, 22:30 BRT', 'Feb 3, 2027, 01:30 UTC'],
  ['2027-02-30', '2027-02-30', '2027-02-30'],
  ['2027-02-03T01:30:00', '2027-02-03T01:30:00', '2027-02-03T01:30:00'],
])('writes the time %s for each reader', (given, pt, en) => {
  expect([formatIfTime(given, PT), formatIfTime(given, EN)]).toEqual([pt, en]);
});

describe('an amount', () => {
  const minor = { value: 'body.amount', currency: 'body.currency', minorUnits: true };
  const items = { value: 'body.items.price', times: 'body.items.count', currency: 'EUR' };
  it.each([
    [minor, '{"amount":2000,"currency":"usd"}', '20.00', '$20.00'],
    [minor, '{"amount":2000,"currency":"jpy"}', '2000', '¥2,000'],
    [minor, '{"amount":2000,"currency":"KWD"}', '2.000', 'KWD 2.000'],
    [minor, '{"amount":-2000,"currency":"usd"}', '20.00', '-$20.00'],
    [minor, '{"amount":2000}', undefined, '"2000" in the currency’s smallest unit'],
    [{ value: 'body.amount' }, '{"amount":1.5e3}', '1500.00', '1,500.00'],
    [{ value: 'body.amount' }, '{"amount":"1.500,00"}', undefined, '"1.500,00"'],
    [{ value: 'body.amount' }, '{"amount":"1e999999999"}', undefined, '"1e999999999"'],
    [{ value: 'body.amount' }, '{"amount":null}', undefined, '(not given)'],
    [items, '{"items":[{"price":10.10,"count":3},{"price":-5,"count":1}]}', '35.30', '€35.30'],
    [items, '{"items":[{"price":10}]}', '10.00', '€10.00'],
    [items, '{"items":[{"price":10,"count":0}]}', undefined, '"10"'],
    [items, '{"items":[{"price":10,"count":2},{"price":900}]}', undefined, '"10", "900"'],
    [items, '{"items":[{"price":10},{"id":"priced-elsewhere"}]}', undefined, '"10"'],
  ])('%j of %s is %s', (amount, body, value, sentence) => {
    const effect = said(toolWith({ amount, effect: '{amount}' }), { body: parseJson(body) });
    expect([effect.amount?.value, effect.sentence]).toEqual([value, sentence]);
  });

  it('is that of the call before that of the record, in the usual currency unless the record names another', () => {
    const tool = toolWith({
      amount: { value: 'body.amount|record.total', currency: 'record.currency|BRL' },
      effect: '',
    });
    expect(said(tool, { body: { amount: 5 } }, { total: 9 }).amount).toEqual({ value: '5.00', currency: 'BRL' });
    expect(said(tool, {}, { total: 9, currency: 'USD' }).amount).toEqual({ value: '9.00', currency: 'USD' });
    expect(said(tool, {}).amount).toBeUndefined();
  });

  it('is unknown when the call names more records than the one that was read', () => {
    const tool = toolWith({ amount: { value: 'record.price' }, effect: '' }, 'POST', {
      readBack: { path: { id: 'body.items.id' } },
    });
    expect(said(tool, { body: { items: [{ id: 1 }] } }, { price: 7 }).amount?.value).toBe('7.00');
    expect(said(tool, { body: { items: [{ id: 1 }, { id: 2 }] } }, { price: 7 }).amount).toBeUndefined();
  });
});

describe('a sentence', () => {
  const update = toolWith(
    { effect: '{record|path.id}[: {changes}]', amount: { value: 'body.price', currency: 'BRL' } },
    'PUT',
  );
  const offer = { id: 'a', name: 'Curso de Fotografia', price: '197.00', product: { id: 'p' }, status: 'active' };

  it('shows only the values that change, the price first', () => {
    const body = { name: offer.name, status: 'disabled', product: 'p', price: 216.7 };
    expect(said(update, { body }, offer, PT).sentence).toBe(
      'Curso de Fotografia: R$ 197,00 → R$ 216,70; status active → disabled',
    );
    expect(said(update, { body: { price: 197 } }, { data: offer }, PT)).toMatchObject({
      sentence: offer.name,
      changes: [],
    });
    expect(said(update, { path: { id: 'a' }, body: { price: 5 } }, undefined, PT).sentence).toBe('a: price → R$ 5,00');
  });

  it('takes no value for a placeholder or a part of its own, and names hidden characters but not emoji', () => {
    const tool = toolWith({ effect: '[sic] {body.a}[ {body.missing}] {body.b}' });
    const body = { a: '[{body.b}]\n\u202e', b: '❤️ 👨‍👩‍👧 🇧🇷 a\u200db\ufe0f' };
    expect(said(tool, { body }).sentence).toBe('[sic] [{body.b}]<U+000A><U+202E> ❤️ 👨‍👩‍👧 🇧🇷 a<U+200D>b<U+FE0F>');
  });

  it('notices a change at the end of a long value, which it does not keep whole', () => {
    const [one, other] = ['a', 'b'].map((end) => said(update, { body: { text: '' } }, { text: 'x'.repeat(1e6) + end }));
    expect(one.shown).not.toEqual(other.shown);
    expect(JSON.stringify(one).length).toBeLessThan(1000);
  });

  it('notes how much, to whom and in what state, and not what moves by itself', () => {
    const tool = toolWith({ effect: 'Refund {record.note}' }, 'POST', { readBack: { volatile: ['total'] } });
    const order = {
      amount: 10,
      status: 'paid',
      note: 'n',
      payee: { iban: 'A' },
      product: { price: 3 },
      views: 1,
      updatedAt: 't',
      total: 1,
    };
    expect(said(tool, {}, order).shown).toEqual({ amount: '10', status: 'paid', note: 'n', 'payee.iban': 'A' });
  });
});

describe('the compiler', () => {
  const shop = (write: object, order: object = { total: text }) =>
    contractOf({
      '/orders/{id}': { parameters: [inPath('id')], get: replying(record(order)) },
      '/orders/{id}/refund': { parameters: [inPath('id')], post: write },
    });
  const refundOf = async (fields: object, order?: object) =>
    (await compiled(shop({ requestBody: json(record(fields)) }, order))).tool('POST /orders/{id}/refund');
  const cents = { type: 'integer', description: 'In the smallest currency unit.' };

  it.each([
    [
      { amount: cents, currency: text },
      undefined,
      { value: 'body.amount', currency: 'body.currency', minorUnits: true },
    ],
    [{ amount_cents: { type: 'integer' } }, undefined, { value: 'body.amount_cents', minorUnits: true }],
    [
      { amount: record({ value: text, currency_code: text }) },
      undefined,
      { value: 'body.amount.value', currency: 'body.amount.currency_code' },
    ],
    [{ valor: { type: 'number', description: 'Em reais, não em centavos.' } }, undefined, { value: 'body.valor' }],
    [
      { amount: { type: 'integer' } },
      { amount: cents, currency: text },
      { value: 'body.amount|record.amount', currency: 'record.currency', minorUnits: true },
    ],
    [{ amount: { type: 'integer' }, currency: text }, undefined, undefined],
    [
      { amount: { type: 'number', description: 'In cents.' }, currency: text },
      { amount: { type: 'string', format: 'decimal' } },
      undefined,
    ],
    [{ percent: { type: 'number' } }, { amount: cents, currency: text }, undefined],
  ])('infers an amount only where field and units are plain (%#)', async (fields, order, amount) => {
    expect((await refundOf(fields, order)).safety.amount).toEqual(amount);
  });

  it('shows an amount of unknown units as it is sent', async () => {
    const tool = await refundOf({ amount: { type: 'integer' } });
    expect(said(tool, { path: { id: '7' }, body: { note: 'late', amount: 9000 } }, { name: 'Mug' }).sentence).toMatch(
      /^Refund order "Mug" 7 \(amount: 9000, note: late\)\./,
    );
  });

  it.each([
    [{ effect: 'Refund {amount}.' }, /Declare x-mcp.amount/],
    [{ effect: 'Refund {total}.' }, /\{total\} is no value/],
    [{ effect: 'Refund {record.total}.', readBack: false }, /reads no record/],
    [{ amount: { value: 'record.total' }, readBack: false }, /reads no record/],
    [{ amount: { value: 'path.3' } }, /has no path.3/],
  ])('refuses %j', async (extension, cause) => {
    expect(JSON.stringify(await errorsOf(shop({ 'x-mcp': extension })))).toMatch(cause);
  });

  it('takes the record from the parent where the write’s own GET is only a yes or no', async () => {
    const contract = shop({});
    contract.paths['/orders/{id}/refund'].get = { responses: { 204: {}, 404: {} } };
    const { tool } = await compiled(contract);
    expect(tool('POST /orders/{id}/refund').followUp.readBack.tool).toBe(tool('GET /orders/{id}').name);
  });

  it('warns of a field that the record lacks', async () => {
    const { warnings } = await compiled(shop({ 'x-mcp': { amount: { value: 'record.totl' } } }));
    expect(JSON.stringify(warnings)).toMatch(/totl.*total/);
    expect(warnings.map(({ code }) => code)).toContain('unknown-field');
  });

  it.skipIf(!process.env.OPUNTIA_SHARED)(
    'shows the amount of Stripe’s charge, and not its deprecation note',
    async () => {
      const stripe = await realContract('stripe-2023-09.yaml');
      const body = { description: 'Mug', amount: 150000, currency: 'usd', customer: 'cus_1' };
      expect(said(stripe.tool('POST /v1/charges'), { body }).sentence).toMatch(
        /^Create charge: \$1,500\.00 \(customer: cus_1, description: Mug\)/,
      );
      const refund = said(
        stripe.tool('POST /v1/charges/{charge}/refund'),
        { path: { charge: 'ch_1' } },
        { amount: 500, currency: 'jpy' },
      );
      expect(refund.sentence).toMatch(/^Refund charge ch_1: ¥500\./);
    },
  );
});
