import fc from 'fast-check';
import { expect, it } from 'vitest';
import { jsonBlock } from '../../runtime/approvals/html.js';
import { parseJson } from '../../runtime/core/json.js';

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

/** What a reader sees, with each named character put back. */
const readBack = (markup: string) =>
  markup
    .replace(/<mark>U\+(\w+)<\/mark>/g, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)))
    .replace(/<\/?(pre|bdi)[^>]*>/g, '')
    .replace(/&([#\w]+);/g, (_, name) => ENTITIES[name]);

it('shows any JSON value exactly, with no markup or hidden character of its own', () => {
  const unit = fc.constantFrom(...'"\\{}[],: <>&\'a\n\u202e\u200b\u2028\u{e0041}\ud800', '</pre>', '":');
  const value = fc.oneof(fc.jsonValue({ stringUnit: unit }), fc.jsonValue({ stringUnit: 'binary' }));
  fc.assert(
    fc.property(value, (json) => {
      const markup = String(jsonBlock(json));
      expect(JSON.stringify(JSON.parse(readBack(markup)))).toBe(JSON.stringify(json));
      expect(markup.replace(/<\/?(pre|mark|bdi( dir="ltr" class="\w+")?)>/g, '')).not.toMatch(/[<>\p{Cf}\p{Zl}]/u);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('keeps every digit of a number', () => {
  expect(readBack(String(jsonBlock(parseJson('{"id":9007199254740993,"amount":10.10}'))))).toBe(
    '{\n  "id": 9007199254740993,\n  "amount": 10.10\n}',
  );
});
