import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { operationExtension, rootExtension } from '../../generator/x-mcp/schema.js';
import { compiled, contractOf, fileOf, inPath, inQuery, json, overlayOf, record, text } from '../support/contracts.js';

const page = readFileSync(new URL('../../docs/overlay.md', import.meta.url), 'utf8');

const keysIn = (schema: unknown): string[] =>
  typeof schema === 'object' && schema
    ? Object.entries(schema).flatMap(([key, value]) => [
        ...(key === 'properties' ? Object.keys(value) : []),
        ...keysIn(value),
      ])
    : [];

it('describes every key of x-mcp', () => {
  const keys = [rootExtension, operationExtension].flatMap((schema) => keysIn(z.toJSONSchema(schema, { io: 'input' })));
  expect(keys).toContain('retentionSeconds');
  expect(keys.filter((key) => !new RegExp(`\`${key}[\`:]`).test(page))).toEqual([]);
});

it('has an example that compiles', async () => {
  const parameters = [inPath('pk')];
  const contract = contractOf({
    '/orders/{pk}/refunds': { post: { parameters, requestBody: json(record({ amount: text, reference: text })) } },
    '/refunds': { get: { parameters: [inQuery('reference')] } },
    '/refunds/{pk}': { get: { parameters } },
  });
  const { tool, warnings } = await compiled(contract, {
    overlay: fileOf('overlay.yaml', page.split(/```\w*/)[1] ?? ''),
  });
  expect(tool('POST /orders/{pk}/refunds').safety.effect).toBe('Refunds {body.amount} of order {path.pk}.');
  expect(warnings).toEqual([]);
});

it("drops a vendor's own x-mcp as the page says", async () => {
  const contract = contractOf({ '/a': { delete: { 'x-mcp': { risk: 'read' } } } }, { 'x-mcp': { enabled: true } });
  const { tool } = await compiled(contract, { overlay: overlayOf({ target: "$..['x-mcp']", remove: true }) });
  expect(tool('DELETE /a').safety.risk).toBe('destructive');
});
