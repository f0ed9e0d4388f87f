import { describe, expect, it } from 'vitest';
import { compiled, contractOf, inQuery, json, record, replying, text, toolOf } from '../support/contracts.js';

/** `METHOD /path | id | summary | body fields`, judged in an API that also has refunds and settings. */
async function safetyOf(line: string) {
  const [route = '', operationId, summary, fields] = line.split('|').map((part) => part.trim());
  const [method = '', path = ''] = route.split(' ');
  const requestBody = fields && json(record(Object.fromEntries(fields.split(' ').map((field) => [field, text]))));
  const paths: Record<string, object> = {
    '/v9/refunds': { post: {} },
    '/settings': { get: replying(record({ a: text })) },
  };
  paths[path] = {
    ...paths[path],
    [method.toLowerCase()]: { operationId, summary, requestBody: requestBody || undefined },
  };
  return (await compiled(contractOf(paths))).tool(route).safety;
}

describe('inferred risk', () => {
  it.each([
    'GET /orders/{id}/refund',
    'GET /orders/{id}/cancel | | Get the cancellation fee',
    'GET /charges',
    'GET /orders/cancelled',
    'GET /cancelamentos',
    'GET /deleteditems',
    'GET /sql | | Execute a query',
    'GET /transfer/{id} | | Transfer details',
    'GET /delete_requests',
    'GET /stages/user_delete | stages_user_delete_list',
    'GET /issues/open | | Open issues',
    'GET /cobrancas | | Listar cobranças',
    'HEAD /files/delete',
  ])('reads: %s', async (line) => {
    expect(await safetyOf(line)).toMatchObject({ risk: 'read', gate: 'none' });
  });

  it.each([
    'POST /customers',
    'POST /orders | createOrder | Create an order | item quantity',
    'PATCH /orders/{id} | updateOrder | | status',
    'POST /orders/preview | | | symbol quantity',
    'POST /watchlists | | | symbol',
    'POST /batches | | Create a batch',
    'POST /search | | Search things',
    'POST /payment_methods',
    'POST /formas-de-pagamento',
    'POST /applePay/domains',
    'POST /payments/{id}/notes',
    'POST /charges/{id} | | Update a charge | description metadata',
    'POST /prices | | | amount currency',
    'PUT /threads/{id}/enclosure',
    'POST /landing-pages | | Add a landing page',
    'POST /projects/{id}/merge_requests | | Create a merge request',
    'POST /ips/{id} | | Change reverse DNS',
    'POST /event_subscriptions',
    'PATCH /links/{id} | | Update the status of a payment link | status',
    'POST /files/{id}/restore',
    'POST /oauth/exchange | | | code',
    'GET /appendText',
    'GET /files.share | | Share a file',
    'GET /messages/send',
    'GET /views.open | views_open | Open a view',
  ])('writes: %s', async (line) => {
    expect(await safetyOf(line)).toMatchObject({ risk: 'write', gate: 'confirm' });
  });

  it.each([
    'DELETE /things/{id}',
    'POST /things/{id}:cancel',
    'POST /things/bulkDelete',
    'POST /rpc | purgeThings',
    'POST /members | | Add or remove members',
    'POST /charges',
    'POST /orders/{id}/capture',
    'POST /orders | | | payment_source',
    'POST /orders | | | symbol quantity',
    'PATCH /orders/{id} | | Replace an order | limit_price',
    'PUT /admin/secret | RegenSecret',
    'POST /domestic-standing-orders',
    'POST /mandates',
    'PUT /batches/{id} | | Submit a batch',
    'POST /batches/{id}/confirm',
    'POST /quotes/{id}/accept',
    'POST /wallet/top-up',
    'POST /subscriptions',
    'POST /send | | | amount to',
    'PATCH /transfers/{id} | | | amount',
    'PUT /boletos/{id}/protestar',
    'POST /saques',
    'POST /v1/x | | Estorna uma venda',
    'POST /cobranças/{id}/devolução',
    'GET /files/{id}/delete',
    'PUT /merge_requests/{id}/merge',
    'POST /snapshots/{id}/restore',
    'POST /accounts/{id}/fundingRequest',
    'POST /invoices/{id}/publish',
    'POST /invoices/{id}/write-off',
    'POST /wallet/swap | | | amount',
    'POST /pedidos/{id}/paga',
    'GET /queue#Action=DeleteMessageBatch',
    'POST /commands/cancelreservation',
    'PUT /devices/tags | | Add, delete, or update tags',
    'PATCH /people/{id} | | Add/Modify/Delete a person',
    'GET /anonymous/{id} | | Remove all personal data',
    'GET /deleteUser',
    'GET /auth.revoke',
    'GET /api.php?action=delete',
    'GET /orders/{id}/refund | refundOrder',
    'GET /x | | Refund an order',
  ])('destroys or moves money: %s', async (line) => {
    expect(await safetyOf(line)).toMatchObject({ risk: 'destructive', gate: 'approval' });
  });

  it.each([
    ['/marketdata/{id}', 'destructive'],
    ['/accounts/{id}/trades', 'destructive'],
    ['/products', 'write'],
  ])('judges a bare order beside %s', async (other, risk) => {
    const { tool } = await compiled(contractOf({ [other]: { get: {} }, '/orders': { post: {} } }));
    expect(tool('POST /orders').safety.risk).toBe(risk);
  });

  const required = (name: string, schema?: object) => ({ ...inQuery(name, schema), required: true });
  const action = { enum: ['show', 'delete'] };

  it.each([
    ['GET /transfer', { parameters: [required('amount')] }, 'destructive'],
    ['GET /transfers', { parameters: [required('amount')] }, 'read'],
    ['GET /convert', { parameters: [required('amount'), required('to')] }, 'read'],
    ['POST /rpc', { parameters: [required('amount'), required('to')] }, 'destructive'],
    ['GET /api.php', { parameters: [required('action', action)] }, 'destructive'],
    ['POST /events', { requestBody: json(record({ action: { enum: ['user_deleted', 'key_rotate'] } })) }, 'write'],
    ['PATCH /links/{id}', { requestBody: json(record({ status: { enum: ['expired'] } })) }, 'destructive'],
    ['PATCH /issues/{id}', { requestBody: json(record({ state: { enum: ['open', 'closed'] } })) }, 'write'],
    ['GET /audit', { parameters: [inQuery('action', action)] }, 'read'],
    ['POST /jobs', { requestBody: json(record({ action })) }, 'destructive'],
    ['POST /jobs', { requestBody: json(record({ action: { const: 'refund' } })) }, 'destructive'],
  ])('judges %s by what it takes: %j', async (route, operation, risk) => {
    expect((await toolOf(route, operation)).safety.risk).toBe(risk);
  });
});

describe('repeatable', () => {
  it.each([
    'PUT /things/{id}',
    'PATCH /things/{id}/',
    'DELETE /things/{id}',
    'POST /things/{id}',
    'PUT /settings',
    'PUT /payments/{id} | | | amount',
    'POST /charges/{id} | | Update a charge | description',
  ])('is %s', async (line) => {
    expect((await safetyOf(line)).repeatable).toBe(true);
  });

  it.each([
    'POST /things',
    'PUT /things/{id}/pay',
    'PUT /things/{id}/{action}',
    'PUT /pay/{invoice}',
    'PUT /slips/{id}/protest/{kind}',
    'DELETE /queue/oldest',
    'POST /charges/{customer}',
    'POST /transfers/{account} | | Update the balance | amount',
    'POST /accounts/{id} | | | amount',
    'POST /orders/{id} | refundOrder',
    'POST /comments/{post} | addComment',
    'GET /things/delete/{id}',
  ])('is not %s', async (line) => {
    expect((await safetyOf(line)).repeatable).toBe(false);
  });
});
