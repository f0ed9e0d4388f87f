import type { Language } from '../core/declaration/api.js';

const en = {
  description:
    'Many writes under one approval. Give writes, or the planId of a script or preview. Without confirm it previews count and totals. ' +
    'Follow it with mcp_operation. After a pause or crash, the same call and requestId goes on, and repeats nothing.',
  writesNote: 'Up to 10000. arguments are those of the typed tool.',

  listOrId: 'Give either writes or a planId.',
  size: (count: number, limit: number) => `A plan has from 1 to ${limit} writes, and this has ${count}.`,
  atPosition: (position: number, why: string) => `writes[${position}]: ${why}`,
  mendList: 'No plan was made, and this call sent nothing. Mend the cause, or leave that write out, and call again.',
  onlyReads: (tool: string) => `${tool} only reads, so it has no place in a plan.`,
  identical: (first: number) => `It is identical to writes[${first}], and a plan sends each write once.`,
  missing: 'This caller has no such plan.',
  missingNext: 'A plan that nobody confirms is kept for an hour. Make it again.',
  requestIdTaken: 'This requestId already names another plan or write.',
  requestIdTakenNext:
    'This call sent nothing. Check that one with mcp_operation, as its writes may have taken effect. To go on with it, give its planId.',
  checked: (done: number, count: number) => `Checked ${done} of ${count} writes`,
  progress: (done: number, count: number) => `${done} of ${count} writes done`,
  checkingNext:
    'The records of these writes are still being read. This call sent nothing. Repeat it unchanged to go on.',
  loadingNext: 'The plan is being put in the journal. Call mcp_operation with this operationId and wait_seconds.',
  previewNext:
    'This call sent nothing. Show the user the count and totals. To run it, call mcp_plan with this planId, confirm: true and a requestId.',
  duplicates: (count: number) =>
    `POSSIBLE DUPLICATE: ${count} of these writes may repeat another. They are left out unless a person ticks them on the page.`,
  awaitingNext:
    'This plan waits for a person. Give approvalUrl to the user: approving on that page runs it. ' +
    'Then call mcp_operation with this operationId and wait_seconds.',
  runningNext:
    'The plan is being sent. Do not repeat its writes: call mcp_operation with this operationId and wait_seconds.',
  replayed: (at: string) => `Nothing was sent now. This is the result of the plan of ${at}.`,

  paused: {
    api_down: 'The plan is paused, because the API looks down.',
    rate_limit: "The plan is paused by the API's rate limit.",
    credential: 'The plan is paused, because the API refuses the credential.',
    interrupted: 'The plan was interrupted: the server that was sending it stopped, or lost its journal.',
  },
  resumeNext:
    'To go on under the same approval, call mcp_plan with this planId and confirm: true within 24 hours of it. No write is sent twice.',
  ended: {
    rejected: 'A person rejected this plan.',
    stopped: 'A person stopped this plan. Do not send the rest unless the user tells you to.',
    expired: 'This plan has expired, and the writes that still waited were not sent.',
  },
  rejectedNext: 'None of its writes left. Do not ask again unless the user tells you to.',
  expiredNext: 'None of its writes left. Make the plan again to ask again.',
  pendingNext: (count: number) =>
    `The API has accepted ${count} writes that are pending, not done. mcp_operation with wait_seconds follows them.`,
  unknownNext: (count: number) =>
    `${count} writes are unknown, and may have taken effect. Do not repeat them: a person can settle each on the page.`,
  moreOnPage: 'rows has the first that did not succeed, and the page at approvalUrl has them all.',

  notSent: 'This write was skipped, and never left.',
  recordChanged: 'Its record changed after the plan was made.',
  duplicateLeftOut: 'It was left out as a possible duplicate.',
  duplicateSince: 'A write like it was sent after the plan was made.',
  needsPerson: 'It needs the approval of a person.',
};

export type Messages = typeof en;

