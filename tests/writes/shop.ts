// A small API with one tool for each kind of write, on a loopback mock, behind the real upstream client.
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { createUpstream } from '../../runtime/api/index.js';
import type { Caller } from '../../runtime/core/caller.js';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import type { Safety } from '../../runtime/core/declaration/safety.js';
import type { ToolDeclaration } from '../../runtime/core/declaration/tool.js';
import { Refusal } from '../../runtime/core/result.js';
import { createWrites } from '../../runtime/writes/index.js';
import type { CallContext, Controls } from '../../runtime/writes/port.js';
import type { Json } from '../support/clients.js';
import { type MockApi, mockApi } from '../support/mock-api.js';

const anything = z.looseObject({}).optional();
const id = z.strictObject({ id: z.union([z.string(), z.number()]) });

function tool(name: string, route: string, safety: Partial<Safety>, rest: Partial<ToolDeclaration> = {}) {
  const [method = '', path = ''] = route.split(' ');
  const read = method === 'GET';
  return {
    name,
    operationId: name,
    summary: name,
    safety: {
      risk: read ? 'read' : 'write',
      gate: read ? 'none' : 'confirm',
      reason: '',
      repeatable: read,
      scopes: [],
      ...safety,
    },
    input: z.strictObject({ ...(path.includes('{id}') && { path: id }), query: anything, body: anything }),
    request: { method, path, ...(!read && { body: { mediaType: 'application/json', format: 'json' } }) },
    ...rest,
  } as ToolDeclaration;
}

const readBack = { tool: 'get_order', path: { id: 'path.id' }, volatile: ['seen_at'] };
const destructive = { risk: 'destructive', gate: 'approval' } as const;

const TOOLS = [
  tool('get_order', 'GET /orders/{id}', { secrets: { reply: ['pin'] } }),
  tool('list_orders', 'GET /orders', {}),
  tool('create_order', 'POST /orders', {
    effect: 'Creates an order for {body.customer}, on card {body.card}.',
    secrets: { request: ['body.card'] },
    idempotency: { header: 'Idempotency-Key', honoured: false },
  }),
  tool('update_order', 'PUT /orders/{id}', { repeatable: true }, { followUp: { readBack } }),
  tool('publish_order', 'POST /orders/{id}/publish', { requireVersion: true }, { followUp: { readBack } }),
  tool(
    'upload',
    'POST /uploads',
    {},
    {
      input: z.strictObject({ body: z.unknown() }),
      request: { method: 'POST', path: '/uploads', body: { mediaType: '*/*', format: 'json', orFile: true } },
    },
  ),
  tool('add_note', 'POST /notes', { gate: 'none' }),
  tool('delete_order', 'DELETE /orders/{id}', { ...destructive, repeatable: true }, { followUp: { readBack } }),
  tool(
    'refund_order',
    'POST /orders/{id}/refund',
    { ...destructive, effect: 'Refunds order {path.id}.', secrets: { request: ['body.card'] } },
    { followUp: { readBack } },
  ),
  tool('create_charge', 'POST /charges', {
    idempotency: { header: 'Idempotency-Key', honoured: true, retentionSeconds: 3600 },
  }),
  tool(
    'create_slip',
    'POST /slips',
    {},
    {
      followUp: {
        outcome: {
          field: 'status',
          pending: ['generating'],
          succeeded: ['opened'],
          failed: ['declined'],
          reason: 'reason',
          poll: { tool: 'get_order', path: { id: 'reply.id' } },
        },
        reconcile: { tool: 'list_orders', query: { ref: 'body.ref' }, externalId: 'body.ref', field: 'ref' },
      },
    },
  ),
];

export const callerNamed = (name: string, more: Partial<Caller> = {}): Caller => ({
  id: name,
  label: name,
  credential: { token: `token-of-${name}` },
  prove: async () => {},
  ...more,
});

export const ALICE = callerNamed('alice');
export const APPROVER = { name: 'the approver', caller: ALICE };

