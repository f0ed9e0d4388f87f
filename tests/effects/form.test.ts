// A form as clients show it: cut to three lines of a terminal, or rendered as Markdown.
import fc from 'fast-check';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { formText, planFormText } from '../../runtime/effects/form.js';

const EN = { language: 'en', timeZone: 'UTC' } as const;
const PT = { language: 'pt-BR', timeZone: 'America/Sao_Paulo' } as const;
const amount = { value: '1497.00', currency: 'BRL' };
const earlier = {
  kind: 'identical',
  state: 'succeeded',
  at: new Date('2027-01-04T16:20:00Z'),
  operationId: 'op_1',
} as const;

const question = (sentence: string, rest = {}, body?: unknown) => ({
  effect: { sentence, amount, changes: [], shown: {} },
  request: { method: 'POST', url: 'https://shop.test/refunds', body },
  production: true,
  environment: 'production',
  ...rest,
});

const inTerminal = (message: string) =>
  message
    .split('\n')
    .slice(0, 3)
    .map((line) => line.slice(0, 76));

it('opens with the warnings, and then says what, how much and to whom', () => {
  const sentence =
    'Reembolsa R$ 1.497,00 a Cliente 24 (Mentoria de Carreira) pelo pedido AB12CD3. Não pode ser desfeito.';
  const message = formText(question(sentence, { duplicate: earlier }), PT);
  expect(inTerminal(message)).toEqual([
    'DUPLICATA · PRODUÇÃO',
    'Reembolsa R$ 1.497,00 a Cliente 24 (Mentoria de Carreira) pelo pedido',
    'AB12CD3. Não pode ser desfeito.',
  ]);
  expect(message.replaceAll('\n', ' ')).toContain('(op_1) foi realizada em 04/01, 13:20 BRT');
});

it.each([
  [{ duplicate: { ...earlier, state: 'unknown' } }, /^POSSIBLE DUPLICATE.*may have taken effect/s],
  [{ duplicate: { ...earlier, kind: 'similar' } }, /^POSSIBLE DUPLICATE.*a similar write/s],
  [{ recordProblem: 'missing' }, /^PRODUCTION · RECORD NOT FOUND/],
  [{ recordChanged: true, production: false }, /^RECORD CHANGED/],
])('warns of %j', (rest, text) => {
  expect(formText(question('Refund.', rest), EN).replace(/\s+/g, ' ')).toMatch(text);
});

it('opens a plan with its count, totals and first write', () => {
  const plan = {
    count: 1000,
    totals: [amount, { value: '5', currency: 'USD' }],
    sample: ['Reembolsa Ana.'],
    duplicates: 2,
  };
  expect(inTerminal(planFormText({ ...plan, production: true, environment: 'production' }, PT)).join(' ')).toMatch(
    /^POSSÍVEL DUPLICATA em 2 delas · PRODUÇÃO 1\.000 operações, somando R\$ 1\.497,00 \+ US\$ 5,00\. A primeira: Reembolsa Ana/,
  );
});

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };
const unspaced = (text: string) => text.replace(/\s/g, '');
const unit = fc.constantFrom(...'[]()<>*_`~\\#-+=|!&;:1. a"', '```', '&lt;', '<b>', '](', '    ', '漢', 'x'.repeat(40));

it('keeps the amount in view, and any text as text', () => {
  fc.assert(
    fc.property(fc.string({ unit, size: 'medium' }), fc.string({ unit }), (name, note) => {
      const sentence = `${name} gets R$1,497.00`;
      const body = { note, amount: 9000 };
      const message = formText(question(sentence, {}, body), EN);
      expect(inTerminal(message).join('\n')).toMatch(/^PRODUCTION.*R\$1,497\.00/s);
      expect(inTerminal(message)).toEqual(message.split('\n').slice(0, 3));

      const rendered = marked.parse(message, { async: false }).replace(/<\/?(p|pre|code)>/g, '');
      expect(rendered).not.toContain('<');
      const seen = unspaced(rendered.replace(/&([#\w]+);/g, (_, entity) => ENTITIES[entity]));
      expect(seen).toContain(unspaced(sentence));
      expect(seen).toContain(unspaced(JSON.stringify(body)));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
