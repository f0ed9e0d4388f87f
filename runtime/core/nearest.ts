import { distance } from 'fastest-levenshtein';

const MAX_COMPARED_LENGTH = 128;
const MAX_SHARE_CHANGED = 0.6;

const fold = (text: string): string =>
  text
    .slice(0, MAX_COMPARED_LENGTH)
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** From 0 for the same word to 1 for nothing in common. A word inside the other counts as near. */
function difference(a: string, b: string): number {
  const share = distance(a, b) / Math.max(a.length, b.length, 1);
  const nested = Math.min(a.length, b.length) >= 3 && (a.includes(b) || b.includes(a));
  return nested ? share / 2 : share;
}

/** The candidates that `word` may be a slip for, nearest first. Case, accents and punctuation do not count. */
export function nearest(word: string, candidates: Iterable<string>, limit = 3): string[] {
  const folded = fold(word);
  return Array.from(candidates, (name) => ({ name, score: difference(folded, fold(name)) }))
    .filter(({ score }) => score <= MAX_SHARE_CHANGED)
    .sort((a, b) => a.score - b.score)
    .slice(0, limit)
    .map(({ name }) => name);
}
