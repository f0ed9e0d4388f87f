// Does a write move or commit money?
import { type Evidence, hasField, objectIn, pathVerbs } from './evidence.js';
import { AMOUNT_FIELD } from './fields.js';
import * as is from './vocabulary.js';

const RECIPIENT_FIELD =
  /^(destination|to|destino)(_(account|wallet|address))?(_u?id)?$|^(recipient|beneficiary|payee|receiver|creditor|iban|destinatario|favorecido)(_u?id)?$/;
const PAYMENT_FIELD = /^(payment_(method|source|token)\w*|card_(number|token)|cvv|cvc|(forma|metodo)_(de_)?pagamento)$/;
const PAYEE = /payee|beneficiar|(bank|external)_?account|payout_(method|account|setting)/;
const COLLECTION_FIELD = /payment|pagamento|auto_|collection|charge/;
const MARKET_FIELD = /^((limit|stop)_price|time_in_force|tif|leverage)$/;
/** Changing one of these may change what is owed, or when. */
const TERMS_FIELD =
  /^(status|state|situacao|items|phases|plan|price|quantity|rooms|seats|value|total|schedule\w*)(_id)?$/;

/** `payment methods`, `forma de pagamento` and `Apple Pay` are about money, and move none. */
function isLabel(words: readonly string[], index: number): boolean {
  const [twoBefore = '', before = '', after = ''] = [words[index - 2], words[index - 1], words[index + 1]];
  return is.HOLDER(after) || (before === 'de' && is.HOLDER(twoBefore)) || (words[index] === 'pay' && is.HOLDER(before));
}

/** The first phrase's word that fits. Two words may be one, as in `cash-out`. */
function findWord(fits: is.Words, phrases: (readonly string[])[]): string | undefined {
  for (const words of phrases)
    for (const [index, word] of words.entries()) {
      const found = fits(word)
        ? word
        : [word + (words[index + 1] ?? '')].find((pair) => pair.length > word.length + 1 && fits(pair));
      if (found && !isLabel(words, index)) return found;
    }
  return undefined;
}

/** Why it may move money, or `undefined` where nothing says so. */
export function moneyReason(evidence: Evidence, isUpdate: boolean): string | undefined {
  const { steps, last, id, headline, fields, hasOpenBody } = evidence;
  const hasAmount = hasField(evidence, AMOUNT_FIELD);
  if (hasAmount && hasField(evidence, RECIPIENT_FIELD)) return 'It takes an amount and a recipient.';
  if (hasField(evidence, MARKET_FIELD)) return 'An order on a market may be filled at once.';

  if (PAYEE.test(last.join('_'))) return 'It says where money is paid to.';

  const isDescribed = !hasOpenBody && fields.some(({ ref }) => !ref.startsWith('path.'));
  const setsTerms = hasField(evidence, TERMS_FIELD);
  const keepsTerms = isDescribed && !hasAmount && !setsTerms;
  if (isUpdate && keepsTerms && !is.MONEY(headline[0] ?? '')) return undefined;
  // To subscribe to an issue or to events is to watch them.
  const isPriced = evidence.dealsInMoney || hasField(evidence, /^(plan|price|quantity|payment|product)/);
  const onlyWatches =
    !isPriced ||
    [...steps.flat(), ...headline].some(
      (each) => is.LIGHT(each) || is.HOOKS(each) || /^(un)?(watch|follow)/.test(each),
    );
  const commits = (each: string): boolean => is.COMMITMENTS(each) && !(onlyWatches && each.startsWith('subscri'));
  // A call is transferred too, and a screen captured.
  const isHandover = [...steps.flat(), ...headline].some((each) => /^(calls?|playback|chats?)$/.test(each));
  const moves = (each: string): boolean =>
    is.MONEY(each) &&
    (hasAmount || (each === 'transfer' ? !isHandover : evidence.dealsInMoney || !/^(captures?|reverse)$/.test(each)));
  const word =
    findWord(moves, [...steps.toReversed(), id, headline.slice(0, 7)]) ??
    (hasAmount ? findWord(is.WITH_AMOUNT, steps) : undefined) ??
    findWord(commits, hasAmount ? steps : [setsTerms ? last : last.slice(-1), objectIn(headline).slice(-1)]);
  if (word) return `"${word}" says that it may move or commit money.`;
  const subscribes = [headline[0], ...last].some((each) => /^subscribes?$/.test(each ?? ''));
  if (
    subscribes &&
    /\b(plan|price|tier)/.test([...steps.flat(), ...headline, ...fields.map(({ name }) => name)].join(' '))
  )
    return 'To subscribe to a plan commits money.';
  if (hasAmount && /invoice_?(item|line)/.test(last.join('_'))) return 'It changes what someone is billed.';
  const isIssued =
    [headline[0] ?? '', ...pathVerbs(evidence)].some(is.SENDS) &&
    [...steps.flat(), ...objectIn(headline)].some(is.BILLS);
  if (isIssued) return 'To send a bill asks someone for money.';
  if (!isUpdate && last.some(is.BILLS) && hasField(evidence, COLLECTION_FIELD)) return 'It may be collected at once.';
  const isPaid = !isUpdate && fields.some(({ name, required }) => required && PAYMENT_FIELD.test(name));
  return isPaid ? 'It takes a means of payment.' : undefined;
}