export interface ShopOptions {
  /** Shares the API of another shop, as a replica or a restarted process does. */
  api?: MockApi;
  baseUrl?: string;
  /** The address that the journal is told of, while requests still go to the mock. */
  knownAs?: string;
  approvals?: 'server' | 'client';
  language?: 'en' | 'pt-BR';
  production?: boolean;
  change?(tool: ToolDeclaration): ToolDeclaration;
}

const asResult = (error: unknown): Json => {
  if (error instanceof Refusal) return error.result;
  throw error;
};

export async function openShop(store: string, options: ShopOptions = {}) {
  const { approvals = 'server', language = 'en', production = false, change = (same) => same } = options;
  const api = options.api ?? (await mockApi(() => ({ body: { id: 7 } })));
  const tools = TOOLS.map(change);
  const toolNamed = (name: string) => tools.find((candidate) => candidate.name === name) as ToolDeclaration;
  const settings = {
    name: 'shop',
    title: 'Shop',
    version: '1',
    language,
    environments: { production: { baseUrl: api.url, production } },
    authSchemes: { bearer: { type: 'bearer' as const } },
    security: [['bearer']],
  };
  const logged: string[] = [];
  const note = (fields: object, message: string) => void logged.push(JSON.stringify([message, fields]));
  const log = { info: note, warn: note, error: note };
  const target = {
    environment: 'production',
    production,
    baseUrl: options.knownAs ?? options.baseUrl ?? api.url,
    overridden: true,
  };
  const upstream = createUpstream({ api: settings, target, log, backoffMs: 1 });
  if (options.knownAs) {
    const mock = createUpstream({ api: settings, target: { ...target, baseUrl: api.url }, log });
    upstream.send = ({ tool, args }, sending) => mock.send(mock.prepare(tool, args), sending);
    onTestFinished(mock.close);
  }
  const compiled = { catalog: { api: settings, tools }, loadTool: async (name: string) => toolNamed(name) };
  const announced: string[] = [];
  const links = {
    urlFor: async (operationId: string) => `http://127.0.0.1/approvals/${operationId}`,
    announce: (operationId: string) => void announced.push(operationId),
  };
  const writes = createWrites({ compiled: compiled as unknown as CompiledApi, upstream, store, approvals, links, log });
  onTestFinished(async () => {
    if (!options.api) await api.close();
    await writes.close();
    await upstream.close();
  });

  const contextOf = (context?: Partial<CallContext>) => ({ caller: ALICE, canElicit: false, ...context });
  return {
    api,
    writes,
    desk: writes.desk,
    announced,
    logged,
    /** The writes that reached the API. */
    sent: () => api.requests.filter(({ method }) => method !== 'GET'),
    preview: (name: string, args: object): Promise<Json> =>
      writes.preview(upstream.prepare(toolNamed(name), args), contextOf()).catch(asResult),
    write: (name: string, args: object, controls?: Partial<Controls>, context?: Partial<CallContext>): Promise<Json> =>
      writes
        .submit(upstream.prepare(toolNamed(name), args), { confirmed: true, ...controls }, contextOf(context))
        .catch(asResult),
    operation: (query: object, context?: Partial<CallContext>): Promise<Json> =>
      writes.operation(query, contextOf(context)).catch(asResult),
  };
}

/** Makes the API keep its next request waiting until `answer` is called. */
export function holdNext(api: MockApi) {
  const usual = api.reply;
  let answer: (reply: Json) => void = () => {};
  const arrived = new Promise<void>((resolve) => {
    api.reply = () => {
      api.reply = usual;
      resolve();
      return new Promise((respond) => {
        answer = respond;
      });
    };
  });
  return { arrived, answer: (reply: Json = {}) => answer(reply) };
}

export const ORDER = { body: { customer: 'c1', card: '4111111111111111' } };
export const REFUND = { path: { id: 7 }, body: { amount: 10 } };
