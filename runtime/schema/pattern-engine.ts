// Runs a contract's ECMA-262 pattern so that the verdict depends on the text alone, and never on the clock.
// RE2 takes linear time. What it lacks, chiefly lookarounds and backreferences, is backtracked with a count of steps.
import { type AST, RegExpParser } from '@eslint-community/regexpp';
import { RE2JS } from 're2js';

/** The steps that backtracking may still take. */
export interface Allowance {
  steps: number;
}

/** Gives `undefined` when the allowance runs out. */
export type Matcher = (text: string, allowance: Allowance) => boolean | undefined;

const hex = (code: number): string => `\\x{${code.toString(16)}}`;

/** RE2's own `\s` and `.` are not those of ECMA-262. */
const SPACE = String.raw`\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;
const ANY = String.raw`[^\n\r\x{2028}\x{2029}]`;

/** Throws for what RE2 cannot say. */
function toRe2(node: AST.Node): string {
  const choice = (alternatives: AST.Alternative[]): string => `(?:${alternatives.map(toRe2).join('|')})`;
  const inClass = node.parent?.type === 'CharacterClass';
  if (node.type === 'Pattern' || node.type === 'Group' || node.type === 'CapturingGroup')
    return choice(node.alternatives);
  if (node.type === 'Alternative') return node.elements.map(toRe2).join('');
  if (node.type === 'Quantifier') return `${toRe2(node.element)}{${node.min},${node.max < Infinity ? node.max : ''}}`;
  if (node.type === 'Character') return hex(node.value);
  if (node.type === 'CharacterClassRange') return `${hex(node.min.value)}-${hex(node.max.value)}`;
  if (node.type === 'CharacterClass' && node.elements.length > 0)
    return `[${node.negate ? '^' : ''}${node.elements.map(toRe2).join('')}]`;
  if (node.type === 'Assertion' && !('alternatives' in node)) return node.raw;
  if (node.type === 'CharacterSet') {
    if (node.kind === 'any') return ANY;
    if (node.kind !== 'space') return node.raw.replace(/\{(sc|Script|gc|General_Category)=/, '{');
    if (!inClass) return `[${node.negate ? '^' : ''}${SPACE}]`;
    if (!node.negate) return SPACE;
  }
  throw new SyntaxError(node.raw);
}

/** Goes on from a position, and says whether the rest of the pattern matched. */
type Next = (at: number) => boolean;

/** About 5,000 frames of the stack. */
const MAX_DEPTH = 1000;
const SPENT = Symbol('spent');

/** One run over one text, by the algorithm of ECMA-262. `step` is -1 within a lookbehind. */
class Backtracker {
  readonly #characters: string[];
  readonly #allowance: Allowance;
  readonly #captures = new Map<AST.Node, string[] | undefined>();
  #depth = 0;

  constructor(text: string, allowance: Allowance) {
    this.#characters = [...text];
    this.#allowance = allowance;
  }

  search({ alternatives }: AST.Pattern): boolean {
    for (let at = 0; at <= this.#characters.length; at++)
      if (this.#choice(alternatives, at, 1, () => true)) return true;
    return false;
  }

  #choice(alternatives: AST.Alternative[], start: number, step: number, next: Next): boolean {
    return alternatives.some(({ elements }) => {
      const from = (index: number, at: number): boolean => {
        const element = elements[step > 0 ? index : elements.length - 1 - index];
        return element ? this.#match(element, at, step, (end) => from(index + 1, end)) : next(at);
      };
      return from(0, start);
    });
  }

  #match(node: AST.Element, at: number, step: number, next: Next): boolean {
    if (--this.#allowance.steps < 0 || ++this.#depth > MAX_DEPTH) throw SPENT;
    const matched = this.#matchNode(node, at, step, next);
    this.#depth--;
    return matched;
  }

  #matchNode(node: AST.Element, at: number, step: number, next: Next): boolean {
    if (node.type === 'Quantifier') return this.#repeat(node, 0, at, step, next);
    if (node.type === 'Group') return this.#choice(node.alternatives, at, step, next);
    if (node.type === 'Assertion') return this.#holds(node, at) && next(at);
    if (node.type === 'Backreference') {
      const captured = [node.resolved].flat().flatMap((group) => this.#captures.get(group) ?? []);
      const start = step > 0 ? at : at - captured.length;
      this.#allowance.steps -= captured.length;
      return (
        captured.every((each, index) => each === this.#characters[start + index]) && next(at + step * captured.length)
      );
    }
    if (node.type !== 'CapturingGroup') return this.#takes(node, at, step) && next(at + step);
    return this.#choice(node.alternatives, at, step, (end) => {
      if (node.references.length === 0) return next(end);
      const earlier = this.#captures.get(node);
      this.#allowance.steps -= Math.abs(end - at);
      this.#captures.set(node, this.#characters.slice(Math.min(at, end), Math.max(at, end)));
      return next(end) || !this.#captures.set(node, earlier);
    });
  }

  #takes(node: AST.Node, at: number, step: number): boolean {
    const character = this.#characters[step > 0 ? at : at - 1];
    return character !== undefined && singleOf(node).test(character);
  }

  #holds(node: AST.Assertion, at: number): boolean {
    if (node.kind === 'start' || node.kind === 'end') return at === (node.kind === 'end' ? this.#characters.length : 0);
    const isWord = (index: number): boolean => /\w/.test(this.#characters[index] ?? '');
    if (node.kind === 'word') return (isWord(at - 1) !== isWord(at)) !== node.negate;
    const { alternatives, kind, negate } = node as AST.LookaroundAssertion;
    return this.#choice(alternatives, at, kind === 'lookahead' ? 1 : -1, () => true) !== negate;
  }

  #repeat(node: AST.Quantifier, count: number, at: number, step: number, next: Next): boolean {
    const { element, min, max, greedy } = node;
    if (isSingle(element)) {
      // A run of single characters needs no frame for each.
      let most = 0;
      while (most < max && this.#match(element, at + most * step, step, () => true)) most++;
      for (let extra = 0; extra <= most - min; extra++)
        if (next(at + step * (greedy ? most - extra : min + extra))) return true;
      return false;
    }
    const again = (): boolean =>
      count < max &&
      this.#match(
        element,
        at,
        step,
        (end) => (end !== at || count < min) && this.#repeat(node, count + 1, end, step, next),
      );
    if (count < min) return again();
    return greedy ? again() || next(at) : next(at) || again();
  }
}

/** Always takes one character and captures nothing, as `[a-z]` and `(?:(?!--).)` do. */
function isSingle(node: AST.Element): boolean {
  if (node.type !== 'Group' && (node.type !== 'CapturingGroup' || node.references.length > 0))
    return node.type.startsWith('Character');
  return node.alternatives.every(({ elements }) => {
    const [only, another] = elements.filter(({ type }) => type !== 'Assertion');
    return only !== undefined && !another && isSingle(only);
  });
}

const singles = new WeakMap<AST.Node, RegExp>();

/** Matches the one character that a node stands for. */
function singleOf(node: AST.Node): RegExp {
  const single = singles.get(node) ?? new RegExp(node.raw, 'u');
  singles.set(node, single);
  return single;
}

export function compilePattern(source: string): Matcher {
  const pattern = new RegExpParser().parsePattern(source, 0, source.length, { unicode: true });
  try {
    const linear = RE2JS.compile(toRe2(pattern));
    return (text) => linear.test(text);
  } catch {
    return (text, allowance) => {
      try {
        return new Backtracker(text, allowance).search(pattern);
      } catch (error) {
        if (error === SPENT || error instanceof RangeError) return undefined;
        throw error;
      }
    };
  }
}
