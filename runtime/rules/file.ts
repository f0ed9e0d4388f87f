// Reads the owner's rules. A rule that would not do what it seems to say stops the start, with its line.
import Big from 'big.js';
import type { Catalog, CatalogTool } from '../core/declaration/catalog.js';
import { UsageError } from '../core/errors.js';
import { nearest, toolsNamed } from '../core/nearest.js';
import { readYaml, type YamlNode } from './yaml.js';

export interface Rule {
  /** As the file has them. Empty for a rule on every tool. */
  names: string[];
  tools: Set<string>;
  deny: boolean;
  approve: boolean;
  approveAbove?: Big;
  each?: Big;
  day?: Big;
  /** Of the three amounts. Absent where neither the rule nor its tools name one. */
  currency?: string;
}

export interface RulesFile {
  hide: string[];
  rules: Rule[];
}

const CURRENCY = /^[A-Z][A-Z\d]{2,9}$/;
const FIELD_PATH = /^((\*\*|[^\s.*$[\],][^.*[\],]*)\.)*[^\s.*$[\],][^.*[\],]*$/;

/** Like `toolsNamed`, but an operation that the overlay switched off may be named too. */
export const toolsFor = ({ tools, disabled }: Catalog, name: string, place: string): CatalogTool[] =>
  disabled.some(({ operationId }) => operationId === name) ? [] : toolsNamed(name, tools, place);

const listed = (tools: CatalogTool[]): string =>
  tools
    .slice(0, 8)
    .map(({ name }) => name)
    .join(', ') + (tools.length > 8 ? ` and ${tools.length - 8} more` : '');

class Reader {
  readonly problems: { line: number; message: string }[] = [];
  readonly #catalog: Catalog;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  file(root: YamlNode): RulesFile {
    const { hide, rules } = this.#mapping(root, 'The file', ['hide', 'rules']);
    const read = this.#list(rules).map((node) => ({ node, ...this.#rule(node) }));
    const denied = new Set(read.flatMap(({ rule }) => (rule.deny ? [...rule.tools] : [])));
    for (const { node, rule, tools } of read) {
      const writes = tools.filter(({ risk, name }) => risk !== 'read' && !denied.has(name));
      if (rule.each || rule.day) this.#checkAmounts(node, rule, writes);
    }
    return { hide: this.#list(hide).map((node) => this.#path(node)), rules: read.map(({ rule }) => rule) };
  }

