import Big from 'big.js';
import { expect, test } from 'vitest';
import { readRulesFile } from '../../runtime/rules/file.js';
import { Rules } from '../../runtime/rules/rules.js';
import { CATALOG, rulesFile } from './catalog.js';

const read = (text: string | Buffer) => readRulesFile(rulesFile(text), CATALOG);

const meaningOf = (text: string) => {
  const { hide, rules } = read(text);
  return [hide, rules.map(({ names, ...rule }) => rule)];
};

const CLEAN = `hide: ['**.phone']
rules:
  - tools: [withdraw]
    limit: { each: 500.10, day: 9007199254740993.01 }
  - tools: [charges]
    deny: true
`;

test("amounts keep their digits, and a limit takes its tools' currency", () => {
  expect(read(CLEAN)).toMatchObject({
    hide: ['**.phone'],
    rules: [
      { tools: new Set(['withdraw']), each: new Big('500.1'), day: new Big('9007199254740993.01'), currency: 'BRL' },
      { tools: new Set(['charge']), deny: true },
    ],
  });
});

test.each([
  ['a byte order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['document marks and comments', `---\n# mine\n${CLEAN.replaceAll('\n', '  # why\n')}...\n`],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['a group in capitals', CLEAN.replace('charges', 'Charges')],
  ['quoted amounts', CLEAN.replace('500.10', '"500.10"')],
  ['Yes for true', CLEAN.replace('true', 'Yes')],
  ['lone items with no brackets', CLEAN.replace(/[[\]]/g, '')],
  ['a field with no stars', CLEAN.replace('**.', '')],
  ['a currency in small letters', CLEAN.replace('{ each', '{ currency: brl, each')],
])('a file with %s means the same', (_, text) => expect(meaningOf(text)).toEqual(meaningOf(CLEAN)));

test('JSON and anchors are YAML too', () => {
  expect(read('{"rules":[{"tools":["op-tip"],"limit":{"day":5}}]}').rules).toMatchObject([{ tools: new Set(['tip']) }]);
  const shared = read('rules:\n- { tools: refund, limit: &small { day: 5 } }\n- { tools: withdraw, limit: *small }');
  expect(shared.rules.map(({ day }) => `${day}`)).toEqual(['5', '5']);
});

const rule = (...lines: string[]) => `rules:\n  - ${lines.join('\n    ')}\n`;

test.each([
  [rule('tools: [withdrow]', 'deny: true'), /:2: .*no group or tool named "withdrow". Did you mean withdraw/],
  [rule('tools: [refund]', 'approveabove: 5'), /:3: A rule takes .* Did you mean approveAbove\?$/],
  [rule('tools: [refund]', 'approveAbove: 5'), /:3: approveAbove needs a day limit/],
  [rule('tools: [refund]', 'approveAbove: 5', 'approve: true', 'limit: { day: 9 }'), /:4: approve asks/],
  [rule('tools: [refund]', 'limit: { day: 1.500 }'), /:3: 1.500 can be read in two ways. Write 1500, or 1.5000/],
  [rule('tools: [refund]', 'limit: { day: 1,500 }'), /:3: Write an amount with no comma/],
  [rule('tools: [refund]', 'limit:', '  day: 500,00'), /:4: "500,00" is not an amount/],
  [rule('tools: [refund]', 'limit: { day: R$ 500 }'), /:3: "R\$ 500" is not an amount/],
  [rule('tools: [refund]', 'limit: { day: -1 }'), /:3: "-1" is not an amount/],
  [rule('tools: [refund]', 'limit: { day: }'), /:3: "" is not an amount/],
  [rule('tools: [refund]', 'limit: 500'), /:3: A limit takes each, day and currency/],
  [rule('tools: [refund]', 'limit: { day:500 }'), /:3: A limit takes .* and not "day:500"/],
  [rule('tools: [refund]', 'limit: { currency: BRL }'), /:3: A limit needs each or day/],
  [rule('tools: [refund]', 'limit: { day: 5, currency: USD }'), /:2: These tools move BRL, and never USD/],
  [rule('tools: [charge]', 'limit: { day: 5 }'), /:2: These tools take several currencies/],
  [rule('tools: [resend_email]', 'limit: { day: 5 }'), /:2: .*have none: resend_email. Declare x-mcp.amount/],
  [rule('tools: [orders]', 'limit: { day: 5 }'), /:2: .*have none: resend_email. Name only .*: refund/],
  [rule('tools: [list_orders]', 'approve: true'), /:2: Only deny applies to reads/],
  [rule('tools: []', 'deny: true'), /:2: The list of tools is empty/],
  [rule('tools:', 'deny: true'), /:2: The list of tools is empty/],
  [rule('tools: [refund]'), /:2: A rule needs limit/],
  [rule('tools: [refund]', 'deny: sim'), /:3: Write true or false/],
  [rule('tools: [refund]', 'deny: true', 'deny: false'), /:4: .*duplicated/],
  ['rules:\n\t- deny: true', /:2: this is not valid YAML/],
  ['hide: [**.phone]', /:1: .*in quotes/],
  ['hide:\n  - $..phone', /:2: "\$..phone" is not a field/],
  ['hide: ["customer.*.phone"]', /:1: .* is not a field/],
  [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, /Markdown fence/],
  ['- deny: true', /:1: The file takes hide and rules/],
  ['rules: []\n---\nrules: []', /single document/],
  ['# nothing yet\n', /empty/],
  [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), /not UTF-8/],
])('%j is refused, with its line', (text, message) => expect(() => read(text)).toThrow(message));

test('every problem is told at once, and a missing file is named', () => {
  expect(() => read(`${rule('tools: [nope]', 'deny: true')}hid: []`)).toThrow(
    /:2: .*"nope".*\n.*:4: .*Did you mean hide/,
  );
  expect(() => readRulesFile('/no/such.yaml', CATALOG)).toThrow('Cannot read the rules in /no/such.yaml');
});

test('a limit on a group needs no amount of its reads, nor of the tools that are denied', () => {
  const text = 'rules:\n- { tools: orders, limit: { day: 5 } }\n- { tools: [resend_email, switchedOff], deny: true }';
  expect(read(text).rules).toHaveLength(2);
});

test('--allow denies all else, and cannot lift a denial', () => {
  const rules = new Rules(CATALOG, {
    allow: ['payouts', 'op-refund'],
    file: rulesFile(rule('tools: transfer', 'deny: true')),
  });
  expect(CATALOG.tools.map(({ name }) => name).filter((name) => !rules.denies(name))).toEqual([
    'refund',
    'list_payouts',
    'withdraw',
  ]);
  expect(() => new Rules(CATALOG, { allow: ['payots'] })).toThrow('--allow: there is no group or tool named "payots"');
});
