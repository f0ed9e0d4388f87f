// The sample is model-labelled. docs/risk.md says how it was drawn, and quotes these counts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { compiled } from '../support/contracts.js';

const SHARED = process.env.OPUNTIA_SHARED;

const rowsOf = (file: string) =>
  readFileSync(file, 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split('\t'));

describe.skipIf(!SHARED)('real contracts', () => {
  const models = new Map<string, Awaited<ReturnType<typeof compiled>>>();
  const sources = () => rowsOf(join(SHARED ?? '', 'contracts/SOURCES.tsv'));

  beforeAll(async () => {
    for (const [file = ''] of sources()) models.set(file, await compiled(join(SHARED ?? '', 'contracts', file)));
  });

  it('gives every operation a tool', () => {
    for (const [file = '', operations] of sources())
      expect(models.get(file)?.tools, file).toHaveLength(Number(operations));
  });

  it('finds every destructive operation of the labelled sample, with few false alarms', () => {
    const counts: Record<string, number> = {};
    for (const [file = '', method, path, , label] of rowsOf(join(import.meta.dirname, 'labelled-sample.tsv'))) {
      const verdict = `${label} as ${models.get(file)?.tool(`${method} ${path}`).safety.risk}`;
      counts[verdict] = (counts[verdict] ?? 0) + 1;
    }
    expect(counts).toEqual({
      'reads as read': 40,
      'changes as write': 94,
      'changes as destructive': 7,
      'deletes as destructive': 34,
      'money as destructive': 16,
      'final as destructive': 9,
    });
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
  ])('reads %s %s', (file, route, facts) => {
    expect(models.get(file)?.tool(route)).toMatchObject(facts);
  });
});
