import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { changeAt, valueAt } from '../../runtime/core/field-path.js';
import { canonicalJson, ExactNumber, parseClientJson, parseJson, stringifyJson } from '../../runtime/core/json.js';
import { nearest } from '../../runtime/core/nearest.js';

describe('JSON', () => {
  it.each([
    '9007199254740993',
    '[10.50,-0,1e3,1E+2,1e400,0.1234567890123456789,-9223372036854775808]',
    '{"a":"x:1.0,","b":1.0,"c":"\\\\","d":[2.50],"e":"\\",3.0]"}',
    '[1e280,2e280,1e+300,5e+279,1.50,1e-7,1.50]',
    '{"__proto__":1.10,"constructor":{"toJSON":2.0}}',
    '{"digits":"1.0","isLosslessNumber":true,"value":"7"}',
  ])('prints %s back unchanged', (text) => {
    expect(stringifyJson(parseJson(text))).toBe(text);
  });

  it('keeps every number digit for digit, among strings that look like numbers', () => {
    const number = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,20})?([eE][+-]?\d{1,3})?$/);
    const string = fc
      .array(fc.oneof(number, fc.constantFrom(...'"\\:,[]{} ')))
      .map((parts) => JSON.stringify(parts.join('')));
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        number,
        string,
        fc.array(tie('value'), { maxLength: 4 }).map((items) => `[${items}]`),
        fc
          .array(tie('value'), { maxLength: 4 })
          .map((items) => `{${items.map((item, index) => `"k${index}":${item}`)}}`),
      ),
    }));
    fc.assert(
      fc.property(value, (text) => stringifyJson(parseJson(text)) === text),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('gives plain numbers where they are exact, and the last of two equal keys', () => {
    expect(parseJson('{ "a": 1.0, "a": 2.5, "b" : 3.10 }')).toEqual({ a: 2.5, b: new ExactNumber('3.10') });
  });

  it.each(['{"a":1.0,2.0:1}', '[01.0]', '[1.0,]', '{"a":1.0', ''])('refuses %j', (text) => {
    expect(() => parseJson(text)).toThrow(SyntaxError);
  });

  it('sorts keys at every depth for a canonical text', () => {
    expect(canonicalJson(parseJson('{"b":[{"y":1.0,"x":2}],"a":null}'))).toBe('{"a":null,"b":[{"x":2,"y":1}]}');
  });

  it.each([
    ['10.50', '10.5'],
    ['100.00', '100'],
    ['1.05E1', '10.5'],
    ['-0.0', '0'],
    ['9007199254740993', '9007199254740993'],
    ['92233720368547758070.00', '92233720368547758070'],
    ['0.12345678901234567890', '0.1234567890123456789'],
  ])('spells %s as %s in a canonical text', (given, shortest) => {
    expect(canonicalJson(parseJson(given))).toBe(shortest);
  });

  it('keeps a long integer exact through a round trip, even one that a double prints', () => {
    expect(parseJson('[1234567890123456800]')).toEqual([new ExactNumber('1234567890123456800')]);
  });

  it("reads a client's whole doubles as plain numbers", () => {
    const exact = ['10.50', '100.00', '9007199254740993'];
    expect(parseClientJson(`[7.0,9007199254740992,${exact}]`)).toEqual([
      7,
      2 ** 53,
      ...exact.map((digits) => new ExactNumber(digits)),
    ]);
  });
});

describe('field paths', () => {
  it('cross arrays, and keys that hold dots', () => {
    expect(valueAt({ a: [{}, { '@odata.next': { b: 1 } }] }, 'a.@odata.next.b')).toBe(1);
    expect(valueAt({}, 'constructor')).toBeUndefined();
  });

  it('remove a value', () => {
    expect(changeAt({ a: { b: 1, c: 2 } }, 'a.b', () => undefined)).toStrictEqual({ a: { c: 2 } });
  });
});

it('finds the nearest names, and none for a word unlike any', () => {
  expect(nearest('createdAt', ['status', 'created_at__gte', 'created_at'])).toEqual(['created_at', 'created_at__gte']);
  expect(nearest('zzz', ['status'])).toEqual([]);
});
