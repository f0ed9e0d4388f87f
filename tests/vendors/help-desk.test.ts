// The five calls that 6MM documents, with the same names and arguments, against a help desk of our own.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Person } from '../../scripts/demo/person.js';
import { generateInto } from '../support/cli.js';
import { connect } from '../support/clients.js';
import { mockHelpDesk } from './help-desk/mock.js';

const source = (name) => join(import.meta.dirname, 'help-desk', name);
const TOKEN = 'help-desk-token';
const headers = { 'X-Desk-Token': TOKEN };

let folder: string;
beforeAll(async () => {
  folder = await generateInto(source('contract.yaml'), source('overlay.yaml'), 'desk');
});

describe.each(['v1', 'modern'])('a %s client', (client) => {
  let desk: Awaited<ReturnType<typeof mockHelpDesk>>;
  let mcp: Awaited<ReturnType<typeof connect>>;
  beforeAll(async () => {
    desk = await mockHelpDesk(TOKEN);
    const args = ['--base-url', `${desk.url}/api/v1`, '--callers', 'keys'];
    mcp = await connect({ folder, client, transport: 'http', args, headers });
  });
  afterAll(() => desk.close());

  const preview = (args) => mcp.call('mcp_preview', { tool: 'knowledge_delete_article', arguments: args });
  async function decide(approvalUrl, decision) {
    const person = new Person();
    await person.signIn(approvalUrl, headers);
    await person.submit(decision);
  }

  it('reads the categories', async () => {
    expect((await mcp.call('knowledge_get_categories', {})).data).toEqual([{ id: 12, name: 'Withdrawals' }]);
  });

  it('creates a draft at once, and only once for its requestId', async () => {
    const body = { title: 'Withdrawal guide draft', content: 'The steps, in order.', categoryId: 12, status: 'draft' };
    const create = (body) => mcp.call('knowledge_create_article', { requestId: 'support-demo-create-001', body });
    const created = await create(body);
    expect(created).toMatchObject({ status: 'succeeded', data: body });
    expect(await create(body)).toMatchObject({ replayed: true, data: created.data });
    expect(await create({ ...body, title: 'Another' })).toMatchObject({ ok: false, kind: 'conflict' });
    expect([...desk.articles.values()].filter(({ status }) => status === 'draft')).toHaveLength(1);
  });

  it('previews a deletion, waits for approval, and reports the result', async () => {
    const args = { id: '123', requestId: 'support-demo-delete-001' };
    const { version } = await preview(args);
    expect(version).toMatch(/^[0-9a-f]{64}$/);

    const waiting = await mcp.call('knowledge_delete_article', { ...args, expectedVersion: version });
    const state = async () => (await mcp.call('mcp_operation', { operationId: waiting.operationId })).status;
    expect([waiting.status, await state(), desk.articles.has(123)]).toEqual([
      'awaiting_approval',
      'awaiting_approval',
      true,
    ]);

    await decide(waiting.approvalUrl, 'approve');
    expect([await state(), desk.articles.has(123)]).toEqual(['succeeded', false]);
  });

  it('runs nothing with a placeholder, no version, a stale version or a rejection', async () => {
    const remove = (controls) => mcp.call('knowledge_delete_article', { id: '124', ...controls });
    expect((await remove({ expectedVersion: 'REPLACE_WITH_THE_64_CHARACTER_VERSION_FROM_PREVIEW' })).kind).toBe(
      'validation',
    );
    expect((await remove({ confirm: true })).kind).toBe('validation');

    const stale = await preview({ id: '124' });
    desk.articles.get(124).title = 'Edited meanwhile';
    expect((await remove({ expectedVersion: stale.version })).kind).toBe('conflict');

    const { approvalUrl, operationId } = await remove({ expectedVersion: (await preview({ id: '124' })).version });
    await decide(approvalUrl, 'reject');
    expect((await mcp.call('mcp_operation', { operationId })).status).toBe('rejected');
    expect(desk.articles.has(124)).toBe(true);
  });
});
