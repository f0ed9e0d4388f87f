import type { Language } from '../core/declaration/api.js';
import type { WriteState } from '../writes/types.js';

/** A write's state, with a success split by how far the API has got with it. */
export type Standing = WriteState | 'pending' | 'declined';

export interface Notice {
  title: string;
  text: string;
  ok?: boolean;
}

const notice = (title: string, text: string): Notice => ({ title, text });

const en = {
  standing: {
    awaiting_approval: notice('Waiting for approval', 'Nothing has been sent. Approving sends this request, once.'),
    queued: notice('In the queue', 'Approved, and not sent yet.'),
    skipped: notice('Left out', 'Nothing was sent.'),
    running: notice('Sending', 'The request is on its way. This page will show the answer.'),
    pending: notice('Accepted', 'The API accepted the request and had not finished with it when last asked.'),
    succeeded: notice('Done', 'The write went through. You can go back to your assistant.'),
    declined: notice('Declined', 'The API took the request, then declined it.'),
    failed: notice('Failed', 'The write had no effect.'),
    unknown: notice('Outcome unknown', 'The request may have reached the API, and no clear answer came back.'),
    rejected: notice('Rejected', 'The write was rejected. Nothing was sent.'),
    expired: notice(
      'Expired',
      'Nobody approved it in time. Nothing was sent. Ask your assistant again if you want it.',
    ),
  } satisfies Record<Standing, Notice>,
  production: 'Production',
  askedBy: 'Asked by',
  askedAt: 'Asked at',
  approvedBy: 'Approved by',
  tool: 'Tool',
  request: 'The exact request',
  record: 'The record as it stands',
  reply: 'The API’s reply',
  duplicate: {
    title: 'This may be a duplicate',
    succeeded: 'An identical write has already gone through. Approving does it a second time.',
    undecided: 'An identical write may already have gone through. Approving may do it a second time.',
    see: 'See the earlier one',
  },
  minutesLeft: (minutes: number): string => (minutes > 1 ? `${minutes} minutes left` : 'Under a minute left'),
  approve: 'Approve',
  reject: 'Reject',
  settleAdvice: 'Check your account first. “It did not happen” lets the same write be sent again.',
  happened: 'It happened',
  didNotHappen: 'It did not happen',
  others: (count: number): string => `${count} more waiting`,
  listTitle: 'Waiting for you',
  nothingWaits: notice('Nothing is waiting', 'A write that needs your decision will appear here.'),
  notYours: notice(
    'No such write for this account',
    'Only the account that asked for a write can see it. If that was another account, sign out and sign in with it.',
  ),
  staleForm: notice('Nothing was done', 'The form was out of date. Open the write again and decide there.'),
  foreignForm: notice('Nothing was done', 'The form came from another site.'),
  couldNotFinish: 'That did not work',
  internalFault: (event: string): string => `The server had a fault. Its log has the details, under event ${event}.`,
  backToWrite: 'Back to the write',
  backToList: 'See what is waiting',
  signOut: 'Sign out',
  signIn: {
    title: 'Sign in to review',
    why: 'Your assistant has this link too, so the link alone shows nothing and approves nothing.',
    submit: 'Sign in',
    ended: 'Your session has ended, so nothing was done. Sign in and decide again.',
    openWindow: 'Open a signed-in window',
    orRun: 'Or, in a terminal:',
    run: 'For a sign-in link, run this in a terminal:',
    windowOpened: 'A signed-in window is opening in this computer’s browser. You can close this one.',
    windowNotOpened: 'No window could be opened. Try again in a minute, or use the command below.',
    spentTicket: 'That sign-in link has been used, or is too old.',
    withKey: 'Or sign in with an API key',
    keys: 'Give the API key that your assistant uses. The write runs with it, and the server does not store it.',
    wrongKey: 'That key was refused, or is not the one that asked for this write.',
    tooLong: 'That key is too long to keep in a browser session.',
    anotherAccount: 'Use another account',
    providerDown: 'The sign-in provider is not answering. Try again in a moment.',
    providerRefused: 'The sign-in did not finish. Try again.',
  },
};

export type Messages = typeof en;

