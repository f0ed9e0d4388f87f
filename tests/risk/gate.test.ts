import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { CallArguments } from '../../runtime/core/declaration/tool.js';
import { gateOf, isReadCall } from '../../runtime/risk/gate.js';
import { inQuery, json, record, text, toolOf } from '../support/contracts.js';

const flag = { type: 'boolean' };
const taking = (fields: object, rest?: object) => ({ requestBody: json(record(fields)), ...rest });

describe('grave values', async () => {
  const board = await toolOf(
    'PATCH /boards/{id}',
    taking({ title: text, status: text, private: flag, admin: flag, roles: { type: 'array' }, password: text }),
  );

  it.each<[CallArguments, string]>([
    [{ body: { status: 'deleted' } }, 'body.status'],
    [{ body: { status: ' CANCELED ' } }, 'body.status'],
    [{ body: { Status: ['open', 'Deleted'] } }, 'body.status'],
    [{ body: { status: 'open,deleted' } }, 'body.status'],
    [{ query: { status: 'deleted' } }, 'body.status'],
    [{ body: '{"status":"deleted"}' }, 'body.status'],
    [{ body: 'title=a&status=deleted' }, 'body.status'],
    [{ body: [{ op: 'replace', path: '/status', value: 'deleted' }] }, 'body.status'],
    [{ body: { private: 'No' } }, 'body.private'],
    [{ body: { private: 0 } }, 'body.private'],
    [{ body: { isAdmin: '1' } }, 'body.admin'],
    [{ body: { 'board[admin]': true } }, 'body.admin'],
    [{ body: { roles: [] } }, 'body.roles'],
    [{ body: { roles: [{ id: 1 }] } }, 'body.roles'],
    [{ body: { password: 'new' } }, 'body.password'],
    [{ body: { _method: 'delete' } }, 'body._method'],
    [{ query: { _METHOD: 'DELETE' } }, 'query._METHOD'],
    [{ headers: { 'X-HTTP-Method-Override': 'DELETE' } }, 'headers.X-HTTP-Method-Override'],
    [{ body: { calls: [{ method: 'DELETE', path: '/boards/1' }] } }, 'body.calls'],
  ])('asks for %j', (args, reason) => {
    expect(gateOf(board, args)).toEqual({ gate: 'approval', reason });
  });

  it.each<CallArguments>([
    {},
    { body: { title: 'deleted', status: 'open', private: true, admin: false } },
    { body: { status: null, admin: null } },
    { body: { password: '********' } },
    { body: { _method: 'patch', method: 'DELETE' } },
  ])('does not ask for %j', (args) => {
    expect(gateOf(board, args)).toEqual({ gate: 'confirm' });
  });

  it('applies declared rules to numbers, parameters and values outside a list', async () => {
    const approveWhen = [
      { value: 'body.level', in: [40] },
      { value: 'query.mode', notIn: ['draft'] },
      { value: 'path.0', in: ['main'] },
    ];
    const tool = await toolOf(
      'PUT /pages/{id}',
      taking({ level: text }, { parameters: [inQuery('mode')], 'x-mcp': { approveWhen } }),
    );
    const calls = [
      [{ body: { level: '40.0' } }, { query: { mode: 'live' } }, { path: { id: 'Main' } }],
      [{ body: { level: 4 } }, { query: { mode: 'DRAFT' } }, { path: { id: 'other' } }],
    ];
    expect(calls.map((group) => group.map((args) => gateOf(tool, args).gate))).toEqual([
      ['approval', 'approval', 'approval'],
      ['confirm', 'confirm', 'confirm'],
    ]);
  });

  it('asks for a grave value whatever else the body holds', () => {
    fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.mixedCase(fc.constant('deleted')), (rest, status) => {
        expect(gateOf(board, { body: { ...rest, status } }).gate).toBe('approval');
      }),
      { seed: 1 },
    );
  });
});

