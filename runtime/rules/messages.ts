import type { Language } from '../core/declaration/api.js';

const en = {
  denied: (tool: string) => `The owner's rules do not allow ${tool}.`,
  deniedNext: 'Nothing was sent. Tell the user, and do not look for another way: only the owner can change the rules.',
  overEach: (tool: string, amount: string, limit: string) =>
    `${amount} is over the owner's limit of ${limit} for one ${tool}.`,
  overDay: (amount: string, limit: string, left: string) =>
    `${amount} would pass the owner's limit of ${limit} in 24 hours, of which ${left} is left.`,
  noAmount: (tool: string) => `The owner has a limit on ${tool}, and the amount of this one could not be read.`,
  otherCurrency: (tool: string, currency = 'a currency that is not given') =>
    `The owner's limits on ${tool} allow nothing in ${currency}.`,
  limitNext: 'Nothing was sent. Tell the user, and do not split the amount: only the owner can change the limit.',
};

export type Messages = typeof en;

const ptBR: Messages = {
  denied: (tool) => `As regras do dono da conta não permitem ${tool}.`,
  deniedNext: 'Nada foi enviado. Avise o usuário e não procure outro caminho: só o dono da conta muda as regras.',
  overEach: (tool, amount, limit) =>
    `${amount} passa do limite de ${limit} por operação que o dono da conta definiu para ${tool}.`,
  overDay: (amount, limit, left) =>
    `${amount} passaria do limite de ${limit} em 24 horas que o dono da conta definiu. Restam ${left}.`,
  noAmount: (tool) => `O dono da conta definiu um limite para ${tool}, e não foi possível ler o valor desta operação.`,
  otherCurrency: (tool, currency = 'uma moeda não informada') =>
    `Os limites de ${tool} não permitem nada em ${currency}.`,
  limitNext: 'Nada foi enviado. Avise o usuário e não divida o valor: só o dono da conta muda o limite.',
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
