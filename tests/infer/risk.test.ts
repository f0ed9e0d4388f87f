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
    'GET /folders/{id}/archive | | Create ZIP archive',
    'GET /similar | | Send a name to receive companies like it',
  ])('reads: %s', async (line) => {
    expect(await safetyOf(line)).toMatchObject({ risk: 'read', gate: 'none' });
  });

  it.each([
    'POST /search | | Search things',
    'POST /things/query',
    'POST /things | getThingsInBatch | Batch fetch things',
    'POST /things:batchGet',
    'POST /orders/preview | | | symbol quantity',
    'POST /rates | | Calculate shipping rates | amount to',
    'POST /x | | [beta] Things - This endpoint returns the details of a thing',
    'POST /cobrancas/consultar',
    'POST /things/filters | | Paginated listing of things | offset limit',
  ])('reads by POST: %s', async (line) => {
    expect(await safetyOf(line)).toMatchObject({ risk: 'read', gate: 'none' });
  });

  it.each([
    'POST /things/find | | Find or create a thing',
    'POST /notifications/read',
    'POST /portal-access | | Get portal access',
    'POST /people/{id}/loginlink | | Returns a login link',
    'POST /phones/validate | | Validate a phone | otp',
    'POST /task-lists/printouts | | Printout service | op',
    'GET /transfer | | Transfer funds',
    'GET /phone | | Send an SMS to get a code',
    'GET /saveRevision | | Save revision',
    'POST /token | | Get an access token',
    'POST /query | | Query the database | sql',
    'POST /payments/{id}/returns | | Return payment',
    'POST /listings | | List a product',
    'POST /domains/{id}/validate | | Validate a domain',
    'POST /images/classify | | Classify an image and save the result',
    'POST /leads/{id}/convert | | Convert a lead',
    'POST /jobs/next | | Get the next job and lock it',
  ])('is no read: %s', async (line) => {
    expect((await safetyOf(line)).risk).not.toBe('read');
  });

  it.each([
    'POST /labels | | Purchase a label',
    "PUT /teams/{id}/people/{person} | | Update a member's role | value",
    'POST /plans/{id}/subscribe',
    'PUT /employees/{id}/salary | | Update a salary | amount',
    'PUT /bookings/{id} | | Change a booking | rooms',
    'POST /shops/{id}/offline | | Set a shop offline',
    'POST /users/{id}/lifecycle/activate | | Activate user',
    'POST /clusters/{id}/nodes | | Create a node',
    'POST /things/{id}/requests | | Request a shutdown',
    'POST /tags/{id}/remove | | Remove a tag',
    'PUT /roles/{id} | | Update a role | name',
  ])('asks, although its verb is mild elsewhere: %s', async (line) => {
    expect((await safetyOf(line)).risk).toBe('destructive');
  });

  it.each([{ 'x-openai-isConsequential': true }, { 'x-speakeasy-mcp': { destructiveHint: true } }])(
    "follows another tool's mark %j",
    async (mark) => {
      expect((await toolOf('POST /notes', mark)).safety.risk).toBe('destructive');
    },
  );

  it.each([
    'POST /customers',
    'POST /auth/register | | Register an account',
    'POST /folders/{id}/nodes | | Create a node',
    'POST /lists/{id}/members | | Add a member',
    'POST /feeds/{id}/enable | | Enable a feed',
    'POST /things/tags/remove | | Remove a tag from a thing',
    'PUT /ssh_keys/{id} | | Update an SSH key | name',
    'PATCH /orders/{id} | updateOrder | | note',
    'POST /watchlists | | | symbol',
    'POST /batches | | Create a batch',
    'POST /payment_methods',
    'POST /payments/{id}/notes',
    'POST /users/{id}/avatar',
    'PUT /users/{id}/follow | | Follow a user',
    'PATCH /users/{id} | | Update a user | name bio',
    'PUT /servers/{id} | | Update a server | name labels',
    'POST /charges/{id} | | Update a charge | description metadata',
    'POST /prices | | | amount currency',
    'POST /landing-pages | | Add a landing page',
    'POST /projects/{id}/merge_requests | | Create a merge request',
    'POST /issues/{id}/close | | Close an issue',
    'POST /event_subscriptions',
    'POST /contacts/import | | Import contacts',
    'POST /files/{id}/restore',
    'POST /scans | | Run a scan',
    'POST /oauth/token | | Get a token | grant_type',
    'POST /accounts | | Create an account | name',
    'PUT /repos/{id}/subscription | | Watch a repository',
    'POST /messages | | Send a message | to text',
    'POST /login | | Log in | username password',
    'GET /appendText',
    'GET /messages/send',
    'GET /sms | | Send SMS',
    'GET /views.open | views_open | Open a view',
  ])('writes: %s', async (line) => {
    expect(await safetyOf(line)).toMatchObject({ risk: 'write', gate: 'confirm' });
  });

  it.each([
    'POST /widgets/frobnicate',
    'POST /widgets/{id}/frobnicate | widgets_frobnicate_create',
    'POST /widgets | | Frobnicate the widgets',
    'PATCH /widgets/{id}/activate',
    'POST /machines/{id}/things/move',
  ])('asks for what it does not know to be mild: %s', async (line) => {
    expect(await safetyOf(line)).toMatchObject({ gate: 'approval', reason: 'The action is not known to be mild.' });
  });

  it.each([
    ['POST /sys/seal | | Seal the store', 'stop a service'],
    ['PUT /agents/{id}/power-off', 'stop a service'],
    ['POST /servers | | Create a server', 'running service'],
    ['POST /boxes | | Create a box | region plan', 'cost money'],
    ['POST /tokens | | Create a token', 'access'],
    ['POST /appkey', 'access'],
    ['PUT /repos/{id}/collaborators/{user}', 'access'],
    ['POST /users | | Create a user', 'access'],
    ['PUT /groups/{id}/members | | Set the members | ids', 'access'],
    ['PATCH /users/{id}/status | | Update the status | value', 'status'],
    ['POST /dns/{domain}/records | | Create a record', 'access'],
    ['POST /webhooks | | Create a webhook', 'another address'],
    ['POST /auth/{path} | | Enables a new auth method', 'access'],
    ['PUT /repos/{id}/teams/{team} | | Add a team to a repository', 'access'],
    ['POST /repos/{id}/push_mirrors', 'another address'],
    ['POST /actions/variables/{name} | | Create a variable', 'running service'],
    ['POST /backups/{id}/restore', 'overwrite'],
    ['POST /users/{id}/login | | Log in as a user', 'not known'],
    ['POST /invoices/{id}/send', 'money'],
    ['POST /subscription_items | | Add an item | price quantity', 'money'],
    ['POST /tools/run', 'run code'],
    ['POST /script_tags', 'run code'],
    ['POST /campaigns | | Create a campaign', 'many people'],
    ['POST /sms/sendbatch', 'many people'],
    ['POST /orders | | Create an order', 'money'],
    ['PUT /payees/{id} | | Update a payee | name', 'paid to'],
    ['GET /payout | makePayout | Make a payout', 'GET'],
  ])('asks for %s, and says why', async (line, why) => {
    expect(await safetyOf(line)).toMatchObject({ gate: 'approval', reason: expect.stringContaining(why) });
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
    ['PUT /notes/{id}', { description: 'Saves it.' }, 'write'],
    ['PUT /books/{id}', { description: 'Saves it. This cannot be undone.' }, 'destructive'],
    ['POST /robots', replying(record({ client_secret: text })), 'destructive'],
    ['POST /jobs', { requestBody: json(record({ action: { const: 'refund' } })) }, 'destructive'],
  ])('judges %s by what it takes: %j', async (route, operation, risk) => {
    expect((await toolOf(route, operation)).safety.risk).toBe(risk);
  });
});

