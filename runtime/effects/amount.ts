// How much one call moves. An amount that is in any doubt is no amount, and so is past every limit.
import Big from 'big.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { valuesAt } from '../core/field-path.js';
import { isContainer } from '../core/json.js';
import { decimalsOf, type Money, moneyOf } from './format.js';

const DECIMAL = /^-?\d{1,30}(\.\d{1,18})?(e[+-]?\d{1,2})?$/i;
const CURRENCY = /^[A-Z][A-Z\d]{2,9}$/;

/** What a placeholder or an amount may name: the parts of the call, and `record`. */
export type Values = Record<string, unknown>;

/** Of alternatives joined by `|`, the first that the call or the record has. Where there is none, the last. */
export const chosen = (values: Values, refs: string): string =>
  refs.split('|').reduceRight((later, ref) => (givenAt(values, ref).length > 0 ? ref : later));

export const givenAt = (values: Values, ref: string): unknown[] =>
  valuesAt(values, ref).filter((value) => value !== null && value !== undefined);

const decimalOf = (value: unknown): Big | undefined =>
  !isContainer(value) && DECIMAL.test(String(value)) ? new Big(String(value)) : undefined;

/** Gives `null` where the call should name one currency, and does not. */
function currencyOf({ safety: { amount } }: ToolDeclaration, values: Values): string | undefined | null {
  if (!amount?.currency) return undefined;
  const ref = chosen(values, amount.currency);
  if (CURRENCY.test(ref)) return ref;
  const [code, ...others] = new Set(givenAt(values, ref).map((each) => String(each).toUpperCase()));
  if (code === undefined) return amount.minorUnits ? null : undefined;
  return others.length === 0 && CURRENCY.test(code) ? code : null;
}

/** A value of the amount's own field, such as the price that an update replaces. It keeps its sign. */
export function asMoney(tool: ToolDeclaration, values: Values, value: unknown): Money | undefined {
  const decimal = value instanceof Big ? value : decimalOf(value);
  const currency = currencyOf(tool, values);
  if (!decimal || currency === null) return undefined;
  const money = moneyOf(
    tool.safety.amount?.minorUnits ? decimal.times(`1e-${decimalsOf(currency)}`) : decimal,
    currency,
  );
  return decimal.lt(0) ? { ...money, value: `-${money.value}` } : money;
}

/** The read-back reads one record, so it cannot price a call that names several. */
function namesSeveralRecords({ followUp }: ToolDeclaration, values: Values): boolean {
  const { path, query } = followUp?.readBack ?? {};
  return Object.values({ ...path, ...query }).some((ref) => givenAt(values, ref).length > 1);
}

/** Whether a list on the way has an item with no value, such as a payment that a batch names by its id. */
const isMissingFromAnItem = (values: Values, ref: string): boolean =>
  [...ref.matchAll(/\./g)].some(
    ({ index }) => givenAt(values, ref.slice(0, index)).flat().length > givenAt(values, ref).length,
  );

/** The sum, where the value is in each item of a list. A negative item cannot hide another. */
export function amountOf(tool: ToolDeclaration, values: Values): Money | undefined {
  const { value: refs = '', times } = tool.safety.amount ?? {};
  const value = chosen(values, refs);
  if (!value || (value.startsWith('record.') && namesSeveralRecords(tool, values))) return undefined;
  if (isMissingFromAnItem(values, value)) return undefined;
  const prices = givenAt(values, value).map(decimalOf);
  const quantities = times ? givenAt(values, times).map(decimalOf) : [];
  if (prices.length === 0 || (quantities.length > 0 && quantities.length !== prices.length)) return undefined;
  let sum = new Big(0);
  for (const [index, price] of prices.entries()) {
    const quantity = quantities.length > 0 ? quantities[index] : new Big(1);
    // An API may well take a quantity of 0 for its default.
    if (!price || !quantity?.gt(0)) return undefined;
    sum = sum.plus(price.times(quantity).abs());
  }
  return asMoney(tool, values, sum);
}
