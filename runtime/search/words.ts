// From text to terms, and what a request's verb asks for.
import { stemmer as english } from '@orama/stemmers/english';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { VERBS } from './lexicon.js';

const FILLER = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have i if in into is it its just
  me my need of on one or our please should so some that the their them there these they this those to us want was we were
  will with would you your s t
  ao aos com como da das de dele deles do dos e ela ele em era essa esse esta este eu foi foram gostaria ja la mais meu
  meus minha minhas na nas no nos num numa o os ou para pela pelo por pra preciso pro que quero se sao ser seu seus sua
  suas tem tenho um uma umas uns`.split(/\s+/),
);

/** Lower-case words without accents, with `camelCase` and `snake_case` taken apart and filler words left out. */
export function wordsOf(text: string): string[] {
  const words = text
    .replace(/(\p{Ll})(\p{Lu}\p{Ll})/gu, '$1 $2')
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/\p{L}+|\p{N}+/gu);
  return words?.filter((word) => !FILLER.has(word)) ?? [];
}

/**
 * Both stemmers run on every word, since a query, and often a contract, mixes the two languages.
 * The Portuguese one needs back the accents that mark its suffixes.
 */
export function stem(word: string): string {
  const singular = word
    .replace(/oes$/, 'ao')
    .replace(/(?<=..)ais$/, 'al')
    .replace(/ens$/, (ending) => (/(ag|ord|it)ens$/.test(word) ? 'em' : ending));
  return portuguese(english(singular).replace(/cao$/, 'ção')).normalize('NFD').replace(/\p{M}/gu, '');
}

export const termsOf = (text: string): string[] => wordsOf(text).map(stem);

/** What a request, or an operation, is for. */
export type Purpose = keyof typeof VERBS;

const LONGEST_VERB = 2;

const BY_VERB = new Map(
  Object.entries(VERBS).flatMap(([purpose, groups]) =>
    groups.flat().map((verb) => [wordsOf(verb).join(' '), purpose as Purpose] as const),
  ),
);
const BY_STEM = new Map([...BY_VERB].map(([verb, purpose]) => [stem(verb), purpose]));

/** Any API has operations that get, create, update and delete, so these words alone find none. */
export const isCommonVerb = (word: string): boolean => (BY_VERB.get(word) ?? 'act') !== 'act';

/** Reads the purpose off a query's first words. "Open issues" names a thing, where "open an issue" asks for a write. */
export function purposeOf(query: string): Purpose | undefined {
  const words = wordsOf(query);
  const [first = ''] = words;
  if (/^(is|are|was|did|does|has|how (?!do|to|can)|why)\b/i.test(query)) return 'read';
  if (/^(make|mark|turn|move|tornar|deixar|marcar) (the|this|that|my|it|[oa]|ess[ea]) /i.test(query)) return 'update';
  const takesObject = new RegExp(`^\\W*${first} ((on|to) )?(an?|the|my|this|that|some\\w*) `, 'i').test(query);
  if (/^(open|new|all|complete|end|test)$/.test(first) && !takesObject && words.at(-1)?.endsWith('s')) return 'read';

  const known = BY_VERB.get(words.slice(0, LONGEST_VERB).join(' ')) ?? BY_VERB.get(first);
  if (known || /(ed|s|[ai]d[ao])$/.test(first)) return known;
  // An infinitive is a verb in Portuguese, but `user` and `order` only look like one.
  return BY_STEM.get(stem(first)) ?? (takesObject || /...[ai]r$|olver$/.test(first) ? 'act' : undefined);
}

/** How well an operation's purpose serves the one asked for. A query with no verb most often wants to look. */
export function suitability(asked: Purpose | undefined, offered: Purpose): number {
  if (asked === undefined) return offered === 'read' ? 1 : 0.85;
  if (asked === offered) return 1;
  if (asked === 'read' || offered === 'read') return 0.55;
  if (asked === 'act') return offered === 'delete' ? 0.85 : 1;
  return asked === 'delete' || offered === 'delete' ? 0.6 : 0.8;
}
