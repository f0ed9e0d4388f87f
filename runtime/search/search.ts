import type { SearchData } from '../core/declaration/catalog.js';
import { corrections, createThesaurus, relativesOf } from './alternatives.js';
import { LEXICON } from './lexicon.js';
import { createLinks, type Scores } from './links.js';
import { parseRequest } from './request.js';
import { type IndexedTool, indexTerms, type Posting } from './term-index.js';
import { isCommonVerb, type Purpose, purposeOf, stem, suitability, termsOf, wordsOf } from './words.js';

const MAX_WORDS = 32;
const MAX_WORD_LENGTH = 40;
const SYNONYM = 0.8;
const CORRECTED = 0.8;
const RELATIVE = 0.6;
/** How much it counts that the query accounts for a tool's whole title. It sets a tool apart from its sub-resources. */
const TITLE_COVERAGE = 1.1;
/** Powers that let a tool which fits every word beat one that fits a single rare word well. */
const WORD_SCORE_POWER = 0.6;
const WORDS_MATCHED_POWER = 0.3;
const OBSCURITY_DISCOUNT = 0.9;

/** Of a request with several parts, what the best tool for all its words is worth beside the best for one part. */
const WHOLE = 0.85;
const CONTEXT_POWER = 0.6;
const LONGEST_TITLE = 3;

const FIRST_PERSON = /\b(i|my|mine|eu|meus?|minhas?|tenho)\b/i;
const ONESELF = termsOf('authenticated current user');

/** Terms that may stand for a word of the query. A tool must hold them all. */
interface Reading {
  terms: string[];
  trust: number;
}

function asShares(scores: [IndexedTool, number][]): Scores {
  const best = scores.reduce((most, [, score]) => Math.max(most, score), Number.MIN_VALUE);
  return new Map(scores.map(([tool, score]) => [tool, score / best]));
}

export function createSearch(data: SearchData): { search(query: string, limit: number): string[] } {
  const { tools, index } = indexTerms(data);
  const withPrerequisites = createLinks(tools);
  const groups = [...data.synonyms, ...LEXICON];
  const paraphrase = createThesaurus(groups);
  const known = new Set([...index.keys(), ...groups.flat().flatMap(termsOf)]);

  function readingsOf(words: string[]): Reading[][] {
    const terms = words.map(stem);
    const readings = words.map((word, at): Reading[] => {
      const term = terms[at] as string;
      if (known.has(term))
        return [
          { terms: [term], trust: 1 },
          ...relativesOf(term, known).map((other) => ({ terms: [other], trust: RELATIVE })),
        ];
      return corrections(word, known).flatMap((meant) => [
        { terms: [meant], trust: CORRECTED },
        ...(paraphrase([meant])[0]?.alternatives ?? []).map((other) => ({ terms: other, trust: CORRECTED * SYNONYM })),
      ]);
    });
    const add = (start: number, length: number, reading: Reading): void => {
      for (const list of readings.slice(start, start + length)) list.push(reading);
    };
    for (const { start, length, alternatives } of paraphrase(terms))
      for (const other of alternatives) add(start, length, { terms: other, trust: SYNONYM });
    // "web hook" for "webhook".
    for (let at = 1; at < words.length; at++)
      add(at - 1, 2, { terms: [stem(`${words[at - 1]}${words[at]}`)], trust: CORRECTED });
    return readings;
  }

  /** A word counts once for a tool, by its best reading. */
  function scoreWord(readings: Reading[]): Map<IndexedTool, number> {
    const best = new Map<IndexedTool, number>();
    const rarities = readings.map(({ terms }) => Math.max(...terms.map((term) => index.get(term)?.rarity ?? 0)));
    // A rare synonym says no more than the commonest word for the same thing.
    const ceiling = Math.min(...rarities.filter(Boolean));
    readings.forEach(({ terms, trust }, at) => {
      const postings = terms.map((term) => index.get(term));
      if (!postings.every((posting): posting is Posting => posting !== undefined)) return;
      const worth = trust * (trust === 1 ? (rarities[at] ?? 0) : ceiling);
      for (const tool of postings[0]?.strengths.keys() ?? []) {
        let strength = 1;
        for (const { strengths } of postings) strength = Math.min(strength, strengths.get(tool) ?? 0);
        if (worth * strength > (best.get(tool) ?? 0)) best.set(tool, worth * strength);
      }
    });
    return best;
  }

  function coverage(title: string[], asked: ReadonlySet<string>): number {
    let [covered, total] = [0, 0];
    for (const term of title) {
      const rarity = index.get(term)?.rarity ?? 0;
      total += rarity;
      if (asked.has(term)) covered += rarity;
    }
    return total && covered / total;
  }

  /** Each tool's score as a share of the best one's. Empty where the API has none of the things that it names. */
  function rank(text: string, wanted: Purpose | undefined): Scores {
    const words = wordsOf(text).filter((word) => word.length <= MAX_WORD_LENGTH);
    const readings = readingsOf(words.slice(0, MAX_WORDS));
    const matches = new Map<IndexedTool, { score: number; words: number }>();
    for (const word of readings) {
      for (const [tool, score] of scoreWord(word)) {
        const match = matches.get(tool) ?? { score: 0, words: 0 };
        matches.set(tool, { score: match.score + score ** WORD_SCORE_POWER, words: match.words + 1 });
      }
    }
    // A guess at a misspelling counts only where it explains every word.
    const isHeld = (at: number): boolean =>
      readings[at]?.some(({ terms }) => terms.every((term) => index.has(term))) ?? false;
    const things = [...readings.keys()].filter((at) => !isCommonVerb(words[at] as string));
    if (!things.every(isHeld) && !things.some((at) => isHeld(at) && known.has(stem(words[at] as string))))
      return new Map();

    const asked = new Set(readings.flat().flatMap(({ terms }) => terms));
    if (FIRST_PERSON.test(text)) for (const term of ONESELF) asked.add(term);
    const scores = [...matches].map(([tool, { score, words }]): [IndexedTool, number] => [
      tool,
      score *
        words ** WORDS_MATCHED_POWER *
        OBSCURITY_DISCOUNT ** tool.obscurity *
        suitability(wanted, tool.purpose) *
        (1 + TITLE_COVERAGE * Math.max(...tool.titles.map((title) => coverage(title, asked)))),
    ]);
    return asShares(scores);
  }

  /** Tool names, best first. None where nothing fits. */
  function search(query: string, limit: number): string[] {
    const { text, parts, namesRecord } = parseRequest(query, (word) => known.has(stem(word)));
    const purpose = purposeOf(text);
    const whole = rank(text, purpose);
    const scores: Scores = new Map([...whole].map(([tool, score]) => [tool, parts.length > 0 ? WHOLE * score : score]));
    for (const part of parts) {
      // The rest of the request says which of several like tools is meant.
      const inContext = [...rank(part, purposeOf(part) ?? purpose)].map(([tool, score]): [IndexedTool, number] => [
        tool,
        score ** 2 * (whole.get(tool) ?? 0) ** CONTEXT_POWER,
      ]);
      for (const [tool, score] of asShares(inContext)) scores.set(tool, Math.max(scores.get(tool) ?? 0, score));
    }
    const isTask = parts.length > 0 || wordsOf(text).length > LONGEST_TITLE;
    return withPrerequisites(scores, { namesRecord, isPersonal: FIRST_PERSON.test(text), isTask })
      .slice(0, limit)
      .map(({ name }) => name);
  }

  return { search };
}
