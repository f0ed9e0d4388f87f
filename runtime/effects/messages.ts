import type { Language } from '../core/declaration/api.js';

const en = {
  notGiven: '(not given)',
  empty: '(empty)',
  andMore: (count: number): string => ` and ${count} more`,
  inMinorUnits: (value: string): string => `${value} in the currency’s smallest unit`,
  plan: (count: number, written: string, totals: string): string =>
    `${written} ${count === 1 ? 'write' : 'writes'}${totals && `, ${totals} in all`}.`,
  firstOfPlan: 'First:',
  production: 'PRODUCTION',
  duplicate: {
    certain: 'DUPLICATE',
    possible: 'POSSIBLE DUPLICATE',
    identical: 'an identical write',
    similar: 'a similar write',
    succeeded: (write: string, at: string): string => `${write} went through on ${at}.`,
    inDoubt: (write: string, at: string): string => `${write} was sent on ${at}, and may have taken effect.`,
    unsent: (write: string): string => `${write} is also waiting to be sent.`,
    leftOut: 'Accepting this form leaves the possible duplicates out. To send one, tick it on the page.',
    again: 'No earlier approval covers this one: approving runs it again.',
    inPlan: (count: number): string => `POSSIBLE DUPLICATE in ${count} of them`,
  },
  recordFlags: { changed: 'RECORD CHANGED', missing: 'RECORD NOT FOUND', unreadable: 'RECORD NOT READ' },
  record: {
    changed: 'The record has changed since you were first asked. This is how it stands now.',
    missing: 'The API has no such record. Check the id before you approve.',
    unreadable: 'The record could not be read, so its name and amount are not confirmed.',
  },
  request: 'The exact request:',
  facts: 'The record:',
  environment: 'Environment',
  onThePage: 'You can also decide at',
  approveLabel: 'Run this write',
  approvePlanLabel: 'Run all of these writes',
};

export type Messages = typeof en;

const ptBR: Messages = {
  notGiven: '(não informado)',
  empty: '(vazio)',
  andMore: (count) => ` e mais ${count}`,
  inMinorUnits: (value) => `${value} na menor unidade da moeda`,
  plan: (count, written, totals) =>
    `${written} ${count === 1 ? 'operação' : 'operações'}${totals && `, somando ${totals}`}.`,
  firstOfPlan: 'A primeira:',
  production: 'PRODUÇÃO',
  duplicate: {
    certain: 'DUPLICATA',
    possible: 'POSSÍVEL DUPLICATA',
    identical: 'uma operação idêntica',
    similar: 'uma operação parecida',
    succeeded: (write, at) => `${write} foi realizada em ${at}.`,
    inDoubt: (write, at) => `${write} foi enviada em ${at} e pode ter sido realizada.`,
    unsent: (write) => `${write} também está para ser enviada.`,
    leftOut: 'Aceitar aqui deixa de fora as possíveis duplicatas. Para enviar alguma, marque-a na página.',
    again: 'Nenhuma aprovação anterior vale para esta: aprovar executa a operação de novo.',
    inPlan: (count) => `POSSÍVEL DUPLICATA em ${count} delas`,
  },
  recordFlags: { changed: 'O REGISTRO MUDOU', missing: 'REGISTRO NÃO EXISTE', unreadable: 'REGISTRO NÃO LIDO' },
  record: {
    changed: 'O registro mudou desde a primeira pergunta. É assim que ele está agora.',
    missing: 'Esse registro não foi encontrado. Confira o código antes de aprovar.',
    unreadable: 'Não foi possível consultar o registro, então o nome e o valor não estão confirmados.',
  },
  request: 'O que será enviado:',
  facts: 'O registro:',
  environment: 'Ambiente',
  onThePage: 'Você também pode decidir em',
  approveLabel: 'Executar esta operação',
  approvePlanLabel: 'Executar todas estas operações',
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
