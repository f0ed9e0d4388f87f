import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { accepts } from '../../generator/schema/accepts.js';
import { exampleOf } from '../../generator/schema/example.js';
import { outline } from '../../runtime/schema/outline.js';
import { contract, value } from './arbitraries.js';
import { compile } from './support.js';

const ajv = new Ajv2020({ strict: false, validateSchema: false, allErrors: true, code: { optimize: false } });
/** Ajv's own code throws on a few schemas that mix `patternProperties` with choices. */
function oracleOf(schema: object): (sample: unknown) => boolean {
  const validate = ajv.compile(schema);
  return (sample) => {
    try {
      return validate(sample);
    } catch {
      return fc.pre(false) as never;
    }
  };
}

const values = fc.array(value, { minLength: 20, maxLength: 20 });
const settings = { seed: 7, numRuns: 250 };

describe('on random schemas', () => {
  it('the emitted zod and the build-time check give the verdict that ajv gives', () => {
    const verdicts = { true: 0, false: 0 };
    const property = fc.property(contract, values, ({ schema, schemas }, samples) => {
      const compiled = compile(schema, schemas);
      const oracle = oracleOf({ allOf: [compiled.root], $defs: compiled.schemas });
      for (const sample of samples) {
        const verdict = oracle(sample);
        verdicts[`${verdict}`]++;
        expect(compiled.accepts(sample)).toBe(verdict);
        expect(accepts(compiled.root, sample, compiled.schemas)).toBe(verdict);
      }
    });
    fc.assert(property, settings);
    expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(1000);
  });

  it('normalising refuses nothing that the contract allows, and gives back the value as it was', () => {
    const property = fc.property(contract, values, ({ schema, schemas }, samples) => {
      const { zod } = compile(schema, schemas);
      const oracle = oracleOf({ allOf: [schema], components: { schemas } });
      for (const sample of samples.filter((one) => oracle(one))) expect(zod.parse(sample)).toEqual(sample);
    });
    fc.assert(property, settings);
  });

  it('an outline accepts all that its schema does, whatever its budget', () => {
    const property = fc.property(contract, values, fc.constantFrom(0, 60, 5000), (given, samples, budget) => {
      const { root, schemas } = compile(given.schema, given.schemas);
      const advertised = ajv.compile(outline(root, schemas, budget));
      const valid = [...samples, exampleOf(root, schemas)].filter((sample) => accepts(root, sample, schemas));
      expect(valid.filter((sample) => !advertised(sample))).toEqual([]);
    });
    fc.assert(property, settings);
  });
});
