import { describe, expect, it } from 'vitest';
import { compiled, contractOf, errorsOf, fileOf, inPath, inQuery, overlayOf } from '../support/contracts.js';

const contract = contractOf({
  '/orders/': { get: { tags: ['orders'], parameters: ['a', 'b', 'c'].map((name) => inQuery(name)) }, post: {} },
  '/orders/{pk}/': { parameters: [inPath('pk')], get: { summary: 'Read' }, put: { tags: ['orders'] } },
});

const overlaid = (...actions: object[]) => compiled(contract, { overlay: overlayOf(...actions) });
const refused = (...actions: object[]) => errorsOf(contract, { overlay: overlayOf(...actions) });

describe('overlay actions', () => {
  it.each([
    "$.paths['/orders/{pk}/'].put",
    "$.paths['/orders/{id}'].put",
    '$["paths"]["/orders/{order_id}/"]["put"]',
    "$.paths.*[?@.tags[0] == 'orders' && !@.parameters]",
    '$..put',
  ])('finds an operation by %s', async (target) => {
    const { tools } = await overlaid({ target, update: { summary: 'Found' } });
    expect(tools.filter(({ summary }) => summary === 'Found')).toMatchObject([{ request: { method: 'PUT' } }]);
  });

  it('matches paths in a structured update too, and adds those that are new', async () => {
    const paths = { '/orders/{id}': { put: { summary: 'Found' } }, '/new/{a}': { get: {} } };
    const { tools, tool } = await overlaid(
      { target: '$', update: { paths } },
      { target: "$.paths['/new/{b}'].get", update: { summary: 'Added' } },
    );
    expect([tools.length, tool('PUT /orders/{pk}/').summary, tool('GET /new/{a}').summary]).toEqual([
      5,
      'Found',
      'Added',
    ]);
  });

  it('appends to lists, replaces single values, removes and copies, in order', async () => {
    const list = "$.paths['/orders'].get";
    const { tool, tools } = await overlaid(
      { target: `${list}.parameters[0, 2, 0]`, remove: true },
      { target: `${list}.parameters`, update: inQuery('d') },
      { target: list, update: { parameters: [inQuery('e')] } },
      { target: "$.paths['/orders/{id}'].get.summary", update: 'Changed' },
      { target: "$.paths['/orders/{id}'].put", copy: "$.paths['/orders/{id}'].get" },
      { target: "$.paths['/orders'].post", remove: true, update: { summary: 'Ignored' } },
    );
    expect(Object.keys(tool('GET /orders/').input.properties.query.properties)).toEqual(['b', 'd', 'e']);
    expect([tool('PUT /orders/{pk}/').summary, tools.length]).toEqual(['Changed', 3]);
  });

  it('never lets an edit reach another operation that shares the object', async () => {
    const shared = 'openapi: 3.1.0\npaths:\n  /a: { delete: &op { summary: Drop } }\n  /b: { delete: *op }\n';
    const overlay = overlayOf(
      { target: '$.paths.*.delete', update: { 'x-mcp': { keywords: ['drop'] } } },
      { target: "$.paths['/a'].delete", update: { 'x-mcp': { gate: 'none' } } },
    );
    const { tool } = await compiled(fileOf('api.yaml', shared), { overlay });
    expect([tool('DELETE /a').safety.gate, tool('DELETE /b').safety.gate]).toEqual(['none', 'approval']);
  });

  it('addresses a path item that is a reference', async () => {
    const item = { $ref: '#/components/pathItems/thing' };
    const shared = contractOf({ '/a': item, '/b': item }, { components: { pathItems: { thing: { delete: {} } } } });
    const overlay = overlayOf({ target: "$.paths['/a'].delete", update: { 'x-mcp': { disabled: true } } });
    const { tools, disabled } = await compiled(shared, { overlay });
    expect([tools.map(({ name }) => name), disabled]).toEqual([
      ['delete_b'],
      [{ operationId: 'delete_a', method: 'DELETE', path: '/a' }],
    ]);
  });

  it('treats __proto__ as a key', async () => {
    await overlaid({ target: '$.info', update: JSON.parse('{"__proto__":{"polluted":true}}') });
    expect({}).not.toHaveProperty('polluted');
  });

  it('refuses an action that matches nothing, unless it is optional', async () => {
    const action = { target: "$.paths['/order/{id}'].put", update: { summary: 'Lost' } };
    expect(await refused(action)).toMatchObject([
      { code: 'unmatched-target', advice: expect.stringContaining('/orders/{pk}/') },
    ]);
    expect((await overlaid({ ...action, 'x-optional': true })).codes).toEqual(['skipped-action']);
    expect((await overlaid({ target: '$..head', remove: true, 'x-optional': true })).codes).toEqual([]);
  });

  it('reports every bad action', async () => {
    const errors = await refused(
      { target: '$.paths./orders', remove: true },
      { target: '$.info', updates: {} },
      { target: '$.info', update: null, 'x-mcp': {} },
      { target: '$.info' },
      { target: '$.info', update: { title: { a: 1 } } },
      { target: '$.info', copy: '$.paths.*' },
      { target: '$', remove: true },
    );
    expect(errors.map(({ code, place }) => `${code} ${place.pointer}`)).toEqual([
      'bad-target /actions/0/target',
      'bad-overlay /actions/1/updates',
      'bad-overlay /actions/2/x-mcp',
      'bad-overlay /actions/3',
      'overlay-mismatch /actions/4/update/title',
      'bad-target /actions/5/copy',
      'bad-target /actions/6/target',
    ]);
  });

  it("reports a typo at the overlay's own line, with the nearest key", async () => {
    const overlay = fileOf(
      'overlay.yaml',
      `overlay: 1.0
actions:
  - target: $.paths['/orders'].post
    update:
      x-mcp:
        risk: write
  - target: $.paths['/orders'].post
    update:
      x-mcp:
        repeatible: true
        gate: aproval
        paging: { style: page, paramter: page }
`,
    );
    const errors = await errorsOf(contract, { overlay });
    expect(errors.every(({ place }) => place.file === overlay)).toBe(true);
    expect(errors.map(({ place, advice }) => `${place.line} ${advice}`)).toEqual(
      expect.arrayContaining([
        '10 Did you mean "repeatable"?',
        '11 Did you mean "approval"?',
        '12 Did you mean "parameter"?',
      ]),
    );
  });
});

describe('an overlay reaches x-ms-paths', () => {
  const azure = contractOf(
    { '/a': { post: {} } },
    { 'x-ms-paths': { '/b/{name}?op=purge': { post: { tags: ['b'] } } } },
  );
  const update = { summary: 'Found' };

  it.each([
    { target: "$.paths['/b/{name}?op=purge'].post", update },
    { target: "$.paths['/b/{id}?op=purge'].post", update },
    { target: "$.paths.*[?@.tags[0] == 'b']", update },
    { target: "$['x-ms-paths'].*.post", update },
    { target: '$.paths', update: { '/b/{id}?op=purge': { post: update } } },
  ])('by $target', async (action) => {
    const { tools } = await compiled(azure, { overlay: overlayOf(action) });
    expect(tools.map(({ summary }) => summary === 'Found')).toEqual([false, true]);
  });
});
