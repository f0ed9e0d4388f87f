import { describe, expect, it } from 'vitest';
import { emitReadme } from '../../generator/emit/readme.js';
import { compiled, contractOf, errorsOf, json, overlayOf, record, text } from '../support/contracts.js';

const on = (path: string, method: string, facts: object) => ({
  target: `$.paths['${path}'].${method}`,
  update: { 'x-mcp': facts },
});

describe('a rule that states less than is inferred', () => {
  const contract = contractOf({ '/refunds': { post: {} } });
  const warningsOf = async (facts: object) =>
    (await compiled(contract, { overlay: overlayOf(on('/refunds', 'post', facts)) })).warnings;

  it.each([
    { risk: 'write' },
    { risk: 'read', reason: 'Old.' },
    { gate: 'confirm' },
    { risk: 'read', inferred: 'write' },
  ])('is warned of at its place in the overlay: %j', async (facts) => {
    expect(await warningsOf(facts)).toMatchObject([
      {
        code: 'lowered-risk',
        message: expect.stringContaining('POST /refunds'),
        place: { file: expect.stringContaining('overlay') },
      },
    ]);
  });

  it.each([{ risk: 'write', inferred: 'destructive' }, { risk: 'destructive' }])('is not %j', async (facts) => {
    expect(await warningsOf(facts)).toEqual([]);
  });
});

it('lists doubts first in the README, with the values that ask and what is masked', async () => {
  const { model } = await compiled(
    contractOf({
      '/a': { get: { operationId: 'getA' } },
      '/refunds': { post: { operationId: 'refund' } },
      '/boards/{id}': {
        patch: { operationId: 'updateBoard', requestBody: json(record({ password: text, name: text })) },
      },
      '/zap': { post: { operationId: 'zap' } },
    }),
  );
  const readme = emitReadme(model);
  expect(readme.match(/^## .*|(?<=^\| \[`)\w+/gm)).toEqual([
    ...['## Doubts', 'zap', '## Writes that ask nobody', 'update_board'],
    ...['## Writes that a person approves', 'refund', '## Reads', 'get_a'],
  ]);
  expect(readme).toMatch(/confirm; approval by `body.password` \|.*\| `body.password` \|/);
});

describe("other tools' marks", () => {
  const marked = (marks: object, rest?: object) => contractOf({ '/a': { get: marks }, '/b': { get: {} } }, rest);

  it.each([
    { 'x-mcp': false },
    { 'x-mcp': { enabled: false, name: 'get-a' } },
    { 'x-internal': true },
    { 'x-speakeasy-ignore': true },
    { 'x-speakeasy-mcp': { disabled: true } },
  ])('%j disables an operation, and an overlay enables it', async (marks) => {
    expect((await compiled(marked(marks))).disabled).toMatchObject([{ path: '/a' }]);
    const overlay = overlayOf(on('/a', 'get', { disabled: false }));
    expect((await compiled(marked(marks), { overlay })).tools).toHaveLength(2);
  });

  it.each([{ 'x-internal': true }, { 'x-mcp': false }])('%j on a path disables its operations', async (marks) => {
    const { disabled } = await compiled(contractOf({ '/a': { ...marks, get: {}, post: {} } }));
    expect(disabled).toHaveLength(2);
  });

  it.each([
    true,
    'tool',
    ['a'],
    { enabled: true, name: 'get-a', description: 'A' },
    { tools: [], protocolVersion: '1' },
  ])('ignores the x-mcp %j with a warning', async (mark) => {
    const overlay = overlayOf({ target: '$', update: { 'x-mcp': { name: 'mine' } } });
    const { tools, codes, api } = await compiled(marked({ 'x-mcp': mark }, { 'x-mcp': mark }), { overlay });
    expect([tools.length, api.name, codes]).toEqual([2, 'mine', ['foreign-extension', 'foreign-extension']]);
  });

  it('still refuses a slip in our own keys, and any other shape in an overlay', async () => {
    expect(await errorsOf(marked({ 'x-mcp': { rsik: 'write' } }))).toMatchObject([{ code: 'bad-extension' }]);
    const overlay = overlayOf(on('/a', 'get', { enabled: false }));
    expect(await errorsOf(marked({}), { overlay })).toMatchObject([{ code: 'bad-extension' }]);
  });
});
