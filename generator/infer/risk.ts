import type { Risk } from '../../runtime/core/declaration/safety.js';
import type { Evidence } from './evidence.js';
import { moneyReason } from './money.js';
import { AMOUNT_FIELD, BACKUP, IRREVERSIBLE, MONEY, PLAIN_ACTS, READS, TRANSITIVE_ACTS } from './vocabulary.js';

export interface Verdict {
  risk: Risk;
  reason: string;
}

const READ_METHODS = new Set(['GET', 'HEAD', 'OPTIONS', 'QUERY']);

export const isReadMethod = (method: string): boolean => READ_METHODS.has(method);

function irreversibleWord({ segments, idWords, verbs, bodyFields, actions, finalState }: Evidence): string | undefined {
  const switches = bodyFields.filter((field) => /^(cancel|delete|destroy|purge|cancelar|excluir)$/.test(field));
  const named = [...segments.flat(), ...idWords, ...verbs];
  if (named.includes('restore') && named.some((word) => BACKUP.test(word))) return 'restore';
  return [...named, ...switches, ...actions].find((word) => IRREVERSIBLE.test(word)) ?? finalState;
}

const isGraveVerb = (word: string): boolean => IRREVERSIBLE.test(word) || MONEY.test(word);

/** `delete_requests` and `cancel_url` are things to read. */
const isNounPhrase = (words: string[]): boolean =>
  words.length > 1 && /s$|^(info|history|url|link|preview|form|reason|policy|request|log)$/.test(words.at(-1) ?? '');

/** The verb of a GET that acts, as in `/files/{id}/delete` and `/auth.revoke`. */
function actingWord({ segments, idWords, headlineWords, verb, queryFields, actions }: Evidence): string | undefined {
  if (READS.test(verb) || (/^executes?$/.test(verb) && headlineWords.includes('query'))) return undefined;
  const last = segments.at(-1) ?? [];
  const [opening = ''] = last;
  if (PLAIN_ACTS.test(opening) && !isNounPhrase(last)) return opening;
  // "Refund an order" acts. "Refund details" does not.
  const takesObject = /^(an?|the|all|this|your|uma?|o|tod[oa]s)$/.test(
    headlineWords[headlineWords.indexOf(verb) + 1] ?? '',
  );
  if (takesObject && (PLAIN_ACTS.test(verb) || TRANSITIVE_ACTS.test(verb) || isGraveVerb(verb))) return verb;
  // Generators open an id with the method, so `get` proves nothing.
  if (idWords.some((word) => READS.test(word) && word !== 'get')) return undefined;
  if (PLAIN_ACTS.test(last.at(-1) ?? '')) return last.at(-1);
  // `/transfer?amount=5` moves it. `/transfers?amount=5` is a filter, and `/transfer_fee?amount=5` a quote.
  const isMoneyVerb = last.length === 1 && MONEY.test(opening) && !opening.endsWith('s');
  if (isMoneyVerb && queryFields.some((field) => AMOUNT_FIELD.test(field))) return opening;
  const chosen = actions.find((word) => PLAIN_ACTS.test(word));
  if (chosen) return chosen;

  const [first = ''] = idWords;
  if (idWords.includes('get') || isNounPhrase(idWords)) return undefined;
  const namesLastStep = isGraveVerb(first) && first === last.join() && segments.length > 1 && !first.endsWith('s');
  return PLAIN_ACTS.test(first) || namesLastStep ? first : undefined;
}

export function inferRisk(evidence: Evidence): Verdict {
  const { method } = evidence;
  if (method === 'DELETE') return { risk: 'destructive', reason: 'DELETE removes a record.' };
  if (isReadMethod(method)) {
    const word = method === 'GET' ? actingWord(evidence) : undefined;
    if (!word) return { risk: 'read', reason: `${method} only reads.` };
    const isGrave = isGraveVerb(word) || irreversibleWord(evidence) || moneyReason(evidence);
    return { risk: isGrave ? 'destructive' : 'write', reason: `It is a GET, but "${word}" says that it acts.` };
  }
  const word = irreversibleWord(evidence);
  const reason = word ? `"${word}" says that it may not be undone.` : moneyReason(evidence);
  return reason ? { risk: 'destructive', reason } : { risk: 'write', reason: `${method} changes data.` };
}
