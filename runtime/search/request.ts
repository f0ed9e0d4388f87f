// Takes a request apart: the names of records in it, and the several things that it asks for.
import { purposeOf, wordsOf } from './words.js';

export interface Request {
  /** Without names and courtesies, which would match operations only by chance. */
  text: string;
  /** Empty where it asks for one thing. */
  parts: string[];
  /** It has a name or a title, so a record must be looked up first. */
  namesRecord: boolean;
}

const MAX_LENGTH = 600;
const MAX_PARTS = 5;

const COURTESY =
  /^\W*((please|por favor|(can|could|would) you|help me( to)?|i (want|need|would like) to|i'd like to)\W+)+/i;
/** "Give" would otherwise ask for a write. */
const ASKING = /^(give|tell) me( about)?\b/i;
/** What a record is called is never one of the API's own words. */
const CALLED = /\b(and )?(called|named|titled|(name|call) it( as)?|chamad[oa]) +(["'“‘].{1,80}?["'”’](?!\p{L})|\S+)/giu;
const QUOTED = /(?<!\p{L})["'“‘]([^"“”]{1,80}?)["'”’](?!\p{L})/gu;
/** Capitalised words inside a sentence, with the small words that a title may have between them. */
const TITLE = /(?<=[\p{L}\p{N},:] +)\p{Lu}\p{Ll}[\p{L}'’]*(?::? +(?:(?:of|the|de|da|do) +)*\p{Lu}[\p{L}'’]*)*/gu;
const BREAK = /[,;.?!](?:\s|$)|\b(?:and then|and|then|after that|e depois|depois|e)\b(?=\s)/i;

export function parseRequest(query: string, isKnown: (word: string) => boolean): Request {
  let namesRecord = false;
  const dropName = (name: string, isQuoted: boolean): string => {
    // "Pull Request" and "Pix" may be the API's own words.
    const isOwnWords = wordsOf(name).every(isKnown);
    namesRecord ||= isQuoted || !isOwnWords;
    return isOwnWords ? name : ' ';
  };
  const bare = query.slice(0, MAX_LENGTH).replace(COURTESY, '').replace(ASKING, 'fetch');
  const unquoted = bare.replace(CALLED, () => dropName('', true)).replace(QUOTED, (name) => dropName(name, true));
  // Where Every Word Has A Capital, none marks a name.
  const stripped = /\s\p{Ll}{2}/u.test(unquoted) ? unquoted.replace(TITLE, (name) => dropName(name, false)) : unquoted;
  const text = wordsOf(stripped).length > 0 ? stripped : bare;

  const parts: string[] = [];
  for (const clause of text.split(BREAK).map((part) => part.trim().replace(COURTESY, ''))) {
    const earlier = parts.at(-1);
    // A few words with no verb, as in "cards and banks", go on with the clause before.
    if (earlier !== undefined && !purposeOf(clause) && wordsOf(clause).length < 3)
      parts.splice(-1, 1, `${earlier} ${clause}`);
    // In "close it", the clause before says what is closed.
    else parts.push(wordsOf(clause).length > 1 ? clause : `${clause} ${wordsOf(earlier ?? '').at(-1) ?? ''}`);
  }
  return { text, parts: parts.length > 1 ? parts.slice(0, MAX_PARTS) : [], namesRecord };
}
