// One write in words: its sentence, its amount and what it changes. The preview, the form and the page all show this.
import { hash } from 'node:crypto';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import { changeAt } from '../core/field-path.js';
import { isContainer, isObject, type JsonObject, stringifyJson } from '../core/json.js';
import { MESSAGES } from '../i18n/index.js';
import { amountOf, asMoney, chosen, givenAt, type Values } from './amount.js';
import { formatIfTime, formatMoney, type Locale, type Money } from './format.js';
import { type Change, changesOf, factsOf, nameField, unwrapped } from './record.js';
import { shortened, visible } from './text.js';

export interface Effect {
  sentence: string;
  amount?: Money;
  /** For an update, each value that differs from the record's, in the person's format. */
  changes: { field: string; from?: string; to: string }[];
  /** The values of the record that the person is shown, by field. If one changes, they are asked again. */
  shown: Record<string, string>;
}

/** `{body.name}`, or `{record.name|path.id}` for the first that has a value. */
const PLACEHOLDER = /\{((?:amount|changes|values|record|(?:path|query|headers|cookies|body)\.)[^{}]*)\}/g;

/** A placeholder, or a part in square brackets, which is left out when a placeholder in it has no value. */
const PART = /\[((?:[^[\]{}]*\{[^{}]+\})+[^[\]{}]*)\]|\{[^{}]+\}/g;

const MAX_VALUE_LENGTH = 60;
const MAX_LONG_LENGTH = 200;
const MAX_LISTED = 3;
const MAX_CHANGES = 50;

const textOf = (value: unknown): string => (isContainer(value) ? stringifyJson(value) : String(value));

/** The end of an address's host decides where it leads, so it gets more room. */
const inline = (text: string): string =>
  visible(shortened(text, /^https?:\S+$/.test(text) ? MAX_LONG_LENGTH : MAX_VALUE_LENGTH));

/** Fills one tool's sentence for one call, and notes each value of the record that it uses. */
class Description {
  readonly shown: Record<string, string> = {};
  readonly amount: Money | undefined;
  readonly changes: Change[];
  readonly #tool: ToolDeclaration;
  readonly #values: Values;
  readonly #record: JsonObject;
  /** The references that give this call's amount and its currency. */
  readonly #moneyRefs: string[];
  readonly #locale: Locale;

