import { describe, expect, it } from 'vitest';
import { compile } from '../../generator/compile.js';
import { ZodEmitter } from '../../generator/zod/emitter.js';
import { asFile } from '../support/cli.js';
import { contractOf, json, text } from '../support/contracts.js';
import { compile as compileSchema, normalise, object, ref } from './support.js';

const LINKS = {
  properties: (next: object) => object({ next }),
  items: (next: object) => ({ type: ['object', 'array'], items: next }),
  anyOf: (next: object, n: number) => ({ anyOf: [next, { const: n }] }),
  allOf: (next: object, n: number) => ({ allOf: [next, object({ [`f${n}`]: text })] }),
};

const chain = (link: (next: object, n: number) => object, length: number) =>
  Object.fromEntries([
    ...Array.from({ length }, (_, n) => [`S${n}`, link(ref(`S${n + 1}`), n)]),
    [`S${length}`, object({ id: { ...text, readOnly: true }, end: text })],
  ]);

describe('a chain of 1,000 references', () => {
  it.each(['properties', 'items', 'anyOf'] as const)('through %s validates a call', (kind) => {
    const { accepts } = compileSchema(ref('S0'), chain(LINKS[kind], 1000));
    expect([accepts({}), accepts('text')]).toEqual([true, false]);
  });

  it('through allOf is a tool that checks the fields at both ends', async () => {
    const paths = { '/a': { post: { operationId: 'a', requestBody: json(ref('S0')) } } };
    const contract = asFile(contractOf(paths, { components: { schemas: chain(LINKS.allOf, 1000) } }));
    const { input } = await (await compile({ contract })).api.loadTool('a');
    const verdicts = [{ f0: 'a', end: 'b' }, { f0: 1 }, { end: 1 }].map((body) => input.safeParse({ body }).success);
    expect(verdicts).toEqual([true, false, false]);
  });
});

it('an allOf chain that is four times as long is looked into about four times as often', () => {
  const looksAt = (length: number) => {
    let looks = 0;
    const { schemas } = normalise(ref('S0'), chain(LINKS.allOf, length));
    const counted = new Proxy(schemas, { get: (table, name: string) => ++looks && table[name] });
    const emitter = new ZodEmitter(counted);
    for (const name of Object.keys(schemas)) emitter.declaration(name);
    return looks;
  };
  expect(looksAt(400) / looksAt(100)).toBeLessThan(5);
});
