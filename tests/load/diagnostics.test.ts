import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CompileError, type Diagnostic, formatDiagnostics } from '../../generator/diagnostics.js';
import { compiled, contractOf, errorsOf } from '../support/contracts.js';

const FOLDER = join(import.meta.dirname, 'bad');

/** Each file's diagnostics, as severity, code and line. */
const EXPECTED: Record<string, string[]> = {
  'bare-word.json': ['error invalid-json 3'],
  'empty.yaml': ['error not-openapi'],
  'extension.yaml': [5, 8, 10, 12, 14, 15].map((line) =>
    line === 8 ? 'warning foreign-extension 8' : `error bad-extension ${line}`,
  ),
  'flaws.yaml': [
    'warning path-parameter 6',
    'warning duplicate-key 9',
    'warning security-scheme 10',
    'warning odd-path 11',
    'warning duplicate-operation-id 13',
    'warning bad-style 15',
  ],
  'future-version.yaml': ['error unsupported-version'],
  'missing-file.yaml': ['error bad-ref 5', 'error bad-ref 7'],
  'not-openapi.yaml': ['error not-openapi'],
  'references.yaml': ['error bad-ref 8', 'warning bad-ref 11', 'error bad-ref 15'],
  'repeated-path.json': ['error duplicate-key 6'],
  'structure.yaml': [
    'error bad-structure 5',
    'error bad-parameter 9',
    'warning bad-parameter 10',
    'warning skipped-operation 11',
  ],
  'trailing-comma.json': ['error invalid-json 4'],
  'web-page.json': ['error web-page'],
  'yaml-syntax.yaml': ['error invalid-yaml 3'],
};

async function diagnosticsOf(file: string): Promise<readonly Diagnostic[]> {
  try {
    return (await compiled(file)).warnings;
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics;
    throw error;
  }
}

describe('a bad contract', () => {
  it.each(readdirSync(FOLDER))('%s gets all of its diagnostics at once', async (name) => {
    const diagnostics = await diagnosticsOf(join(FOLDER, name));
    const found = diagnostics
      .toSorted((a, b) => (a.place.line ?? 0) - (b.place.line ?? 0))
      .map(({ severity, code, place }) => `${severity} ${code} ${place.line ?? ''}`.trim());
    expect(found).toEqual(EXPECTED[name]);
    for (const { place, advice } of diagnostics)
      expect([place.file, advice]).toEqual([join(FOLDER, name), expect.stringMatching(/\w/)]);
  });

  it('is refused by strict validation alone, at the place of the fault', async () => {
    const contract = contractOf({ '/a': { get: { responses: { 200: {} } } } }, { openapi: '3.0.3' });
    expect((await compiled(contract)).warnings).toEqual([]);
    expect(await errorsOf(contract, { strict: true })).toMatchObject([
      {
        code: 'invalid-openapi',
        place: { pointer: '/paths/~1a/get/responses/200' },
        message: expect.stringContaining('description'),
      },
    ]);
  });

  it.each(['3.0.3', '3.1.0', '3.2.0'])('passes strict validation once mended, in %s', async (openapi) => {
    const contract = contractOf({ '/a': { get: { responses: { 200: { description: 'Fine' } } } } }, { openapi });
    expect((await compiled(contract, { strict: true })).codes).toEqual(openapi === '3.2.0' ? ['strict-skipped'] : []);
  });
});

describe('formatDiagnostics', () => {
  const at = (line: number, severity: Diagnostic['severity'], message: string): Diagnostic => ({
    severity,
    code: 'odd',
    place: { file: 'api.yaml', pointer: '/a', line },
    message,
    advice: 'Mend it.',
  });

  it('groups warnings, ends with the errors and keeps a message on its line', () => {
    const warnings = [2, 3, 4, 5, 6].map((line) => at(line, 'warning', `Flaw ${line}.`));
    expect(formatDiagnostics([at(1, 'error', 'Bad\n\u001b[2J::error.'), ...warnings])).toBe(`warning odd: Flaw 2.
    api.yaml:2 at /a
  and: Flaw 3.
    api.yaml:3 at /a
  and: Flaw 4.
    api.yaml:4 at /a
  and 2 more like these.
  Mend it.

error odd: Bad [2J::error.
    api.yaml:1 at /a
  Mend it.`);
  });
});
