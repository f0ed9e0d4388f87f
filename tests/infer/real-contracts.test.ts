import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { realContract } from '../support/contracts.js';

const SHARED = process.env.OPUNTIA_SHARED;

const rowsOf = (file: string) =>
  readFileSync(file, 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split('\t'));

describe.skipIf(!SHARED)('real contracts', () => {
  it('gives every operation a tool, unless its contract hides it', async () => {
    for (const [file = '', operations] of rowsOf(join(SHARED ?? '', 'contracts/SOURCES.tsv'))) {
      const { tools, disabled } = await realContract(file);
      expect(tools.length + disabled.length, file).toBe(Number(operations));
    }
  });

  it.each([
    ['stripe-2023-09.yaml', 'POST /v1/charges', { safety: { risk: 'destructive', repeatable: false } }],
    ['stripe-2023-09.yaml', 'POST /v1/credit_notes', { safety: { risk: 'destructive' } }],
    ['stripe-2023-09.yaml', 'POST /v1/customers/{customer}', { safety: { risk: 'write', repeatable: true } }],
    [
      'stripe-2023-09.yaml',
      'GET /v1/charges',
      { reply: { paging: { style: 'last-item', parameter: 'starting_after' } } },
    ],
    ['slack-web.json', 'GET /auth.revoke', { safety: { risk: 'destructive' } }],
    ['kobana-v1.json', 'GET /v1/webhooks', { safety: { secrets: { reply: ['auth.password', 'secret_key'] } } }],
    ['box.json', 'GET /folders/{folder_id}/items', { reply: { paging: { style: 'offset' } } }],
  ])('reads %s %s', async (file, route, facts) => {
    expect((await realContract(file)).tool(route)).toMatchObject(facts);
  });
});
