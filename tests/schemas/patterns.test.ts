import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { exampleOf } from '../../generator/schema/example.js';
import { linearPattern } from '../../generator/schema/pattern/speed.js';
import { translatePattern } from '../../generator/schema/pattern/translate.js';
import { compilePattern } from '../../runtime/schema/pattern-engine.js';
import { compile } from './support.js';

const raw = String.raw;

describe('a pattern', () => {
  it.each([
    [raw`\A[a-z]+\z`, 'abc', 'ab1'],
    [raw`^(?P<word>[a-z]+)-(?P=word)\Z`, 'ab-ab', 'ab-cd'],
    ['(?i)^br[a-l]é$', 'BRLÉ', 'BRMÉ'],
    [raw`^\w[\w.@+-]+\Z`, 'Érico.joão', 'a b'],
    ['^a(?i:b)c$', 'aBc', 'aBC'],
    [raw`(?-mix:\A\h{2}\z)`, 'fF', 'fg'],
    [raw`^\p{Alpha}++(?>\p{Digit}*+)$`, 'ação12', '12'],
    [raw`^\p{IsLatin}\pL\p{Han}$`, 'aé中', 'aéa'],
    ['^[[:alpha:][:space:]]+[^[:digit:]]$', 'João B', 'João 1'],
    [raw`^\d{3}\-\d\_x\@$`, '123-4_x@', '1234'],
    [raw`^[\w-.]+$`, 'a-b.c', 'a,b'],
    [raw`^\Qa.b\E{,2}$`, 'a.bb', 'axb'],
    ['^{[a-z]+}]$', '{id}]', 'id'],
    ['^[]a]+$', ']a', 'b'],
    ['(?x) ^ a+ # letters\n b $', 'aab', 'a b'],
    ['(?s)^a.b(?#note)$', 'a\nb', 'ab'],
    ['(?m)^b$', 'a\nb', 'ab'],
    ['/^[a-z]+$/i', 'AB', '/a/'],
    [raw`^[\u0020-\uFFFF]+\x{41}$`, '💩A', '\nA'],
    [raw`^\d*/\d{4}$`, '07/2026', '07-2026'],
    [raw`^(?=.*[A-Z])(?=.*\d)(?=.*[a-z]).{8,}$`, 'Passw0rd', 'password'],
  ])('%s keeps its meaning, and has an example', (pattern, good, bad) => {
    const { accepts, codes, root } = compile({ type: 'string', pattern });
    expect([codes, accepts(good), accepts(bad), accepts(exampleOf(root, {}))]).toEqual([[], true, false, true]);
  });

  it.each([
    raw`\X+`,
    '[a-z&&[^b]]',
    '^[a-c[x-z]]+$',
    '(a)(?(1)b|c)',
    '(?R)',
    raw`(?U)\w`,
    raw`[\uD800-\uDBFF][\uDC00-\uDFFF]`,
    '[a',
  ])('%s is dropped with a warning', (pattern) => {
    const { accepts, codes } = compile({ type: 'string', pattern });
    expect([codes, accepts('?')]).toEqual([['pattern-dropped'], true]);
  });

  it('that is ECMA-262 already matches the same texts', () => {
    const piece = fc.constantFrom(
      ...raw`a b - . ^ $ | ( (?: ) [ [^ ] * + ? {2} {1,2} \d \w \- \. \] \\ \b (?= /`.split(' '),
    );
    const texts = ['', 'a', 'b', 'ab', 'aa', '-', '.', ']', '[', '\\', '^', '1', 'a-b', '/', '$', '|'];
    const matched = (source: string) => texts.filter((text) => new RegExp(source, 'u').test(text));
    const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const source = pieces.join('');
      const translated = translatePattern(source);
      let expected: string[];
      try {
        expected = matched(source);
      } catch {
        return;
      }
      // Other dialects read these in their own way.
      if (!/\[\^?\].*\]|\[.*\[.*\].*\]|^\/.*\/$/.test(source)) expect(matched(translated)).toEqual(expected);
    });
    fc.assert(property, { seed: 3, numRuns: 5000 });
  });
});

