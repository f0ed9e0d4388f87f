// Writes texts that are likely to match a pattern. The caller checks them.
import type { AST } from '@eslint-community/regexpp';
import { matcherOf, parsePattern, type Single } from './characters.js';

const PREFERRED = [...'a1Abcdefxyz234567890BCDEFXYZ_-.@!#ghijklmnopqrstuvwGHIJKLMNOPQRSTUVW'];
const ATTEMPTS = 24;
const MAX_LENGTH = 10_000;

const members = new Map<string, string[]>();

function membersOf(node: Single): string[] {
  if (node.type === 'Character') return [String.fromCodePoint(node.value)];
  let found = members.get(node.raw);
  if (found) return found;
  const matcher = matcherOf(node);
  found = PREFERRED.filter((character) => matcher.test(character));
  for (let code = 0x20; found.length === 0 && code < 0x20000; code++)
    if (matcher.test(String.fromCodePoint(code))) found = [String.fromCodePoint(code)];
  members.set(node.raw, found);
  return found;
}

/** Attempt 0 is the plainest text. Later ones vary it, which is what satisfies a lookahead. */
function write(pattern: AST.Pattern, attempt: number, growth: number): string {
  const captured = new Map<AST.Node, string>();
  let missing = growth;
  let seed = attempt;
  let written = 0;

  function choose<Option>(options: Option[]): Option | undefined {
    seed = (seed * 48271) % 2147483647;
    return options[seed % options.length];
  }

  function repeat({ min, max, element }: AST.Quantifier): string {
    let text = '';
    for (let count = 0; count < max && (count < min || missing > 0) && written++ < MAX_LENGTH; count++) {
      const piece = textOf(element);
      if (count >= min) missing -= Math.max(piece.length, 1);
      text += piece;
    }
    return text;
  }

  function textOf(node: AST.Element | AST.Pattern): string {
    if (node.type === 'Assertion') return '';
    if (node.type === 'Backreference') return captured.get([node.resolved].flat()[0] ?? node) ?? '';
    if (node.type === 'Quantifier') return repeat(node);
    if (!('alternatives' in node)) return choose(membersOf(node)) ?? '';
    const text = choose(node.alternatives)?.elements.map(textOf).join('') ?? '';
    captured.set(node, text);
    return text;
  }

  return textOf(pattern);
}

export function* samplesOf(source: string, minLength: number): Generator<string> {
  const pattern = parsePattern(source);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const shortest = write(pattern, attempt, 0);
    const wanted = Math.min(Math.max(minLength, 1 + (attempt % 4) * 4), MAX_LENGTH);
    const grown = write(pattern, attempt, wanted - shortest.length);
    // A pattern that is not anchored lets any text stand beside its match.
    yield* [grown, shortest, grown.padEnd(wanted, 'a'), grown.padStart(wanted, 'a')];
  }
}
