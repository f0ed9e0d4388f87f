import type { Language } from '../core/declaration/api.js';

type Refusal = [message: string, nextStep: string];

const en = {
  source: "the person's sign-in",
  notConnected: (api: string): Refusal => [
    `This user has not connected their ${api} account, or the connection has ended.`,
    'The call had no effect. Give the user loginUrl, and call again once they have connected.',
  ],
  ended: (api: string): Refusal => [
    `The sign-in to ${api} has ended.`,
    'The call had no effect. Ask the user to run `opuntia login` again, and then call again.',
  ],
  notRenewed: (reason: string): Refusal => [
    `The sign-in could not be renewed (${reason}).`,
    'The call had no effect. Try again later.',
  ],
  noJournal: [
    'The journal, which holds the sign-in, cannot be read.',
    'The call had no effect. Try again later; `opuntia doctor` tells the operator why.',
  ] as Refusal,

  connect: 'Connect',
  disconnect: 'Disconnect',
  connected: (api: string) => ({
    title: 'Connected',
    text: `Your assistant now acts on ${api} as you. You can go back to the chat.`,
  }),
  disconnected: (api: string, revoked: boolean) => ({
    title: 'Disconnected',
    text: `This server no longer holds your ${api} access.${revoked ? '' : ` ${api} did not confirm that it is revoked, so remove it in your account's settings there too.`}`,
  }),
  anotherAccount: {
    title: 'This link is for someone else',
    text: 'Another account asked for it. Nothing was connected. Sign out, and sign in as the account that you use in the chat.',
  },
  stale: { title: 'This link has expired', text: 'It is old, or was started in another browser. Nothing was changed.' },
  failed: (reason: string) => ({ title: 'Not connected', text: `The sign-in did not finish (${reason}).` }),
};

export type Messages = typeof en;

const ptBR: Messages = {
  source: 'o acesso autorizado pela pessoa',
  notConnected: (api) => [
    `Este usuário ainda não conectou a conta dele em ${api}, ou a conexão terminou.`,
    'A chamada não teve efeito. Passe loginUrl ao usuário e chame de novo depois que ele conectar.',
  ],
  ended: (api) => [
    `O acesso a ${api} terminou.`,
    'A chamada não teve efeito. Peça ao usuário que execute `opuntia login` outra vez e chame de novo.',
  ],
  notRenewed: (reason) => [
    `Não foi possível renovar o acesso (${reason}).`,
    'A chamada não teve efeito. Tente de novo mais tarde.',
  ],
  noJournal: [
    'Não foi possível ler o registro em que o acesso fica guardado.',
    'A chamada não teve efeito. Tente de novo mais tarde; `opuntia doctor` mostra o motivo a quem administra o servidor.',
  ],

  connect: 'Conectar',
  disconnect: 'Desconectar',
  connected: (api) => ({
    title: 'Conta conectada',
    text: `Seu assistente agora age em ${api} em seu nome. Você já pode voltar à conversa.`,
  }),
  disconnected: (api, revoked) => ({
    title: 'Conta desconectada',
    text: `Este servidor não guarda mais o seu acesso a ${api}.${revoked ? '' : ' O cancelamento não foi confirmado por lá, então remova o acesso também nas configurações da sua conta.'}`,
  }),
  anotherAccount: {
    title: 'Este link é de outra pessoa',
    text: 'Ele foi pedido por outra conta. Nada foi conectado. Saia e entre com a conta que você usa na conversa.',
  },
  stale: { title: 'Este link venceu', text: 'Ele é antigo ou foi aberto em outro navegador. Nada mudou.' },
  failed: (reason) => ({ title: 'Conta não conectada', text: `A autorização não foi concluída (${reason}).` }),
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
