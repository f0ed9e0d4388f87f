import { distance } from 'fastest-levenshtein';
import { UsageError } from './errors.js';

const MAX_COMPARED_LENGTH = 128;
const MAX_SHARE_CHANGED = 0.6;

/** Lets a group be written as its tag is: `Order Bumps` finds `order_bumps`. */
export const looseName = (text: string): string =>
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
  const folded = looseName(word);
  return Array.from(candidates, (name) => ({ name, score: difference(folded, looseName(name)) }))
    .filter(({ score }) => score <= MAX_SHARE_CHANGED)
    .sort((a, b) => a.score - b.score)
    .slice(0, limit)
    .map(({ name }) => name);
}

/** The tools that a word names, as a tool, an operation id or a group, which may be in either number. Throws a `UsageError` if there is none. */
export function toolsNamed<Tool extends { name: string; operationId: string; group: string }>(
  word: string,
  tools: Tool[],
  place: string,
): Tool[] {
  const named = tools.filter(
    ({ group, name, operationId }) => name === word || operationId === word || looseName(group) === looseName(word),
  );
  if (named.length > 0) return named;
  const singular = (name: string): string =>
    looseName(name).replace(/ies$/, 'y').replace(/e?s?$/, '').replace(/s+$/, '');
  const ofGroup = tools.filter(({ group }) => singular(group) === singular(word));
  if (ofGroup.length > 0) return ofGroup;
  const groups = [...new Set(tools.map(({ group }) => group))];
  const near = nearest(word, new Set([...groups, ...tools.map(({ name }) => name)]));
  const advice = near.length > 0 ? `Did you mean ${near.join(', ')}?` : `The groups are: ${groups.join(', ')}.`;
  throw new UsageError(`${place}: there is no group or tool named "${word}". ${advice}`);
}
