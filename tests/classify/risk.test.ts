import { describe, expect, it } from 'vitest';
import { compiled, contractOf, json, record, replying, text } from '../support/contracts.js';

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
    'POST /search | | Search things',
    'POST /payment_methods',
    'POST /formas-de-pagamento',
    'POST /applePay/domains',
    'POST /payments/{id}/notes',
    'POST /charges/{id} | | Update a charge | description metadata',
    'POST /prices | | | amount currency',
    'PUT /threads/{id}/enclosure',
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
    'GET /deleteUser',
    'GET /auth.revoke',
    'GET /api.php?action=delete',
    'GET /orders/{id}/refund | refundOrder',
    'GET /x | | Refund an order',
  ])('destroys or moves money: %s', async (line) => {
    expect(await safetyOf(line)).toMatchObject({ risk: 'destructive', gate: 'approval' });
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
