import type { Evidence } from './evidence.js';
import { hasField, isUpdate, moneyReason } from './money.js';
import { ACTS, AMOUNT_FIELD, IRREVERSIBLE, MONEY, PLAIN_ACTS, UPDATES } from './vocabulary.js';

/** In `/pay/{invoice}` the id belongs to a verb, and not to a collection. */
function isAction({ segments, method, verb }: Evidence): boolean {
  const last = segments.at(-1) ?? [];
  const isVerb = (word: string): boolean =>
    (PLAIN_ACTS.test(word) && !UPDATES.test(word)) ||
    IRREVERSIBLE.test(word) ||
    (MONEY.test(word) && !/ment|pix|ted/.test(word));
  const acts = (word: string): boolean => isVerb(word) && !word.endsWith('s');
  return method !== 'DELETE' && (MONEY.test(verb) || acts(last[0] ?? ''));
}

/** Whether it sets or removes the record at its own path. In doubt it does not: the cost is a held repeat. */
export function inferRepeatable(evidence: Evidence): boolean {
  const { method, endsWithId, isReadAsRecord, segments, verb, idWords } = evidence;
  if (isAction(evidence)) return false;
  if (method === 'PUT' || method === 'PATCH' || method === 'DELETE') return endsWithId || isReadAsRecord;
  if (method !== 'POST' || !endsWithId || moneyReason(evidence)) return false;
  if (isUpdate(evidence)) return true;
  const words = [verb, ...(segments.at(-1) ?? []), ...idWords];
  return !hasField(evidence, AMOUNT_FIELD) && !words.some((word) => ACTS.test(word));
}
