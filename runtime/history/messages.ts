import type { Language } from '../core/declaration/api.js';

type Advice = [message: string, nextStep: string];

const en = {
  description:
    'Your earlier writes and plans, from any chat, newest first. An update, or a plan of updates, has `undo`: the call that puts back what it replaced.',
  since: 'ISO date or time',
  badTime: ['since is not a date.', 'Give one such as 2027-01-31 or 2027-01-31T09:00:00-03:00.'] as Advice,
  noSuchPlan: ['You have no plan with this id.', 'Nothing was sent. mcp_history lists your plans.'] as Advice,
  stillRunning: [
    'This plan has writes still to send, so it cannot be undone yet.',
    'Nothing was sent. Wait for it with mcp_operation, or ask the user to stop it on its page.',
  ] as Advice,
  nothingToUndo: [
    'This plan has no update that succeeded and whose earlier values are known.',
    'Nothing was sent. Tell the user that it cannot be undone.',
  ] as Advice,
};

export type Messages = typeof en;

const ptBR: Messages = {
  description:
    'Suas operações e planos anteriores, de qualquer conversa, do mais novo ao mais antigo. Uma alteração, ou um plano de alterações, traz `undo`: a chamada que a desfaz.',
  since: 'Data ou hora ISO',
  badTime: ['since não é uma data.', 'Informe algo como 2027-01-31 ou 2027-01-31T09:00:00-03:00.'],
  noSuchPlan: ['Você não tem um plano com este id.', 'Nada foi enviado. mcp_history lista os seus planos.'],
  stillRunning: [
    'Este plano ainda tem operações a enviar, e por isso ainda não pode ser desfeito.',
    'Nada foi enviado. Aguarde com mcp_operation, ou peça ao usuário que o interrompa na página do plano.',
  ],
  nothingToUndo: [
    'Este plano não tem nenhuma alteração concluída cujos valores anteriores sejam conhecidos.',
    'Nada foi enviado. Avise o usuário de que não é possível desfazê-lo.',
  ],
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