  constructor(tool: ToolDeclaration, args: CallArguments, record: unknown, locale: Locale) {
    this.#tool = tool;
    this.#values = { ...args, record };
    this.#record = unwrapped(record);
    this.#locale = locale;
    const { value = '', currency = '' } = tool.safety.amount ?? {};
    this.#moneyRefs = [value, currency].map((refs) => chosen(this.#values, refs));
    this.amount = amountOf(tool, this.#values);
    const isUpdate = /^(PUT|PATCH)$/.test(tool.request.method) || tool.safety.effect?.includes('{changes}');
    this.changes = isUpdate ? changesOf(args.body, this.#record) : [];

    const { volatile = [] } = tool.followUp?.readBack ?? {};
    const steady = volatile.reduce((value, path) => changeAt(value, path, () => undefined), record);
    for (const [field, value] of factsOf(unwrapped(steady))) this.#show(field, value);
    for (const { field, from } of this.changes) if (from !== undefined) this.#show(field, from);
    for (const ref of this.#moneyRefs) this.#valuesOf(ref);
  }

  fill(template: string): string {
    const { notGiven } = MESSAGES[this.#locale.language].effects;
    return template.replace(PART, (part, optional: string | undefined) => {
      let isWhole = true;
      const filled = (optional ?? part).replace(PLACEHOLDER, (_match, refs: string) => {
        const text = refs.split('|').reduce<string | undefined>((found, ref) => found ?? this.#textFor(ref), undefined);
        isWhole &&= text !== undefined;
        return text ?? notGiven;
      });
      return optional && !isWhole ? '' : filled;
    });
  }

  /** In the person's format, where it is the amount or a time. */
  format(field: string, value: unknown): string {
    const money = this.#isAmount(field) && asMoney(this.#tool, this.#values, value);
    if (money) return formatMoney(money, this.#locale);
    if (value === null || value === '') return MESSAGES[this.#locale.language].effects.empty;
    return formatIfTime(textOf(value), this.#locale);
  }

  #isAmount(field: string): boolean {
    return this.#moneyRefs[0]?.replace(/^\w+\.(data\.)?/, '') === field;
  }

  #show(field: string, value: unknown): void {
    const text = this.#isAmount(field) ? this.format(field, value) : textOf(value);
    // It is also what is compared, so a digest stands for what is cut off.
    const rest = text.length > MAX_LONG_LENGTH ? ` (${hash('sha256', text).slice(0, 16)})` : '';
    this.shown[field] = shortened(text, MAX_LONG_LENGTH) + rest;
  }

  #valuesOf(ref: string): unknown[] {
    const values = givenAt(this.#values, ref).filter((value) => value !== '');
    const field = /^record\.(?:data\.)?(.+)/.exec(ref)?.[1];
    if (field && values.length > 0) this.#show(field, values.length > 1 ? values : values[0]);
    return values;
  }

  #textFor(ref: string): string | undefined {
    if (ref === 'amount') return this.#amountText();
    if (ref === 'changes') return this.#changesText();
    if (ref === 'values') return this.#valuesText();
    if (ref === 'record') {
      const field = nameField(this.#record);
      if (field) this.#show(field, this.#record[field]);
      return field && inline(textOf(this.#record[field]));
    }
    const values = this.#valuesOf(ref).flat();
    return this.#list(values.map((value) => inline(formatIfTime(textOf(value), this.#locale))));
  }

  /** What cannot be read as money is quoted as it will be sent. */
  #amountText(): string | undefined {
    const [value = ''] = this.#moneyRefs;
    const given = givenAt(this.#values, value).map(textOf);
    const sign = given.length === 1 && given[0]?.startsWith('-') ? '-' : '';
    if (this.amount) return formatMoney({ ...this.amount, value: sign + this.amount.value }, this.#locale);
    const quoted = value.startsWith('record.') ? undefined : this.#list(given.map((text) => `"${inline(text)}"`));
    return quoted && this.#tool.safety.amount?.minorUnits
      ? MESSAGES[this.#locale.language].effects.inMinorUnits(quoted)
      : quoted;
  }

  #changesText(): string | undefined {
    const amountFirst = this.changes.toSorted(
      (a, b) => Number(this.#isAmount(b.field)) - Number(this.#isAmount(a.field)),
    );
    const texts = amountFirst.map(({ field, from, to }) => {
      const values = [from, to].flatMap((value) => (value === undefined ? [] : inline(this.format(field, value))));
      if (this.#isAmount(field) && from !== undefined) return values.join(' → ');
      const quoted = values.map((text) => (text.includes(' ') && !this.#isAmount(field) ? `"${text}"` : text));
      return `${inline(field)} ${from === undefined ? '→ ' : ''}${quoted.join(' → ')}`;
    });
    return this.#list(texts, '; ');
  }

  /** What the call sends beside its amount: first what says how much and to whom. */
  #valuesText(): string | undefined {
    const { query, body } = this.#values;
    const sent = { ...(isObject(query) && query), ...(isObject(body) && body) };
    const plain = Object.entries(sent).filter(([, value]) => !isContainer(value) && value !== null);
    const said = this.#amountText() ? this.#moneyRefs.map((ref) => ref.replace(/^\w+\./, '')) : [];
    const fields = [...new Map([...factsOf(sent), ...plain])].filter(([field]) => !said.includes(field));
    return this.#list(fields.map(([field, value]) => `${inline(field)}: ${inline(this.format(field, value))}`));
  }

  #list(texts: string[], separator = ', '): string | undefined {
    const more =
      texts.length > MAX_LISTED ? MESSAGES[this.#locale.language].effects.andMore(texts.length - MAX_LISTED) : '';
    return texts.slice(0, MAX_LISTED).join(separator) + more || undefined;
  }
}

/** The sentence or the amount cannot be whole without the read-back. */
export const needsRecord = ({ safety: { effect = '', amount } }: ToolDeclaration): boolean =>
  /[{|](record|changes)/.test(effect) || /\brecord\./.test(`${amount?.value} ${amount?.currency}`);

/** The arguments and the record must have been masked. */
export function describeEffect(tool: ToolDeclaration, args: CallArguments, record: unknown, locale: Locale): Effect {
  const description = new Description(tool, args, record, locale);
  const sentence = description.fill(tool.safety.effect ?? tool.summary);
  const changes = description.changes.slice(0, MAX_CHANGES).map(({ field, from, to }) => ({
    field,
    ...(from !== undefined && { from: shortened(description.format(field, from), MAX_LONG_LENGTH) }),
    to: shortened(description.format(field, to), MAX_LONG_LENGTH),
  }));
  const { amount, shown } = description;
  return { sentence, ...(amount && { amount }), changes, shown };
}
