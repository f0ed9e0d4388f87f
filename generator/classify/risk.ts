import type { Risk } from '../../runtime/declaration/safety.js';
import type { Evidence } from './evidence.js';
import {
  ACTS,
  AMOUNT_FIELD,
  COMMERCE,
  COUNTERPARTY_FIELD,
  HARMLESS,
  HOLDER,
  IRREVERSIBLE,
  MONEY,
  PLAIN_ACTS,
  READS,
  UPDATES,
} from './vocabulary.js';

export interface Verdict {
  risk: Risk;
  reason: string;
}

const READ_METHODS = new Set(['GET', 'HEAD', 'OPTIONS', 'QUERY']);

export const isReadMethod = (method: string): boolean => READ_METHODS.has(method);

/** A money word that is not a mere label on a holder, in either language's word order. */
function moneyWord(words: string[], pattern: RegExp): string | undefined {
  return words.find(
    (word, index) =>
      (pattern.test(word) || (pattern === MONEY && MONEY.test(word + words[index + 1]))) &&
      !HOLDER.test(words[index + 1] ?? '') &&
      !(HOLDER.test(words[index - 2] ?? '') && words[index - 1] === 'de'),
  );
}

export const namesMoney = ({ segments }: Evidence): boolean => segments.some((words) => moneyWord(words, MONEY));

/** It changes a record that exists, and says so. */
export function isUpdate({ method, verb, idWords, endsWithId, isReadAsRecord, segments }: Evidence): boolean {
  if (ACTS.test(verb) || MONEY.test(verb)) return false;
  const saysSo = UPDATES.test(verb) || idWords.some((word) => UPDATES.test(word) && word !== 'put');
  const addressesRecord = endsWithId || isReadAsRecord || UPDATES.test(segments.at(-1)?.at(-1) ?? '');
  return addressesRecord && (saysSo || method === 'PATCH');
}

function irreversibleWord({ segments, idWords, headlineWords, verb }: Evidence): string | undefined {
  // "Add or remove members" does both.
  const joined = headlineWords.filter((_, index) => /^(or|and|ou|e)$/.test(headlineWords[index - 1] ?? ''));
  return [...segments.flat(), verb, ...idWords, ...joined].find((word) => IRREVERSIBLE.test(word));
}

function moneyReason(evidence: Evidence): string | undefined {
  const { segments, idWords, headlineWords, bodyFields, dealsInMoney, verb } = evidence;
  const hasAmount = bodyFields.some((field) => AMOUNT_FIELD.test(field));
  if (hasAmount && bodyFields.some((field) => COUNTERPARTY_FIELD.test(field)))
    return 'Its body has an amount and a recipient, so it may move money.';
  if (HARMLESS.test(segments.at(-1)?.at(-1) ?? '') && !MONEY.test(verb)) return undefined;
  if (
    isUpdate(evidence) &&
    !hasAmount &&
    !bodyFields.some((field) => /^(status|state|situacao|items|plan|price|quantity)(_id)?$/.test(field))
  )
    return undefined;
  const find = (pattern: RegExp, phrases: string[][]): string | undefined =>
    phrases.map((words) => moneyWord(words, pattern)).find(Boolean);
  const word =
    find(MONEY, [...segments.toReversed(), idWords, headlineWords.slice(0, 6)]) ??
    (dealsInMoney || hasAmount ? find(COMMERCE, segments.toReversed()) : undefined);
  return word && `"${word}" says that it may move money.`;
}

/** The verb of a GET that acts, as in `/files/{id}/delete` and `/auth.revoke`. */
function actingWord({ segments, idWords, headlineWords, verb, method }: Evidence): string | undefined {
  if (method !== 'GET') return undefined;
  const last = segments.at(-1) ?? [];
  const [opening = '', ...rest] = last;
  const isNounPhrase = /s$|^(info|history|url|link|preview|form|reason|policy|request|log)$/.test(rest.at(-1) ?? '');
  const inPath = [last.at(-1) ?? '', isNounPhrase ? '' : opening].find((word) => PLAIN_ACTS.test(word));
  if (inPath) return READS.test(verb) ? undefined : inPath;
  if (READS.test(verb) || idWords.some((word) => READS.test(word) && word !== 'get')) return undefined;
  const isVerb = (word: string): boolean => PLAIN_ACTS.test(word) || IRREVERSIBLE.test(word) || MONEY.test(word);
  // "Refund an order" acts. "Refund details" does not.
  const takesObject = /^(an?|the|uma?|o)$/.test(headlineWords[headlineWords.indexOf(verb) + 1] ?? '');
  if (isVerb(verb) && takesObject) return verb;
  const [first = ''] = idWords;
  const namesLastStep = isVerb(first) && first === last.join() && segments.length > 1 && !first.endsWith('s');
  const opensWithAct =
    PLAIN_ACTS.test(first) && !idWords.some((word) => READS.test(word)) && !/s$/.test(idWords.at(-1) ?? '');
  return opensWithAct || namesLastStep ? first : undefined;
}

export function inferRisk(evidence: Evidence): Verdict {
  const { method } = evidence;
  if (method === 'DELETE') return { risk: 'destructive', reason: 'DELETE removes a record.' };
  if (isReadMethod(method)) {
    const word = actingWord(evidence);
    if (!word) return { risk: 'read', reason: `${method} only reads.` };
    const isGrave = IRREVERSIBLE.test(word) || MONEY.test(word) || moneyReason(evidence);
    return { risk: isGrave ? 'destructive' : 'write', reason: `It is a ${method}, but "${word}" says that it acts.` };
  }
  const word = irreversibleWord(evidence);
  const reason = word ? `"${word}" says that it may not be undone.` : moneyReason(evidence);
  return reason ? { risk: 'destructive', reason } : { risk: 'write', reason: `${method} changes data.` };
}

/** Whether it sets or removes the record at its own path. In doubt it is not: the cost is a held repeat. */
export function inferRepeatable(evidence: Evidence): boolean {
  const { method, endsWithId, isReadAsRecord, segments, verb, idWords, bodyFields } = evidence;
  const last = segments.at(-1) ?? [];
  if (!['PUT', 'PATCH', 'DELETE', 'POST'].includes(method)) return false;
  if (!endsWithId && (method === 'POST' || !isReadAsRecord)) return false;
  if (last.some((word) => PLAIN_ACTS.test(word) && !UPDATES.test(word) && !IRREVERSIBLE.test(word))) return false;
  if (method === 'DELETE') return true;
  const [opening = ''] = idWords;
  const mayMoveMoney =
    [...last, verb, opening].some((word) => MONEY.test(word)) || bodyFields.some((field) => AMOUNT_FIELD.test(field));
  if (mayMoveMoney) return isUpdate(evidence) && !MONEY.test(opening === last[0] ? '' : opening);
  if (method !== 'POST' || isUpdate(evidence)) return true;
  return ![verb, ...last, ...idWords.filter((word) => word !== 'post')].some((word) => ACTS.test(word));
}