const ptBR: Messages = {
  description:
    'Várias operações com uma só aprovação. Informe writes, ou o planId de um script ou preview. Sem confirm, mostra quantidade e totais. ' +
    'Acompanhe com mcp_operation. Após pausa ou queda, a mesma chamada e requestId continua sem repetir nada.',
  writesNote: 'Até 10000. arguments são os da ferramenta tipada.',

  listOrId: 'Informe writes ou planId, e só um dos dois.',
  size: (count, limit) => `Um lote tem de 1 a ${limit} operações, e este tem ${count}.`,
  atPosition: (position, why) => `writes[${position}]: ${why}`,
  mendList:
    'Nenhum lote foi criado, e esta chamada não enviou nada. Corrija a causa, ou tire essa operação, e chame de novo.',
  onlyReads: (tool) => `${tool} só faz leitura, então não cabe em um lote.`,
  identical: (first) => `É idêntica a writes[${first}], e um lote envia cada operação uma só vez.`,
  missing: 'Esta conta não tem esse lote.',
  missingNext: 'Um lote que ninguém confirma fica guardado por uma hora. Crie-o de novo.',
  requestIdTaken: 'Este requestId já identifica outro lote ou operação.',
  requestIdTakenNext:
    'Esta chamada não enviou nada. Confira-o com mcp_operation, pois as operações dele podem ter sido realizadas. Para continuá-lo, informe o planId dele.',
  checked: (done, count) => `${done} de ${count} operações conferidas`,
  progress: (done, count) => `${done} de ${count} operações feitas`,
  checkingNext:
    'Os registros destas operações ainda estão sendo lidos. Esta chamada não enviou nada. Repita-a sem mudanças para continuar.',
  loadingNext: 'O lote está sendo registrado. Chame mcp_operation com este operationId e wait_seconds.',
  previewNext:
    'Esta chamada não enviou nada. Mostre a quantidade e os totais ao usuário. Para executar, chame mcp_plan com este planId, confirm: true e um requestId.',
  duplicates: (count) =>
    `POSSÍVEL DUPLICATA: ${count} destas operações podem repetir outra. Elas ficam de fora, a menos que uma pessoa as marque na página.`,
  awaitingNext:
    'Este lote aguarda uma pessoa. Passe approvalUrl ao usuário: é a aprovação nessa página que o executa. ' +
    'Depois, chame mcp_operation com este operationId e wait_seconds.',
  runningNext:
    'O lote está sendo enviado. Não repita as operações dele: chame mcp_operation com este operationId e wait_seconds.',
  replayed: (at) => `Nada foi enviado agora. Este é o resultado do lote de ${at}.`,

  paused: {
    api_down: 'O lote está pausado, porque a API parece fora do ar.',
    rate_limit: 'O lote está pausado pelo limite de requisições da API.',
    credential: 'O lote está pausado, porque a API recusa a credencial.',
    interrupted: 'O lote foi interrompido: o servidor que o enviava parou, ou perdeu o acesso ao diário.',
  },
  resumeNext:
    'Para continuar com a mesma aprovação, chame mcp_plan com este planId e confirm: true em até 24 horas dela. Nenhuma operação é enviada duas vezes.',
  ended: {
    rejected: 'Uma pessoa rejeitou este lote.',
    stopped: 'Uma pessoa parou este lote. Não envie o restante, a menos que o usuário mande.',
    expired: 'Este lote expirou, e as operações que ainda aguardavam não foram enviadas.',
  },
  rejectedNext: 'Nenhuma operação dele saiu. Não peça de novo, a menos que o usuário mande.',
  expiredNext: 'Nenhuma operação dele saiu. Crie o lote de novo para pedir outra vez.',
  pendingNext: (count) =>
    `A API aceitou ${count} operações que estão pendentes, não concluídas. mcp_operation com wait_seconds as acompanha.`,
  unknownNext: (count) =>
    `${count} operações têm resultado desconhecido e podem ter sido realizadas. Não as repita: uma pessoa pode resolver cada uma na página.`,
  moreOnPage: 'rows traz as primeiras que não deram certo, e a página em approvalUrl traz todas.',

  notSent: 'Esta operação foi pulada e não chegou a sair.',
  recordChanged: 'O registro dela mudou depois que o lote foi criado.',
  duplicateLeftOut: 'Ficou de fora por ser uma possível duplicata.',
  duplicateSince: 'Uma operação como esta foi enviada depois que o lote foi criado.',
  needsPerson: 'Ela precisa da aprovação de uma pessoa.',
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
