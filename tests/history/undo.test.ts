import { expect, test } from 'vitest';
import type { ToolDeclaration } from '../../runtime/core/declaration/tool.js';
import { MASK } from '../../runtime/core/field-path.js';
import { parseJson, stringifyJson } from '../../runtime/core/json.js';
import { undoOf } from '../../runtime/effects/undo.js';

const toolOf = (method: string) =>
  ({
    request: { method },
    safety: { idempotency: { header: 'Idempotency-Key' } },
    followUp: { readBack: { tool: 'get' } },
  }) as ToolDeclaration;

const undo = (body: unknown, record: unknown, rest = {}) => undoOf(toolOf('PATCH'), { body, ...rest }, record);

test.each([
  [
    { price: 11, name: 'A' },
    { id: 1, price: 10, name: 'A' },
    { price: 10, name: 'A' },
  ],
  [{ price: '11.00' }, { price: 10 }, { price: '10' }],
  [{ product: 'p2' }, { id: 1, product: { id: 'p1', name: 'x' } }, { product: 'p1' }],
  [{ tags: [3] }, { tags: [{ id: 1 }, { id: 2 }] }, { tags: [1, 2] }],
  [{ note: 'new' }, { note: null }, { note: null }],
  [{ note: null }, { note: '12' }, { note: '12' }],
  [{ address: { city: 'B' } }, { id: 1, address: { city: 'A', zip: '1' } }, { address: { city: 'A' } }],
  [{ offer: { price: 11 } }, { data: { id: 1, price: 10 } }, { offer: { price: 10 } }],
])('%j over %j is undone by %j', (body, record, back) => expect(undo(body, record)?.args?.body).toEqual(back));

test('a decimal keeps its digits', () => {
  expect(stringifyJson(undo({ price: 1 }, { price: '197.10' })?.args?.body)).toBe('{"price":197.10}');
  expect(undo({ price: '1' }, parseJson('{"price":9007199254740993.10}'))?.args?.body).toEqual({
    price: '9007199254740993.10',
  });
});

test('what is hidden, or not in the record, is named and left alone', () => {
  expect(undo({ price: 11, password: MASK, add: 5, phone: '1' }, { price: 10, password: MASK, phone: MASK })).toEqual({
    before: { price: 10 },
    args: { body: { price: 10 } },
    notUndone: ['password', 'add', 'phone'],
  });
  expect(undo({ add: 5 }, { stock: 1 })).toEqual({ before: {}, notUndone: ['add'] });
  expect(undo({ text: '' }, { text: 'x'.repeat(100_000) })).toEqual({ before: {}, notUndone: ['text'] });
});

test("the first call's key and conditions are not sent again", () => {
  const headers = { 'If-Match': 'v1', 'idempotency-key': 'k', 'X-Shop': 's' };
  expect(undo({ a: 2 }, { a: 1 }, { headers })?.args?.headers).toEqual({ 'X-Shop': 's' });
});

test('an action, an unread record and an update that changes nothing have no undo', () => {
  expect(undoOf(toolOf('POST'), { body: { amount: 5 } }, { amount: 10 })).toBeUndefined();
  expect(undo({ a: 1 }, undefined)).toBeUndefined();
  expect(undo({ a: 1 }, { a: '1.00' })).toBeUndefined();
});