describe('a call inside a call', async () => {
  const graphql = await toolOf('POST /graphql', taking({ query: text }));
  const rpc = await toolOf('POST /api', taking({ jsonrpc: text, method: text }));
  const batch = await toolOf(
    'POST /batch',
    taking({ requests: { type: 'array', items: record({ method: text, url: text }) } }),
  );
  const search = await toolOf('POST /search', taking({ query: text }));

  it.each([
    ['{ orders { id } }', 'none'],
    ['query Q($a: ID) { order(id: $a) { permutations } }', 'none'],
    ['mutation { addComment(input: { body: "}) deleteUser(" }) { id } }', 'confirm'],
    ['mutation { deleteCustomer(id: 7) { id } }', 'approval'],
    ['mutation { addComment: deleteCustomer(id: 7) { id } }', 'approval'],
    ['mutation { addComment(a: "x") { id } # (\n deleteCustomer(id: 7) }', 'approval'],
    ['mutation { addComment(a: """ \\""" ( """) deleteCustomer }', 'approval'],
    ['mutation { ...F } fragment F on Mutation { addComment }', 'approval'],
    ['query A { a } mutation B { refund }', 'approval'],
    ['', 'approval'],
  ])('judges the GraphQL document %j', (query, gate) => {
    expect(gateOf(graphql, { body: { query } }).gate).toBe(gate);
    expect(isReadCall(graphql, { body: { query } })).toBe(gate === 'none');
  });

  it.each<CallArguments>([
    {},
    { body: [{ query: '{ a }' }, { query: 'mutation { b }' }] },
    { body: { query: '{ a }', extensions: { persistedQuery: { sha256Hash: 'ab' } } } },
    { body: { query: '{ a }' }, query: { query: 'mutation { b }' } },
    { body: 'mutation { b }' },
  ])('asks for GraphQL as %j', (args) => {
    expect(gateOf(graphql, args).gate).toBe('approval');
  });

  it.each([
    [{ method: 'user.get' }, 'confirm'],
    [{ method: 'eth_getBalance' }, 'confirm'],
    [{ method: 'refundPayment' }, 'approval'],
    [{ method: 'getAndDelete' }, 'approval'],
    [{ method: 'list.delete' }, 'approval'],
    [[{ method: 'user.get' }, { method: 'user.delete' }], 'approval'],
    [{}, 'approval'],
  ])('judges the procedure call %j', (body, gate) => {
    expect(gateOf(rpc, { body }).gate).toBe(gate);
  });

  it.each([
    [[{ method: 'get', url: '/a' }], 'confirm'],
    [
      [
        { method: 'GET', url: '/a' },
        { method: 'DELETE', url: '/a' },
      ],
      'approval',
    ],
    [[{ method: 'GET', url: '/a?_method=DELETE' }], 'approval'],
    [[{ method: 'GET', url: '/a', headers: { 'X-HTTP-Method-Override': 'DELETE' } }], 'approval'],
    [[{ url: '/a' }], 'approval'],
  ])('judges the batch %j', (requests, gate) => {
    expect(gateOf(batch, { body: { requests } }).gate).toBe(gate);
  });

  it.each([
    ['how to delete from a list', true],
    ['mutation testing', true],
    ['select 1; DROP TABLE users', false],
    ['mutation { refund }', false],
    ['# note\n  mutation M { refund }', false],
  ])('lets a read search for %j: %s', (query, isRead) => {
    expect(isReadCall(search, { body: { query } })).toBe(isRead);
  });

  it('leaves the gate alone where an overlay states that every call is destructive', async () => {
    const tool = await toolOf('POST /graphql', taking({ query: text }, { 'x-mcp': { risk: 'destructive' } }));
    expect(gateOf(tool, { body: { query: '{ a }' } }).gate).toBe('approval');
  });
});

describe('grave values in other shapes', async () => {
  const among = (...values: string[]) => ({ type: 'string', enum: values });
  const board = await toolOf(
    'PATCH /boards/{id}',
    taking({
      stage: among('open', 'CANCELLED'),
      userType: among('member', 'admin'),
      status: { type: 'string', description: 'One of open or voided.' },
      deleted_at: text,
      sharing: record({ public: flag, enabled: flag }),
      cards: { type: 'array', items: record({ state: among('open', 'deleted') }) },
    }),
  );
  const step = record({ op: text, path: text, value: {} });
  const patch = await toolOf('PATCH /boards/{id}', {
    requestBody: { content: { 'application/json-patch+json': { schema: { type: 'array', items: step } } } },
  });
  const [entry, log] = [await toolOf('GET /api.php', {}), await toolOf('GET /audit/', {})];

  it.each<[CallArguments, string, typeof board]>([
    [{ body: { stage: 'cancelled' } }, 'approval', board],
    [{ body: { userType: 'admin' } }, 'approval', board],
    [{ body: { status: 'voided' } }, 'approval', board],
    [{ body: { deleted_at: '2020-01-01' } }, 'approval', board],
    [{ body: { sharing: { public: true } } }, 'approval', board],
    [{ body: { cards: [{ state: 'open' }, { state: 'deleted' }] } }, 'approval', board],
    [{ body: { stage: 'open', deleted_at: null, sharing: { enabled: false } } }, 'confirm', board],
    [{ body: [{ op: 'add', path: '/roles/-', value: 'admin' }] }, 'approval', patch],
    [{ body: [{ op: 'replace', path: '/visibility', value: 'public' }] }, 'approval', patch],
    [{ body: [{ op: 'replace', path: '/title', value: 'Plans' }] }, 'confirm', patch],
    [{ query: { action: 'DeleteUser' } }, 'approval', entry],
    [{ query: { method: 'users.delete' } }, 'approval', entry],
    [{ query: { action: 'getSettings' } }, 'none', entry],
    [{ query: { action: 'delete', delete: false } }, 'none', log],
    [{ query: { delete: true } }, 'approval', log],
  ])('gates %j with %s', (args, gate, tool) => {
    expect(gateOf(tool, args).gate).toBe(gate);
  });
});
