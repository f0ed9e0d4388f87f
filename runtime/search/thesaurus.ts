import { termsOf } from './analyse.js';

/** A run of the query's terms, and the other ways to say it. */
export interface Paraphrase {
  start: number;
  length: number;
  alternatives: string[][];
}

export type Thesaurus = (terms: string[]) => Paraphrase[];

const LONGEST_PHRASE = 4;

/** Each group holds words or phrases that mean the same. A phrase may be in several groups. */
export function createThesaurus(groups: string[][]): Thesaurus {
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