  #report({ line }: YamlNode, message: string): undefined {
    this.problems.push({ line, message });
  }

  #rule(node: YamlNode): { rule: Rule; tools: CatalogTool[] } {
    const before = this.problems.length;
    const given = this.#mapping(node, 'A rule', ['tools', 'limit', 'approveAbove', 'approve', 'deny']);
    const limit = given.limit ? this.#mapping(given.limit, 'A limit', ['each', 'day', 'currency']) : {};
    const names = this.#list(given.tools);
    const tools = given.tools ? names.flatMap((name) => this.#tools(name)) : this.#catalog.tools;
    const rule: Rule = {
      names: names.map(({ text = '' }) => text),
      tools: new Set(tools.map(({ name }) => name)),
      deny: this.#flag(given.deny),
      approve: this.#flag(given.approve),
      approveAbove: this.#amount(given.approveAbove),
      each: this.#amount(limit.each),
      day: this.#amount(limit.day),
      currency: limit.currency?.text?.toUpperCase(),
    };
    const { deny, approve, approveAbove, each, day, currency = '' } = rule;
    const flaws: [unknown, YamlNode | undefined, string][] = [
      [given.tools && names.length === 0, given.tools, 'The list of tools is empty. Leave it out to mean every tool.'],
      [limit.currency && !CURRENCY.test(currency), limit.currency, 'A currency is a code, such as BRL or USD.'],
      [given.limit && !each && !day, given.limit, 'A limit needs each or day.'],
      [approveAbove && !day, given.approveAbove, 'approveAbove needs a day limit, or small writes would have no end.'],
      [approveAbove && approve, given.approve, 'approve asks about every write, so approveAbove cannot go with it.'],
      [Object.keys(given).every((key) => key === 'tools'), node, 'A rule needs limit, approveAbove, approve or deny.'],
      [
        !deny && tools.length > 0 && tools.every(({ risk }) => risk === 'read'),
        node,
        `Only deny applies to reads, and these tools only read: ${listed(tools)}.`,
      ],
    ];
    // A flaw of the whole rule often follows from a slip in one of its parts.
    const [, at, message] = (this.problems.length === before && flaws.find(([found]) => found)) || [];
    if (at && message) this.#report(at, message);
    return { rule, tools };
  }

  /** Also gives the rule the currency of its tools, where they have just one. */
  #checkAmounts(node: YamlNode, rule: Rule, writes: CatalogTool[]): void {
    const unpriced = writes.filter(({ amount }) => !amount);
    const priced = writes.filter(({ amount }) => amount);
    const advice =
      priced.length > 0 ? `Name only those that have one: ${listed(priced)}.` : 'Declare x-mcp.amount in the overlay.';
    if (unpriced.length > 0)
      this.#report(node, `A limit needs an amount, and these have none: ${listed(unpriced)}. ${advice}`);

    // A tool's currency is a code, a value of the call, or such values and then the usual code: `body.currency|BRL`.
    const declared = priced.flatMap(({ amount }) => amount?.currency ?? []);
    const [usual = '', ...others] = new Set(declared.map((currency) => currency.split('|').at(-1)));
    if (others.length === 0 && CURRENCY.test(usual)) rule.currency ??= usual;
    if (declared.length === 0) return;
    if (!rule.currency)
      this.#report(node, 'These tools take several currencies, so the limit needs one, as in currency: USD.');
    else if (declared.every((currency) => CURRENCY.test(currency) && currency !== rule.currency))
      this.#report(node, `These tools move ${[usual, ...others].join(' and ')}, and never ${rule.currency}.`);
  }

  #tools(node: YamlNode): CatalogTool[] {
    try {
      return toolsFor(this.#catalog, node.text ?? '', 'tools');
    } catch (error) {
      return this.#report(node, (error as UsageError).message) ?? [];
    }
  }

  #mapping<Key extends string>(node: YamlNode, what: string, keys: Key[]): Partial<Record<Key, YamlNode>> {
    const known = `${what} takes ${keys.slice(0, -1).join(', ')} and ${keys.at(-1)}`;
    if (node.kind !== 'mapping') return this.#report(node, `${known}, each with a colon and a space after it.`) ?? {};
    const found: Partial<Record<Key, YamlNode>> = {};
    for (let index = 0; index < node.children.length; index += 2) {
      const [key, value] = node.children.slice(index, index + 2) as [YamlNode, YamlNode];
      const name = key.text ?? '';
      if (keys.includes(name as Key)) found[name as Key] = value;
      else if (/^\d/.test(name)) this.#report(key, 'Write an amount with no comma, as in 1500 or 1500.50.');
      else
        this.#report(
          key,
          `${known}, and not "${name}".${nearest(name, keys, 1).map((near) => ` Did you mean ${near}?`)}`,
        );
    }
    return found;
  }

  /** One item may stand without its brackets. */
  #list(node: YamlNode | undefined): YamlNode[] {
    if (!node || node.text === '') return [];
    return node.kind === 'list' ? node.children : [node];
  }

  #flag(node: YamlNode | undefined): boolean {
    const { text = '' } = node ?? {};
    if (node && !/^(true|yes|on|false|no|off)$/i.test(text))
      this.#report(node, `Write true or false, and not "${text}".`);
    return /^(true|yes|on)$/i.test(text);
  }

  #amount(node: YamlNode | undefined): Big | undefined {
    if (!node) return undefined;
    const { text = '' } = node;
    if (/^[1-9]\d{0,2}\.\d{3}$/.test(text))
      return this.#report(
        node,
        `${text} can be read in two ways. Write ${text.replace('.', '')}, or ${text}0 for the decimal.`,
      );
    if (/^\d{1,30}(\.\d{1,18})?$/.test(text)) return new Big(text);
    return this.#report(node, `"${text}" is not an amount. Write digits and at most a point, as in 1500 or 1500.50.`);
  }

  /** A field is hidden at any depth, since a listing has it one level below where a single record does. */
  #path(node: YamlNode): string {
    const { text = '' } = node;
    if (!FIELD_PATH.test(text))
      this.#report(node, `"${text}" is not a field. Write one such as phone or customer.phone.`);
    return text.startsWith('**.') ? text : `**.${text}`;
  }
}

/** Throws one `UsageError` with every problem of the file. */
export function readRulesFile(file: string, catalog: Catalog): RulesFile {
  const reader = new Reader(catalog);
  const read = reader.file(readYaml(file));
  const problems = reader.problems
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => `${file}:${line}: ${message}`);
  if (problems.length > 0) throw new UsageError(problems.join('\n'));
  return read;
}