describe('backtracking', () => {
  it.each([raw`^\d{3}-\d{4}$`, '^[a-z]+(-[a-z]+)*$', '^(0|[1-9][0-9]*)$', '[0-9]+', raw`^-?\d+(\.\d{1,2})?$`, '^.*$'])(
    'is impossible in %s, which stays a plain literal',
    (pattern) => {
      expect(compile({ type: 'string', pattern }).code).toBe(`z.string().regex(/${pattern}/u)`);
    },
  );

  it.each([
    '^(a+)+$',
    '^(a|a)*$',
    '^(a|ab|b)*$',
    raw`^(\w+\s?)*$`,
    '^(a*)*$',
    '^.*.*.*x$',
    '[a-z]+@',
    '^(a?){30}a{30}$',
    '^(é+)+$',
    '^((|)a)*$',
    '^(?=(a+)+$)',
    raw`^(a*)\1*$`,
  ])('is seen in %s', (pattern) => {
    expect(linearPattern(pattern)).toBeUndefined();
  });

  it.each(['^(a+)+$', '^(?=a)(a+)+$', raw`^(a+)+\1$`])('in %s refuses every bad value, however many', (pattern) => {
    const { zod } = compile({ type: 'array', items: { type: 'string', pattern } });
    const { error } = zod.safeParse(Array(2000).fill(`${'a'.repeat(60)}!`));
    expect(error.issues).toHaveLength(2000);
    expect([zod.safeParse(Array(2000).fill('aaaa')).success, zod.safeParse(['b']).success]).toEqual([true, false]);
  });

  it('does not stop a text from matching by a later alternative', () => {
    expect(compile({ type: 'string', pattern: '^(a+)+$|!$' }).accepts(`${'a'.repeat(5000)}!`)).toBe(true);
  });

  it('lets no value through a negation or a key when it runs out of steps', () => {
    const [pattern, text] = ['^(?=a)(a+)+$|!$', `${'a'.repeat(60)}!`];
    const { error } = compile({ type: 'string', not: { pattern } }).zod.safeParse(text);
    expect(error.issues[0].message).toContain('could not be shown to fit');
    const { accepts } = compile({ type: 'object', patternProperties: { [pattern]: { type: 'number' } } });
    expect([accepts({ [text]: 'text' }), accepts({ 'a!': 1, b: 'text' })]).toEqual([false, true]);
  });

  it('leaves room for a long, honest text', () => {
    const { accepts } = compile({ type: 'string', pattern: raw`^(?=.*[A-Z])(?=.*\d)(?!\s).{8,}$` });
    expect(accepts(`A1${'x'.repeat(200_000)}`)).toBe(true);
    expect(compile({ type: 'string', pattern: '^(?:(?!<script).)*$' }).accepts('x'.repeat(20_000))).toBe(true);
  });
});

it("the host's engine gives the verdicts of JavaScript's own", () => {
  const atoms = raw`a b é 💩 . \d \w \W \s \S [ab] [^a] [\S] [\s\d] [^] \p{L} \P{Lu} \p{Script=Latin} \p{Alphabetic}`;
  const counts = fc.constantFrom('', '', '*', '+', '?', '{2}', '{0,2}', '*?', '+?');
  const { pattern } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 2 },
      fc.tuple(fc.constantFrom(...atoms.split(' ')), counts).map((parts) => parts.join('')),
      fc.constantFrom('^', '$', '|', raw`\b`, raw`\B`, raw`(a|b+)\1`),
      fc.tuple(tie('pattern'), counts).map(([inner, count]) => `(?:${inner})${count}`),
      fc.tuple(fc.constantFrom('=', '!', '<=', '<!'), tie('pattern')).map(([kind, inner]) => `(?${kind}${inner})`),
    ),
    pattern: fc.array(tie('term'), { maxLength: 3 }).map((terms) => terms.join('')),
  }));
  const text = fc.string({ unit: fc.constantFrom(...'abbA1é💩 \n\r\u00a0'), maxLength: 5 });
  const property = fc.property(pattern, fc.array(text, { minLength: 8 }), (source, texts) => {
    // A second backreference would name the first one's group.
    fc.pre(source.split('\\1').length <= 2);
    const [matcher, native] = [compilePattern(source), new RegExp(`^[^]*?(?:${source})`, 'u')];
    expect(texts.map((each) => matcher(each, { steps: 1e6 }))).toEqual(texts.map((each) => native.test(each)));
  });
  fc.assert(property, { seed: 5, numRuns: 1500 });
});
