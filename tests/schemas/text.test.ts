import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { docComment, propertyKey, stringLiteral } from '../../generator/zod/text.js';
import { hostile } from './arbitraries.js';
import { compile, object, ref } from './support.js';

const run = (code: string) => new Function(`return ${code}`)();
const settings = { seed: 11, numRuns: 500 };

describe("a contract's text", () => {
  it('is the same text as a literal and as a key, on one printable line', () => {
    const property = fc.property(hostile, (text) => {
      expect(run(stringLiteral(text))).toBe(text);
      expect(Object.keys(run(`{ ${propertyKey(text)}: 1 }`))).toEqual([text]);
      expect(stringLiteral(text)).toMatch(/^[ -~💩]*$/u);
    });
    fc.assert(property, settings);
  });

  it('is one inert comment', () => {
    const property = fc.property(hostile, (text) => {
      const comment = docComment(text);
      expect(comment === '' || comment.indexOf('*/') === comment.length - 2).toBe(true);
      expect(comment).not.toMatch(/[^\\\w]@|biome-ignore|[\u2028\u2029\u202e\r]/);
    });
    fc.assert(property, settings);
  });

  it('stays data wherever a schema can hold it', () => {
    const property = fc.property(hostile, hostile, (key, text) => {
      const exactly = `^${text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')}$`;
      const field = {
        description: text,
        anyOf: [{ enum: [text, { [key]: text }] }, { type: 'string', pattern: exactly }],
      };
      const Node = {
        ...object({ [key]: field, zz: ref('Node') }, key),
        description: key,
        dependentRequired: { [key]: [key] },
      };
      const { accepts } = compile(ref('Node'), { Node });
      const verdicts = [{ [key]: text }, { [key]: { [key]: text } }, { [key]: `${text}!` }, {}].map(accepts);
      expect(verdicts).toEqual([true, true, false, false]);
    });
    fc.assert(property, { ...settings, numRuns: 150 });
  });
});
