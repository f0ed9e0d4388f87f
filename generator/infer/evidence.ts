import { isVariable, segmentsOf, topicSegments } from '../contract/path-template.js';
import { splitWords } from '../names.js';
import { ACTS, HARMLESS_PAIRS, UPDATES } from './vocabulary.js';

/** What the contract says of an operation. */
export interface Described {
  method: string;
  path: string;
  givenId?: string;
  /** The contract's summary, or the first sentence of its description. */
  headline?: string;
  /** The first sentence of its description. */
  opening?: string;
  /** The body's own fields, in snake case. */
  bodyFields: string[];
  /** The query parameters that it cannot do without, in snake case. */
  queryFields: string[];
  /** What an `action` parameter or field may be. */
  actions: string[];
  /** Such as `expired`, where it can set no state that is not final. */
  finalState?: string;
  /** A GET on the same path gives one record, and not a list. */
  isReadAsRecord: boolean;
  /** The API has operations that plainly move money. */
  dealsInMoney: boolean;
  /** The API has trades, tickers or the like. */
  hasMarket: boolean;
}

/** The same, as words. */
export interface Evidence extends Described {
  /** The words of each segment that is no parameter or version. `auth.revoke` and `things:cancel` are two each. */
  segments: string[][];
  /** The path ends with the id of a record. */
  endsWithId: boolean;
  idWords: string[];
  headlineWords: string[];
  /** The headline's verb, where it opens with one. */
  verb: string;
  /** That verb, the description's, and those joined to either, as in "Add or remove". */
  verbs: string[];
}

const LEAD_IN =
  /^(this|endpoint|method|operation|api|call|will|use|used|to|allows?|lets?|you|bulk|batch|permanently|partially|manually|immediately|force|deprecated|beta|permite|para)$/;

const JOINER = /^(or|and|ou|e)$/;

/** `cancelorder` is two words, and `cancelled` one. */
const GLUED = /^(delete|remove|cancel|revoke|refund)(?!l?(?:ed|ing|ation|able)|a[rdmc]|d|rs?$)([a-z]{3,})$/;

const verbOf = (words: string[]): string => words.find((word) => !LEAD_IN.test(word)) ?? '';

function verbsOf(words: string[]): string[] {
  const start = words.indexOf(verbOf(words));
  const isVerb = (word = ''): boolean => ACTS.test(word) || UPDATES.test(word);
  const joined = words.slice(start, start + 5).filter((_, index) => {
    const [before = '', after = ''] = [words[start + index - 1], words[start + index + 1]];
    // In "Add, delete or update" and "Add/Edit/Delete" the punctuation is gone.
    const isListed =
      index > 0 && isVerb(before) && (JOINER.test(after) || isVerb(after) || isVerb(words[start + index - 2]));
    return JOINER.test(before) || isListed;
  });
  return [verbOf(words), ...joined];
}

function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const word of splitWords(text).flatMap((each) => GLUED.exec(each)?.slice(1) ?? each)) {
    const pair = `${words.at(-1)}_${word}`;
    if (HARMLESS_PAIRS.test(pair)) words[words.length - 1] = pair;
    else words.push(word);
  }
  return words;
}

export function evidenceOf(described: Described): Evidence {
  const { path, givenId = '', headline = '' } = described;
  const fixedQuery = /[?#](.*)/s
    .exec(path)?.[1]
    ?.replace(/\{[^}]*\}|\b(action|method|op|operation|cmd|command)=/gi, '');
  const steps = [...topicSegments(path), fixedQuery ?? ''].flatMap((segment) => segment.split(/[.:]/));
  const headlineWords = wordsOf(headline);
  const last = segmentsOf(path).at(-1);
  return {
    ...described,
    segments: steps.map(wordsOf).filter((words) => words.length > 0 && !/^(json|xml|php)$/.test(words.join())),
    endsWithId:
      isVariable(last) && !/^\{(action|operation|command|verb|method|event|acao)\}/i.test(last ?? '') && !fixedQuery,
    idWords: wordsOf(givenId),
    headlineWords,
    verb: verbOf(headlineWords),
    verbs: [...verbsOf(headlineWords), ...verbsOf(wordsOf(described.opening ?? ''))],
  };
}
