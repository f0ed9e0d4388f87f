// Does a write move money?
import type { Evidence } from './evidence.js';
import {
  ACCEPTS,
  ACTS,
  AMOUNT_FIELD,
  BATCH,
  COMMERCE,
  HARMLESS,
  HOLDER,
  MARKET,
  MARKET_FIELD,
  MARKET_ORDER,
  MONEY,
  ORDER,
  PAYMENT_FIELD,
  READS,
  RECIPIENT_FIELD,
  TERMS_FIELD,
  UPDATES,
  WITH_AMOUNT,
} from './vocabulary.js';

/** `payment methods`, `forma de pagamento` and `Apple Pay` are about money, and move none. */
function isLabel(words: string[], index: number): boolean {
  const [twoBefore = '', before = '', after = ''] = [words[index - 2], words[index - 1], words[index + 1]];
  return (
    HOLDER.test(after) || (before === 'de' && HOLDER.test(twoBefore)) || (words[index] === 'pay' && HOLDER.test(before))
  );
}

/** The first phrase's word that fits. Two words may be one, as in `top-up`. */
function findWord(pattern: RegExp, phrases: string[][]): string | undefined {
  for (const words of phrases)
    for (const [index, word] of words.entries()) {
      const found = [word, word + (words[index + 1] ?? '')].find((candidate) => pattern.test(candidate));
      if (found && !isLabel(words, index)) return found;
    }
  return undefined;
}

export const namesMoney = ({ segments }: Evidence): boolean => findWord(MONEY, segments) !== undefined;

export const namesMarket = ({ segments }: Evidence): boolean => findWord(MARKET, segments) !== undefined;

export const hasField = ({ bodyFields, queryFields }: Evidence, pattern: RegExp): boolean =>
  [...bodyFields, ...queryFields].some((field) => pattern.test(field));

/** It changes a record that exists, and says so. */
export function isUpdate({ method, verb, idWords, endsWithId, isReadAsRecord, segments }: Evidence): boolean {
  if (ACTS.test(verb) || MONEY.test(verb)) return false;
  const saysSo = UPDATES.test(verb) || idWords.some((word) => UPDATES.test(word) && word !== 'put');
  const addressesRecord = endsWithId || isReadAsRecord || UPDATES.test(segments.at(-1)?.at(-1) ?? '');
  return addressesRecord && (saysSo || method === 'PATCH');
}

/** Whatever its path is about, it only looks something up, annotates it, or changes fields that are not its terms. */
function leavesMoneyAlone(evidence: Evidence): boolean {
  const { segments, verb, bodyFields } = evidence;
  const last = segments.at(-1) ?? [];
  if (READS.test(verb) && !/^(return|check)/.test(verb) && !findWord(MONEY, [last])) return true;
  if (MONEY.test(verb) || hasField(evidence, AMOUNT_FIELD)) return false;
  if (HARMLESS.test(last.at(-1) ?? '') && !findWord(MONEY, [last.slice(0, -1)])) return true;

  const keepsTerms = bodyFields.length > 0 && !hasField(evidence, TERMS_FIELD);
  return keepsTerms && (isUpdate(evidence) || /^(accounts?|contas?|settings|domains?)$/.test(last.at(-1) ?? ''));
}

/** It places or changes an order on a market, as told by its fields or by the rest of the API. */
function isMarketOrder(evidence: Evidence): boolean {
  const { segments, hasMarket, verb } = evidence;
  const last = segments.at(-1) ?? [];
  if (READS.test(verb) || HARMLESS.test(last.at(-1) ?? '')) return false;
  return (hasMarket || hasField(evidence, MARKET_FIELD)) && findWord(MARKET_ORDER, segments) !== undefined;
}

/** Why it may move money, or `undefined` where nothing says so. */
export function moneyReason(evidence: Evidence): string | undefined {
  const { segments, idWords, headlineWords, dealsInMoney, method, verb } = evidence;
  const hasAmount = hasField(evidence, AMOUNT_FIELD);
  if (hasAmount && hasField(evidence, RECIPIENT_FIELD)) return 'It takes an amount and a recipient.';
  if (isMarketOrder(evidence)) return 'An order on a market may be filled at once.';
  if (leavesMoneyAlone(evidence)) return undefined;

  const steps = segments.toReversed();
  const isAccepted = dealsInMoney && ACCEPTS.test(steps[0]?.[0] ?? '');
  const isPaid = method === 'POST' && !isUpdate(evidence) && hasField(evidence, PAYMENT_FIELD);
  const opening = headlineWords.slice(0, HOLDER.test(headlineWords[6] ?? '') ? 7 : 6);
  const word =
    findWord(MONEY, [...steps, idWords, opening, evidence.actions]) ??
    (hasAmount ? findWord(WITH_AMOUNT, steps) : undefined) ??
    (dealsInMoney || hasAmount ? findWord(COMMERCE, steps) : undefined) ??
    (isAccepted || isPaid ? findWord(ORDER, steps) : undefined) ??
    (isAccepted || (dealsInMoney && ACCEPTS.test(verb)) ? findWord(BATCH, steps) : undefined);
  return word && `"${word}" says that it may move money.`;
}
