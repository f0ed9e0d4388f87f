// A small API with one tool for each kind of write, on a loopback mock, behind the real host.
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { CredentialHolder } from '../../runtime/core/caller.js';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import type { Safety } from '../../runtime/core/declaration/safety.js';
import type { ToolDeclaration } from '../../runtime/core/declaration/tool.js';
import { stringifyJson } from '../../runtime/core/json.js';
import { createServer, type ServerOptions } from '../../runtime/server.js';
import type { Approver } from '../../runtime/writes/types.js';
import { type Json, MODERN_REVISION } from '../support/clients.js';
import { type MockApi, mockApi } from '../support/mock-api.js';

const anything = z.looseObject({}).optional();
const id = z.strictObject({ id: z.union([z.string(), z.number()]), name: z.string().optional() });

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
    input: z.strictObject({
      ...(path.includes('{id}') && { path: id }),
      query: anything,
      headers: anything,
      body: anything,
    }),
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
  tool('update_order', 'PUT /orders/{id}', { repeatable: true, repeatableDeclared: true }, { followUp: { readBack } }),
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
  tool('add_label', 'POST /orders/{id}/labels', {}),
  tool('remove_label', 'DELETE /orders/{id}/labels/{name}', {}),
  tool('remove_any_label', 'DELETE /labels/{id}', {}),
  tool('patch_order', 'PATCH /orders/{id}', { repeatable: true }, { followUp: { readBack } }),
  tool('create_payout', 'POST /payouts', { ...destructive, amount: { value: 'body.amount', currency: 'BRL' } }),
  tool(
    'cancel_order',
    'POST /orders/{id}/cancel',
    {
      ...destructive,
      effect: 'Cancels {amount} of {record.name}.',
      amount: { value: 'record.total', currency: 'BRL' },
    },
    {
      followUp: {
        readBack,
        outcome: { field: 'status', pending: ['cancelling'], succeeded: ['cancelled'], failed: ['kept'] },
      },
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

const SETTINGS = {
  name: 'shop',
  title: 'Shop',
  version: '1',
  language: 'en' as const,
  environments: {},
  authSchemes: { bearer: { type: 'bearer' as const } },
  security: [['bearer']],
};

const listed = ({ name, operationId, summary, safety, request, input }: ToolDeclaration) => {
  const { path, ...parts } = z.toJSONSchema(input).properties as Json;
  const inputSchema = { type: 'object', properties: { ...path?.properties, ...parts } };
  const shown = { description: summary, inputSchema, annotations: {}, group: 'shop' };
  return { name, operationId, summary, ...safety, method: request.method, path: request.path, ...shown };
};

export const approverWith = (token: string): Approver => ({
  name: 'the approver',
  caller: new CredentialHolder(SETTINGS, { token }),
});

export const APPROVER = approverWith('token-of-alice');

export interface ShopOptions extends ServerOptions {
  /** Shares the API of another shop, as a replica or a restarted process does. */
  api?: MockApi;
  /** The operator's. */
  token?: string;
  language?: 'en' | 'pt-BR';
  production?: boolean;
  change?(tool: ToolDeclaration): ToolDeclaration;
  extension?: object;
}

export interface CallOptions {
  /** Another account: a caller who brings this key. */
  key?: string;
  canElicit?: boolean;
  answer?: { state: string | undefined; action: 'accept' | 'decline' | 'unanswered' };
  signal?: AbortSignal;
  /** Collects the progress messages. */
  progress?: string[];
}

const ORIGIN = 'http://127.0.0.1:9';
const RESPONSES = {
  accept: { action: 'accept', content: { confirm: true } },
  decline: { action: 'decline' },
  unanswered: { action: 'cancel' },
};

/** A `tools/call` of 2026-07-28, made by hand so that a test can hold a form's state, replay it or forge it. */
function toolCall(name: string, args: object, { key, canElicit, answer, signal, progress }: CallOptions) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN_REVISION,
    'io.modelcontextprotocol/clientInfo': { name: 'shop', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': canElicit ? { elicitation: {} } : {},
    ...(progress && { progressToken: 1 }),
  };
  const answered = answer && { requestState: answer.state, inputResponses: { approval: RESPONSES[answer.action] } };
  const headers = {
    host: new URL(ORIGIN).host,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': MODERN_REVISION,
    'mcp-method': 'tools/call',
    'mcp-name': name,
    ...(key && { 'x-shop-token': key }),
  };
  const params = { name, arguments: args, _meta, ...answered };
  const body = stringifyJson({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  return new Request(`${ORIGIN}/mcp`, { method: 'POST', headers, body, signal });
}

export async function openShop(store: string, options: ShopOptions = {}) {
  const { language = 'en', production = false, token = 'token-of-alice', change = (same) => same, extension } = options;
  const api = options.api ?? (await mockApi(() => ({ body: { id: 7 } })));
  const tools = TOOLS.map(change);
  const settings = { ...SETTINGS, language, environments: { production: { baseUrl: api.url, production } } };
  const catalog = { api: settings, contractHash: '', guides: [], disabled: [], tools: tools.map(listed) };
  const compiled = {
    catalog,
    loadTool: async (name: string) => tools.find((candidate) => candidate.name === name),
    ...(extension && { loadExtension: async () => extension }),
  } as unknown as CompiledApi;
  const logged: string[] = [];
  const note = (fields: object, message: string) => void logged.push(JSON.stringify([message, fields]));
  const log = { info: note, warn: note, error: note };
  const env = { ...process.env, SHOP_TOKEN: token, BROWSER: 'none', ...options.env };
  const server = createServer(compiled, { publicUrl: ORIGIN, callers: 'operator', ...options, store, log, env });

  // The first request starts the server. The page has tests of its own, so these call the service behind it.
  await server.fetch(new Request(`${ORIGIN}/healthz`));
  const services = await server.services();
  const page = await services.writes();
  const { close } = server;
  onTestFinished(async () => {
    if (!options.api) await api.close();
    await close();
  });

  async function callRaw(name: string, args: object, call: CallOptions = {}): Promise<Json> {
    const text = await (await server.fetch(toolCall(name, args, call))).text();
    const messages = (text.match(/\{.*\}/g) ?? []).map((line) => JSON.parse(line));
    call.progress?.push(...messages.flatMap(({ params }) => params?.message ?? []));
    if (!messages.at(-1)?.result) throw new Error(`No result: ${text}`);
    return messages.at(-1).result;
  }

  async function call(name: string, args: object, callOptions?: CallOptions): Promise<Json> {
    const { content, inputRequests, requestState } = await callRaw(name, args, callOptions);
    return content
      ? JSON.parse(content[0].text)
      : { question: { ...inputRequests.approval.params, state: requestState } };
  }

  const asCall = (operation_id: string, { path, ...args }: Json) => ({ operation_id, path_params: path, ...args });
  return {
    api,
    logged,
    page,
    services,
    call,
    callRaw,
    close,
    writes: { close, ready: () => page.ready() },
    desk: {
      /** Approves the write as it stands, as a person does who has just opened its page. */
      approve: async (id: string, approver = APPROVER) =>
        (await page.approve(id, approver, (await page.view(id, approver))?.seen ?? ''))?.view,
      reject: async (id: string, approver = APPROVER) => (await page.reject(id, approver))?.view,
      settle: async (id: string, state: 'succeeded' | 'failed', approver = APPROVER) =>
        (await page.settle(id, state, approver))?.view,
      view: (id: string, approver = APPROVER) => page.view(id, approver),
      list: (approver = APPROVER) => page.list(approver),
    },
    /** The writes that reached the API. */
    sent: () => api.requests.filter(({ method }) => method !== 'GET'),
    /** `mcp_plan` */
    plan: (args: object, callOptions?: CallOptions) => call('mcp_plan', args, callOptions),
    preview: (name: string, args: object) => call('mcp_preview', { tool: 'shop_call', arguments: asCall(name, args) }),
    write: (name: string, args: object, controls?: object, callOptions?: CallOptions) =>
      call('shop_call', { ...asCall(name, args), confirm: true, ...controls }, callOptions),
    operation: (query: object, callOptions?: CallOptions) => call('mcp_operation', query, callOptions),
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
