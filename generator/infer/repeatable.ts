import { actionOf } from './action.js';
import type { Evidence } from './evidence.js';
import { moneyReason } from './money.js';
import * as is from './vocabulary.js';

/** A change that counts from what is there. `op` is JSON Patch's, which may append. */
const RELATIVE = /(^|_)(increment|decrement|inc|delta|append|prepend|adjust(ment)?|increase|decrease)s?(_|$)|^op$/;

/** In `/pay/{invoice}` the id belongs to a verb, and not to a collection. */
function isAction({ last: [word = ''], headline: [verb = ''] }: Evidence): boolean {
  const acts =
    (is.PLAIN_ACTS(word) && !is.UPDATES(word)) || is.LOSES(word) || (is.MONEY(word) && !/ment|pix|ted/.test(word));
  return is.MONEY(verb) || (acts && !word.endsWith('s'));
}

/** Whether it sets or removes the record at its own path. In doubt it does not: the cost is a held repeat. */
export function inferRepeatable(evidence: Evidence): boolean {
  const { method, endsWithId, sibling, fields } = evidence;
  if (!endsWithId && sibling !== 'record') return false;
  if (method === 'DELETE') return true;
  const [verb = ''] = actionOf(evidence).verbs;
  const accumulates = [verb, evidence.headline[0] ?? '', ...fields.map(({ name }) => name)].some((name) =>
    RELATIVE.test(name),
  );
  if (isAction(evidence) || accumulates) return false;
  if (method === 'PUT' || method === 'PATCH') return true;
  return method === 'POST' && endsWithId && is.UPDATES(verb) && !moneyReason(evidence, true);
}