const ptBR: Messages = {
  standing: {
    awaiting_approval: notice(
      'Aguardando aprovação',
      'Nada foi enviado. Aprovar envia esta requisição, uma única vez.',
    ),
    queued: notice('Na fila', 'Aprovada, e ainda não enviada.'),
    skipped: notice('Não enviada', 'Nada foi enviado.'),
    running: notice('Enviando', 'A requisição está a caminho. Esta página vai mostrar a resposta.'),
    pending: notice('Aceita', 'A API aceitou a requisição e, na última consulta, ainda não a tinha concluído.'),
    succeeded: notice('Concluída', 'A operação foi realizada. Você já pode voltar ao seu assistente.'),
    declined: notice('Recusada', 'A API recebeu a requisição e depois a recusou.'),
    failed: notice('Falhou', 'A operação não teve efeito.'),
    unknown: notice('Resultado desconhecido', 'A requisição pode ter chegado à API, e não veio uma resposta clara.'),
    rejected: notice('Rejeitada', 'A operação foi rejeitada. Nada foi enviado.'),
    expired: notice(
      'Expirada',
      'Ninguém aprovou a tempo. Nada foi enviado. Se ainda quiser, peça de novo ao assistente.',
    ),
  },
  production: 'Produção',
  askedBy: 'Pedida por',
  askedAt: 'Pedida em',
  approvedBy: 'Aprovada por',
  tool: 'Ferramenta',
  request: 'A requisição exata',
  record: 'O registro como está agora',
  reply: 'A resposta da API',
  duplicate: {
    title: 'Isto pode ser uma duplicata',
    succeeded: 'Uma operação idêntica já foi realizada. Aprovar a executa pela segunda vez.',
    undecided: 'Uma operação idêntica pode já ter sido realizada. Aprovar pode executá-la pela segunda vez.',
    see: 'Ver a anterior',
  },
  minutesLeft: (minutes) => (minutes > 1 ? `Restam ${minutes} minutos` : 'Resta menos de um minuto'),
  approve: 'Aprovar',
  reject: 'Rejeitar',
  settleAdvice: 'Confira antes na sua conta. “Não aconteceu” libera um novo envio da mesma operação.',
  happened: 'Aconteceu',
  didNotHappen: 'Não aconteceu',
  others: (count) => `Mais ${count} aguardando`,
  listTitle: 'Aguardando você',
  nothingWaits: notice('Nada pendente', 'Uma operação que precise da sua decisão vai aparecer aqui.'),
  notYours: notice(
    'Operação não encontrada nesta conta',
    'Só a conta que pediu uma operação pode vê-la. Se foi outra conta, saia e entre com ela.',
  ),
  staleForm: notice('Nada foi feito', 'O formulário estava desatualizado. Abra a operação de novo e decida por lá.'),
  foreignForm: notice('Nada foi feito', 'O formulário veio de outro site.'),
  couldNotFinish: 'Não deu certo',
  internalFault: (event) => `Houve uma falha no servidor. Os detalhes estão no log, no evento ${event}.`,
  backToWrite: 'Voltar à operação',
  backToList: 'Ver o que está pendente',
  signOut: 'Sair',
  signIn: {
    title: 'Entre para revisar',
    why: 'Seu assistente também tem este link. Por isso, o link sozinho não mostra nem aprova nada.',
    submit: 'Entrar',
    ended: 'Sua sessão terminou, e nada foi feito. Entre e decida de novo.',
    openWindow: 'Abrir uma janela já conectada',
    orRun: 'Ou, em um terminal:',
    run: 'Para obter um link de acesso, execute em um terminal:',
    windowOpened: 'Uma janela já conectada está abrindo no navegador deste computador. Você pode fechar esta.',
    windowNotOpened: 'Não foi possível abrir uma janela. Tente de novo em um minuto ou use o comando abaixo.',
    spentTicket: 'Esse link de acesso já foi usado ou expirou.',
    withKey: 'Ou entre com uma chave de API',
    keys: 'Informe a chave de API que o seu assistente usa. A operação roda com ela, e o servidor não a guarda.',
    wrongKey: 'Essa chave foi recusada ou não é a que pediu esta operação.',
    tooLong: 'Essa chave é longa demais para caber em uma sessão do navegador.',
    anotherAccount: 'Usar outra conta',
    providerDown: 'O provedor de login não está respondendo. Tente de novo em instantes.',
    providerRefused: 'O login não foi concluído. Tente de novo.',
  },
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
