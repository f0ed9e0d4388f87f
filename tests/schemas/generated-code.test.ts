import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { emitSchema } from '../../generator/emit/code.js';
import { ZodEmitter } from '../../generator/zod/emitter.js';
import { ROOT, run } from '../support/cli.js';
import { contract, hostile } from './arbitraries.js';
import { normalise, object, ref } from './support.js';
import { lintErrors, project, typeErrors } from './toolchain.js';

const text = { type: 'string' };

function filesOf(components: object, folder = '.'): [string, string][] {
  const { schemas } = normalise({ anyOf: Object.keys(components).map(ref) }, components);
  const emitter = new ZodEmitter(schemas);
  return Object.keys(schemas).map((name) => [`${folder}/${name}.ts`, emitSchema(name, emitter)]);
}

const CYCLE = {
  Animal: { ...object({ kind: text, owner: ref('Owner') }, 'kind'), discriminator: { propertyName: 'kind' } },
  Cat: { allOf: [ref('Animal'), object({ lives: { type: 'integer' } }, 'lives')] },
  Owner: object({ pets: { type: 'array', items: ref('Animal') }, home: ref('Home') }),
  Home: object({ city: text }),
  Shelter: object({ guest: ref('Cat') }),
};

const PATTERNS = [
  '^[\\x00-\\x1f]$',
  '^a  b$',
  '^[^]$',
  '^e\u0301[e\u0301]$',
  '^[a/b]/\\/\\-\\"$',
  '^[\\^a\\-b\\[]\\t\\n$',
  '^(?<n>a)$',
  "^'$",
  '\\*',
];

const AWKWARD = {
  Patterns: object(Object.fromEntries(PATTERNS.map((pattern) => [pattern, { ...text, pattern }]))),
  Numbers: object({
    long: { type: 'integer', maximum: 2 ** 63 },
    tiny: { type: 'number', minimum: 1e-320 },
  }),
  Empty: { type: 'object', additionalProperties: false },
  Alias: ref('Empty'),
  Tree: { type: 'object', additionalProperties: { anyOf: [text, ref('Tree'), { type: 'array', items: ref('Tree') }] } },
  Error: object({ cause: ref('Error'), toString: text }),
};

const USE = `import type { Owner } from './Owner.js';
import type { Shelter } from './Shelter.js';

export const lives = (shelter: Shelter): number | undefined => shelter.guest?.lives;
// @ts-expect-error: a city is text.
export const owner: Owner = { home: { city: 1 } };
`;

describe('generated schemas', () => {
  const random = fc.sample(contract, { seed: 5, numRuns: 80 });
  const named = fc.sample(fc.tuple(hostile, hostile), { seed: 5, numRuns: 150 });
  const fields = Object.fromEntries(named.map(([key, value]) => [key, { description: value, const: value }]));
  const folder = project([
    ...filesOf({
      ...CYCLE,
      ...AWKWARD,
      Named: object(fields),
      NamedCycle: object({ ...fields, next: ref('NamedCycle') }),
    }),
    ...random.flatMap(({ schema, schemas }, index) => filesOf({ ...schemas, Root: schema }, `random${index}`)),
    ['use.ts', USE],
  ]);

  it('pass strict tsc, with types that tell right from wrong', async () => {
    expect(await typeErrors(folder)).toBe('');
  });

  it('pass the linter', async () => {
    expect(await lintErrors(folder)).toBe('');
  });

  it.each(['Cat', 'Owner', 'AnimalBase'])('that import each other load when %s is first', async (first) => {
    const url = (name: string) => JSON.stringify(pathToFileURL(join(folder, `code/${name}.ts`)));
    const script = `await import(${url(first)});
      const { Shelter } = await import(${url('Shelter')});
      const guest = (lives) => ({ kind: 'Cat', lives: 9, owner: { pets: [{ kind: 'Cat', lives }] } });
      console.log([1, 'one'].map((lives) => Shelter.safeParse({ guest: guest(lives) }).success).join());`;
    const env = { TSX_TSCONFIG_PATH: join(folder, 'tsconfig.json') };
    const { stdout, stderr } = await run(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
      cwd: ROOT,
      env,
    });
    expect(stdout + stderr).toBe('true,false\n');
  });
});
