import { trace } from '@opentelemetry/api';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { createLog } from '../../runtime/core/log.js';
import { mockApi } from '../support/mock-api.js';
import { mounted } from '../tools/in-process.js';
import { generateShop } from '../tools/shop.js';
import { send, toolCall } from './raw.js';

const api = await mockApi();
const lines: object[] = [];
const log = { ...createLog('silent'), info: (fields: object) => lines.push(fields) };
const server = mounted(loadFolder(await generateShop()), { baseUrl: api.url, publicUrl: undefined, log });
const { url } = await server.listen(0);
afterAll(() => Promise.all([server.close(), api.close()]));
beforeEach(() => {
  api.requests = [];
});

const TRACE_ID = '0af7651916cd43dd8448eb211c80319c';
const traceparent = `00-${TRACE_ID}-b7ad6b7169203331-01`;
const SCRIPT = toolCall('modern', 'api_script', { code: "return api.get_order({ id: 'private-id' })" });

it('names the operation and the caller of a read, behind the generic tool and inside a script', async () => {
  await send(url, toolCall('legacy', 'api_call', { operation_id: 'listOrders' }));
  await send(url, toolCall('legacy', 'api_call', { operation_id: 'private-name' }));
  await send(url, SCRIPT);
  const caller = expect.stringMatching(/^key /);
  expect(lines).toContainEqual(
    expect.objectContaining({ tool: 'api_call', operation: 'listOrders', outcome: 'ok', caller }),
  );
  expect(lines).toContainEqual(expect.objectContaining({ operation: 'getOrder', outcome: 'ok', caller }));
  const { text } = await send(new URL('/metrics', url).href);
  for (const id of ['listOrders', 'getOrder'])
    expect(text).toContain(`opuntia_operation_calls_total{operation="${id}",outcome="ok"} 1`);
  expect(text + JSON.stringify(lines)).not.toContain('private-');
});

it('passes on a trace from the header or from _meta, and none that is malformed', async () => {
  const write = toolCall('modern', 'create_order', { body: { item: 'tea' }, confirm: true });
  Object.assign(write.body.params._meta, { traceparent, tracestate: 'a=b' });
  await send(url, write);
  await send(url, SCRIPT, { traceparent });
  await send(url, toolCall('legacy', 'list_orders'), { traceparent: `00-${'0'.repeat(32)}-b7ad6b7169203331-01` });
  await send(url, toolCall('legacy', 'list_orders'));
  expect(api.requests.map(({ headers }) => [headers.traceparent, headers.tracestate])).toEqual([
    [traceparent, 'a=b'],
    [traceparent, undefined],
    [undefined, undefined],
    [undefined, undefined],
  ]);
});

it("gives a tracer the call's span, and the request's inside it", async () => {
  const ended: object[] = [];
  let spans = 0;
  const startSpan = (name, { attributes }, context) => {
    const parent = trace.getSpanContext(context);
    const span = trace.wrapSpanContext({ ...parent, spanId: String(++spans).padStart(16, '0') });
    return Object.assign(span, { end: () => ended.push({ name, attributes, parent: parent.spanId }) });
  };
  trace.setGlobalTracerProvider({ getTracer: () => ({ startSpan }) });
  await send(url, toolCall('legacy', 'api_read', { operation_id: 'getOrder', path_params: { id: 'private-id' } }), {
    traceparent,
  });
  expect(ended).toMatchObject([
    { name: 'GET /orders/{id}', parent: '0000000000000001' },
    { name: 'tools/call api_read', parent: 'b7ad6b7169203331', attributes: { 'opuntia.operation': 'getOrder' } },
  ]);
  expect(api.requests[0].headers.traceparent).toBe(`00-${TRACE_ID}-0000000000000002-01`);
  expect(JSON.stringify(ended)).not.toContain('private-');
});