describe('inferred grave values', () => {
  const flag = { type: 'boolean' };
  const rulesOf = async (route: string, fields: object, extension?: object) =>
    (await toolOf(route, { requestBody: json(record({ title: text, ...fields })), 'x-mcp': extension })).safety
      .approveWhen;

  it.each([
    ['PATCH /boards/{id}', { status: { enum: ['open', 'CANCELLED'] } }, { value: 'body.status', in: ['CANCELLED'] }],
    ['PATCH /boards/{id}', { private: flag }, { value: 'body.private', in: [false] }],
    [
      'PATCH /boards/{id}',
      { visibility: { enum: ['public', 'private'] } },
      { value: 'body.visibility', in: ['public'] },
    ],
    ['POST /boards', { isAdmin: flag }, { value: 'body.isAdmin', in: [true] }],
    [
      'PATCH /users/{id}',
      { data: record({ attributes: record({ roles: text }) }) },
      { value: 'body.data.attributes.roles' },
    ],
    ['PATCH /users/{id}', { email: text }, { value: 'body.email' }],
    ['PATCH /webhooks/{id}', { target_url: text }, { value: 'body.target_url' }],
    ['PATCH /servers/{id}', { port: text }, { value: 'body.port' }],
    [
      'POST /files',
      { changes: { type: 'array', items: record({ operation: { enum: ['create', 'delete'] } }) } },
      { value: 'body.changes.operation', in: ['delete'] },
    ],
  ])('%s with %j', async (route, fields, rule) => {
    expect(await rulesOf(route, fields)).toEqual([rule]);
  });

  it.each([
    ['PATCH /issues/{id}', { state: { enum: ['open', 'closed'] } }],
    ['PATCH /customers/{id}', { email: text, address: record({ state: text }) }],
    ['POST /boards', { private: flag, active: flag }],
    ['PATCH /boards/{id}', { admin: { ...flag, readOnly: true } }],
  ])('finds none in %s with %j', async (route, fields) => {
    expect(await rulesOf(route, fields)).toBeUndefined();
  });

  it('has the usual ones where the body is not described', async () => {
    const { safety } = await toolOf('PATCH /boards/{id}', { requestBody: json({ type: 'object' }) });
    expect(safety.approveWhen).toContainEqual({ value: 'body.admin', in: [true] });
  });

  it('keeps them beside declared ones and under a lowered risk, until an empty list drops them', async () => {
    const fields = { admin: flag, private: flag };
    const declared = { value: 'body.private', in: [true] };
    const admin = { value: 'body.admin', in: [true] };
    expect(await rulesOf('PATCH /boards/{id}', fields, { approveWhen: [declared] })).toEqual([declared, admin]);
    expect(await rulesOf('POST /users', fields, { risk: 'write' })).toEqual([admin]);
    expect(await rulesOf('PATCH /boards/{id}', fields, { approveWhen: [] })).toBeUndefined();
  });
});

describe('repeatable', () => {
  it.each([
    'PUT /things/{id}',
    'PATCH /things/{id}/',
    'DELETE /things/{id}',
    'POST /things/{id} | updateThing',
    'PUT /settings',
    'PUT /payments/{id} | | | amount',
    'POST /charges/{id} | | Update a charge | description',
  ])('is %s', async (line) => {
    expect((await safetyOf(line)).repeatable).toBe(true);
  });

  it.each([
    'POST /things',
    'POST /topics/{id}',
    'PATCH /scores/{id} | | | increment',
    'PATCH /blocks/{id} | | Append children',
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
