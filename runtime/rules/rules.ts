// What one owner allows. Where rules overlap, the strictest wins.
import Big from 'big.js';
import { lazy } from '../core/async.js';
import type { Catalog } from '../core/declaration/catalog.js';
import { Refusal } from '../core/result.js';
import { formatMoney, type Money, moneyOf } from '../effects/format.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import type { Transaction } from '../journal/store.js';
import { type Rule, readRulesFile, toolsFor } from './file.js';

export interface RulesOptions {
  file?: string;
  /** Tools, operation ids and groups. All else is denied. */
  allow?: string[];
}

/** A write as the rules see it. One with no `amount` is past every limit on its tool. */
export interface Spend {
  tool: string;
  amount?: Money;
}

/** `confirm` means that no person is needed. With neither field, the tool's own gate decides. */
export interface Verdict {
  refusal?: Refusal;
  gate?: 'approval' | 'confirm';
}

export interface RuleInForce extends Pick<Rule, 'names' | 'deny' | 'approve'> {
  approveAbove?: Money;
  each?: Money;
  day?: Money;
  /** Towards `day`, in the last 24 hours. */
  spent?: Money;
}

export interface RulesInForce {
  hide: string[];
  allow?: string[];
  rules: RuleInForce[];
}

/** A start that only reads needs no SQL. */
const loadSpending = lazy(() => import('../journal/spending.js'));

const spentUnder = async (tx: Transaction, account: string, { tools, currency }: Rule): Promise<Big> =>
  (await loadSpending()).spentInADay(tx, account, tools, currency);

export class Rules {
  /** Paths to mask wherever a model could see them. */
  readonly hide: string[];
  readonly #catalog: Catalog;
  readonly #rules: Rule[];
  readonly #allow: string[] | undefined;
  readonly #denied = new Set<string>();
  /** The tools that declare no currency, whose amounts are taken to be in that of the limit. */
  readonly #withoutCurrency: Set<string>;
  readonly #say: Messages['rules'];

  /** Throws a `UsageError` for a file or a name that cannot work. */
  constructor(catalog: Catalog, { file, allow }: RulesOptions) {
    const { hide, rules } = file === undefined ? { hide: [], rules: [] } : readRulesFile(file, catalog);
    this.hide = hide;
    this.#catalog = catalog;
    this.#rules = rules;
    this.#allow = allow;
    this.#say = MESSAGES[catalog.api.language].rules;
    this.#withoutCurrency = new Set(catalog.tools.filter(({ amount }) => !amount?.currency).map(({ name }) => name));
    const allowed = new Set(allow?.flatMap((name) => toolsFor(catalog, name, '--allow')) ?? catalog.tools);
    for (const tool of catalog.tools)
      if (!allowed.has(tool) || this.#rulesOn(tool.name).some(({ deny }) => deny)) this.#denied.add(tool.name);
  }

  denies(tool: string): boolean {
    return this.#denied.has(tool);
  }

  /** Whether a person must approve every write of this tool. */
  alwaysAsks(tool: string): boolean {
    return this.#rulesOn(tool).some(({ approve }) => approve);
  }

  needsAmount(tool: string): boolean {
    return this.#rulesOn(tool).some(({ each, day }) => each ?? day);
  }

  /**
   * Judges writes that would all be sent: one in the transaction that claims it, or a plan's before anyone is asked.
   * The verdict holds for as long as the transaction does.
   */
  async judge(tx: Transaction, account: string, writes: Spend[]): Promise<Verdict> {
    const spent = new Map<Rule, Big>();
    const planned = new Map<Rule, Big>();
    const gates = new Set<Verdict['gate']>();

    for (const { tool, amount } of writes) {
      if (this.denies(tool)) return { refusal: this.denial(tool) };
      if (this.alwaysAsks(tool)) gates.add('approval');
      const limits = this.#rulesOn(tool).filter(({ each, day }) => each ?? day);
      const isInItsCurrency = ({ currency }: Rule): boolean =>
        currency === amount?.currency || this.#withoutCurrency.has(tool);
      const fitting = amount ? limits.filter(isInItsCurrency) : [];
      if (!amount || fitting.length === 0) {
        if (limits.some(({ each, approveAbove }) => each ?? !approveAbove))
          return this.#refuse(amount ? this.#say.otherCurrency(tool, amount.currency) : this.#say.noAmount(tool));
        gates.add(limits.length > 0 ? 'approval' : undefined);
        continue;
      }
      for (const rule of fitting) {
        const { each, day, approveAbove } = rule;
        if (each?.lt(amount.value))
          return this.#refuse(
            this.#say.overEach(tool, this.#format(rule, new Big(amount.value)), this.#format(rule, each)),
          );
        if (!day) continue;
        if (!spent.has(rule)) spent.set(rule, await spentUnder(tx, account, rule));
        planned.set(rule, new Big(amount.value).plus(planned.get(rule) ?? 0));
        if (approveAbove) gates.add(approveAbove.lt(amount.value) ? 'approval' : 'confirm');
      }
    }

    for (const [rule, sum] of planned) {
      const { day = sum, approveAbove } = rule;
      const used = spent.get(rule) as Big;
      if (used.plus(sum).lte(day)) continue;
      if (approveAbove) gates.add('approval');
      else {
        const left = used.lt(day) ? day.minus(used) : new Big(0);
        const [asked, limit, rest] = [sum, day, left].map((value) => this.#format(rule, value)) as [
          string,
          string,
          string,
        ];
        return this.#refuse(this.#say.overDay(asked, limit, rest));
      }
    }
    return gates.has('approval') ? { gate: 'approval' } : gates.has('confirm') ? { gate: 'confirm' } : {};
  }

  /** What a call to a denied tool is told. */
  denial(tool: string): Refusal {
    return new Refusal('scope', this.#say.denied(tool), this.#say.deniedNext, { code: 'denied' });
  }

  async inForce(tx: Transaction, account: string): Promise<RulesInForce> {
    const rules: RuleInForce[] = [];
    for (const rule of this.#rules) {
      const { names, deny, approve, approveAbove, each, day, currency } = rule;
      const money = (value?: Big): Money | undefined => value && moneyOf(value, currency);
      const spent = money(day && (await spentUnder(tx, account, rule)));
      rules.push({
        names,
        deny,
        approve,
        approveAbove: money(approveAbove),
        each: money(each),
        day: money(day),
        spent,
      });
    }
    return { hide: this.hide, allow: this.#allow, rules };
  }

  #rulesOn(tool: string): Rule[] {
    return this.#rules.filter(({ tools }) => tools.has(tool));
  }

  #format({ currency }: Rule, value: Big): string {
    return formatMoney(moneyOf(value, currency), this.#catalog.api);
  }

  #refuse(message: string): Verdict {
    return { refusal: new Refusal('scope', message, this.#say.limitNext, { code: 'limit' }) };
  }
}
