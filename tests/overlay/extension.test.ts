import { describe, expect, it } from 'vitest';
import { compiled, contractOf, errorsOf, inPath, inQuery, json, record, replying, text } from '../support/contracts.js';

const order = record({ id: text, status: text, ref: text });

/** A small shop, with `x-mcp` on its refund, its create and its root. */
const shop = ({ refund = {}, create = {}, root = {} }) =>
  contractOf(
    {
      '/orders': {
        get: { operationId: 'list', parameters: [inQuery('ref')], ...replying({ type: 'array', items: order }) },
        post: { requestBody: json(order), ...replying(order), 'x-mcp': create },
      },
      '/orders/{pk}': { parameters: [inPath('pk')], get: { operationId: 'read', ...replying(order) }, patch: {} },
      '/orders/{order}/refund': { parameters: [inPath('order')], post: { 'x-mcp': refund } },
      '/orders/{order}/notes': { parameters: [inPath('order')], get: replying({ type: 'array' }), post: {} },
    },
    { 'x-mcp': root },
  );

const REFUND = 'POST /orders/{order}/refund';

describe('follow-ups', () => {
  it('reads back the record of an update or an action, and nothing for a create', async () => {
    const { tool } = await compiled(shop({}));
    expect(tool('PATCH /orders/{pk}').followUp).toEqual({ readBack: { tool: 'read', path: { pk: 'path.pk' } } });
    expect(tool(REFUND).followUp).toEqual({ readBack: { tool: 'read', path: { pk: 'path.order' } } });
    expect([tool('POST /orders').followUp, tool('POST /orders/{order}/notes').followUp]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('never reads back with a GET that acts', async () => {
    const { tool } = await compiled(contractOf({ '/a/{id}': { get: { 'x-mcp': { risk: 'write' } }, put: {} } }));
    expect(tool('PUT /a/{id}').followUp).toBeUndefined();
  });

  it('resolves lookups and effects to tool names and wire names', async () => {
    const outcome = { field: 'status', succeeded: ['done'] };
    const { tool, warnings } = await compiled(
      shop({
        refund: { effect: 'Refunds {path.0}.', readBack: { volatile: ['seen'] }, outcome },
        create: {
          outcome: { ...outcome, poll: { operation: 'GET /orders/{id}/', path: ['reply.id'] } },
          reconcile: { operation: 'GET /orders', query: { ref: 'body.ref' }, externalId: 'body.ref', field: 'ref' },
        },
      }),
    );
    const read = { tool: 'read', path: { pk: 'path.order' } };
    expect(tool(REFUND).safety.effect).toBe('Refunds {path.order}.');
    expect(tool(REFUND).followUp).toEqual({
      readBack: { ...read, volatile: ['seen'] },
      outcome: { ...outcome, pending: [], failed: [], poll: read },
    });
    expect(tool('POST /orders').followUp).toMatchObject({
      outcome: { poll: { tool: 'read', path: { pk: 'reply.id' } } },
      reconcile: { tool: 'list', query: { ref: 'body.ref' }, externalId: 'body.ref', field: 'ref' },
    });
    expect(warnings).toEqual([]);
  });

  it.each([
    [{ readBack: { operation: 'GET /order/{id}' } }, 'bad-lookup'],
    [{ readBack: { operation: 'GET /orders/{id}', path: [] } }, 'bad-lookup'],
    [{ readBack: { operation: 'GET /orders/{id}', path: ['reply.id'] } }, 'bad-lookup'],
    [{ readBack: { operation: 'GET /orders', query: { reff: 'path.0' } } }, 'bad-lookup'],
    [{ reconcile: { operation: 'GET /orders', externalId: 'reply.id', field: 'id' } }, 'bad-lookup'],
    [{ effect: 'Refunds {path.id}.' }, 'unknown-value'],
    [{ effect: 'Refunds {amount}.' }, 'unknown-value'],
    [{ outcome: { field: 'status', succeeded: ['done'], failed: ['done'] } }, 'bad-extension'],
    [{ paging: { style: 'page', parameter: 'page' } }, 'unknown-value'],
    [{ name: 'shop_call' }, 'duplicate-name'],
    [{ risk: 'read', requireVersion: true }, 'bad-extension'],
  ])('refuses %j', async (refund, code) => {
    expect(await errorsOf(shop({ refund }))).toMatchObject([{ code }]);
  });

  it('warns of a field that the contract does not describe', async () => {
    const { warnings } = await compiled(shop({ create: { secrets: { reply: ['reff'] } } }));
    expect(warnings).toMatchObject([{ code: 'unknown-field', advice: 'Did you mean "ref"?' }]);
  });
});

describe('declared facts', () => {
  it('lowers a risk only on request, and says so', async () => {
    const { tool } = await compiled(shop({ refund: { risk: 'write', repeatable: true, scopes: ['refunds'] } }));
    expect(tool(REFUND).safety).toMatchObject({
      risk: 'write',
      gate: 'confirm',
      repeatable: true,
      scopes: ['refunds'],
      reason: expect.stringContaining('inferred as destructive'),
    });
  });

  it('honours a key only where the operation says so', async () => {
    const root = { idempotency: { header: 'X-Key', retentionSeconds: 60 } };
    const { tool } = await compiled(shop({ root, create: { idempotencyHeader: 'X-Key' } }));
    expect(tool('POST /orders').safety.idempotency).toEqual({ header: 'X-Key', honoured: true, retentionSeconds: 60 });
    expect(tool(REFUND).safety.idempotency).toEqual({ header: 'X-Key', honoured: false });
    expect(tool('GET /orders').safety.idempotency).toBeUndefined();
  });

  it("adds query parameters, which yield to the contract's own", async () => {
    const get = { parameters: [inQuery('a')], 'x-mcp': { query: { a: { type: 'integer' }, b: { type: 'integer' } } } };
    const { tool } = await compiled(contractOf({ '/a': { get } }));
    expect(tool('GET /a').input.properties.query.properties).toEqual({ a: text, b: { type: 'integer' } });
  });

  it('writes the default effect in the language of the API', async () => {
    const { tool } = await compiled(shop({ root: { language: 'pt-BR' } }));
    expect(tool('PATCH /orders/{pk}').safety.effect).toContain('Pode não ser possível desfazer.');
  });
});
