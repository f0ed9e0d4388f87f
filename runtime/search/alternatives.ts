// What else a word of a query may stand for: another spelling, a relative or a synonym.
import { distance } from 'fastest-levenshtein';
import { stem, termsOf } from './words.js';

const SHORTEST_CORRECTED = 4;

/** The word with each letter dropped or doubled, and each pair of neighbours swapped. */
const slipsOf = (word: string): string[] =>
  [...word].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    return [before + after, before + letter + letter + after, before + after.slice(0, 1) + letter + after.slice(1)];
  });

/** The known terms that an unknown word was probably meant to be. */
export function corrections(word: string, known: ReadonlySet<string>): string[] {
  if (word.length < SHORTEST_CORRECTED) return [];
  const term = stem(word);
  const found = new Set(
    slipsOf(word)
      .map(stem)
      .filter((slip) => slip.length > 2 && known.has(slip)),
  );
  for (const candidate of known) {
    if (candidate[0] !== term[0] || candidate.length < SHORTEST_CORRECTED) continue;
    if (distance(candidate, term) <= (term.length > 8 ? 2 : 1)) found.add(candidate);
  }
  if (found.size > 0) return [...found];

  // A slip in the ending keeps the stemmer from taking it off, and a word may be cut short.
  const alike = (candidate: string): boolean =>
    candidate.startsWith(term) ||
    (candidate.length > SHORTEST_CORRECTED && distance(candidate, word.slice(0, candidate.length)) <= 1);
  return [...known].filter((candidate) => candidate[0] === term[0] && alike(candidate));
}

const SHORTEST_ROOT = 5;

/** Terms of the same family that the stemmers leave apart, such as those of "contribute" and "contributor". */
export function relativesOf(term: string, known: ReadonlySet<string>): string[] {
  if (term.length < SHORTEST_ROOT) return [];
  return [...known].filter(
    (other) => other !== term && other.length >= SHORTEST_ROOT && (other.startsWith(term) || term.startsWith(other)),
  );
}

/** A run of the query's terms, and the other ways to say it. */
export interface Paraphrase {
  start: number;
  length: number;
  alternatives: string[][];
}

const LONGEST_PHRASE = 4;

/** Each group holds words or phrases that mean the same. A phrase may be in several groups. */
export function createThesaurus(groups: string[][]): (terms: string[]) => Paraphrase[] {
  const byPhrase = new Map<string, string[][]>();
  for (const group of groups) {
    const phrases = group.map(termsOf).filter((phrase) => phrase.length > 0);
    for (const phrase of phrases) {
      const key = phrase.join(' ');
      byPhrase.set(key, [...(byPhrase.get(key) ?? []), ...phrases.filter((other) => other.join(' ') !== key)]);
    }
  }

  return (terms) =>
    terms.flatMap((_, start) => {
      const found: Paraphrase[] = [];
      for (let length = 1; length <= Math.min(LONGEST_PHRASE, terms.length - start); length++) {
        const alternatives = byPhrase.get(terms.slice(start, start + length).join(' '));
        if (alternatives) found.push({ start, length, alternatives });
      }
      return found;
    });
}
