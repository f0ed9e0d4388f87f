import type { Language } from '../core/declaration/api.js';

const en = {
  idempotencyKey: 'idempotency_warning',
  idempotency:
    'The API is not known to honour idempotency keys on this operation, so it is never retried automatically. ' +
    'Only repeats made through this server are guarded against.',
  production: 'WARNING: PRODUCTION. This changes real data.',
  previewNext:
    'This call sent nothing. To run it, repeat the call with confirm: true and this version as expectedVersion.',
  previewApproval: 'A person will then be asked to approve it.',
  recordUnread: (why: string) => `The record could not be read, so the version does not cover it: ${why}`,

  nothingSent: 'This call sent nothing.',
  versionRequired: 'This write needs the expectedVersion of a preview.',
  versionChanged: 'The version does not match: the record or the arguments have changed since the preview.',
  recordUnchecked: (why: string) => `The record could not be read, to check that it has not changed: ${why}`,
  previewAgain: 'This call sent nothing. Call mcp_preview, review it, and pass its version as expectedVersion.',
  toolChanged: 'This server no longer builds the request that was recorded: the tool has changed or is gone.',
  askAgain: 'This write never left. Call the tool again to start a new one.',
  cancelled: 'The call was cancelled before the write was sent.',
  shuttingDown: 'The server is shutting down. Call again with the same requestId.',
  requestIdTaken: (state: string) =>
    `This requestId (idempotency_key) already names a write with other arguments (status: ${state}).`,
  requestIdTakenNext:
    'This call sent nothing. Repeat the same arguments to get its result. Only a different write takes another id.',
  requestIdInDoubtNext:
    'The result of that write is not known, and it may have taken effect. Do not send it under another id: call mcp_operation with this operationId.',
  requestIdOfPlan: 'This requestId already names a plan.',
  tooMuchWaiting: (count: number, mebibytes: number) =>
    `A caller may have ${count} writes or plans waiting, of ${mebibytes} MiB in all, and this is past that.`,
  tooMuchWaitingNext: 'This call sent nothing. Wait until a person has decided some of them, or until they expire.',
  recordMissing: 'The API has no such record.',
  recordMissingNext:
    'This call sent nothing, and nobody was asked. Check the id. If it is right even so, pass the version of a preview as expectedVersion.',
  recordChanged: 'The record has changed since the person was first asked, so they are asked again.',
  recordProblems: {
    missing: 'The API has no such record.',
    unreadable: 'The record could not be read, so its name and amount are not confirmed.',
  },
  refusedByHook: (reason: string) => `The owner of this server does not allow this write: ${reason}`,
  refusedByHookNext: 'This call sent nothing. Tell the user the reason, and do not look for another way to do it.',
  claimLost: 'This server lost touch with its journal just before sending, so it did not send this write.',
  secretsOnPage: (until: string) =>
    `This write created a secret, which is masked here. The user can read it on the write's page, at secretsUrl, for 24 hours (until ${until}).`,

  replayed: (at: string) => `Nothing was sent now. This is the result of the write that was sent at ${at}.`,
  resent: (at: string) => `The write of ${at} was sent again under the same key, so the API carries it out only once.`,
  heldAfterSuccess: (at: string) => `An identical write has already gone through, at ${at}. This would be a duplicate.`,
  heldAfterDecline: (at: string) => `An identical write was sent at ${at}, and the API declined it.`,
  heldWhilePending: (at: string) => `The API accepted an identical write at ${at}, and it is still pending.`,
  heldAfterSuccessNext: 'This call sent nothing. mcp_operation gives the earlier result.',
  heldInDoubt: (similar: boolean) =>
    `${similar ? 'A similar' : 'An identical'} write was sent, and its result is not known yet.`,
  heldInDoubtNext:
    'This call sent nothing. Call mcp_operation with this operationId: the earlier write may have taken effect.',
  heldByAnother: 'A write like this one was sent with another credential, and may have taken effect.',
  heldByAnotherNext: 'This call sent nothing. Read the record to see whether it did.',
  repeatOnPurpose: (id: string) => `Only if the user wants it sent again, call again with repeatOf: "${id}".`,
  askToRelease: (id: string) =>
    `If the user wants this one sent even so, repeatOf: "${id}" asks a person to release it.`,
  releaseNext: 'This call sent nothing. Only a person can release this duplicate, by approving it at approvalUrl.',

  awaitingNext:
    'This write waits for a person. Give approvalUrl to the user: approving on that page runs it. ' +
    'Then call mcp_operation with this operationId. Do not call the tool again.',
  joinedNext: (id: string) =>
    `An identical write was already waiting, and this call has joined it: only one will be sent. For a second one, call again with repeatOf: "${id}".`,
  declinedFormNext:
    'The client declined the form, so this write has not left. If the user said no, stop here and it will expire. ' +
    'Some clients decline without showing the form: in that case give approvalUrl to the user.',
  runningNext: 'The write is being sent. Do not repeat it: call mcp_operation with this operationId and wait_seconds.',
  unknown: 'The write was sent, or about to be, when its server stopped. Its result is not known.',
  mayHaveActed: 'It may have reached the API and taken effect. Do not repeat it.',
  unknownNext: 'mcp_operation with this operationId gives its state, and the page on which a person can settle it.',
  resendNext:
    'The exception is the same call with this requestId (idempotency_key), which is safe: the API honours the key.',
  rejected: 'A person rejected this write.',
  leftOut: 'A person left this write out of its plan, or stopped the plan before its turn.',
  rejectedNext: 'This write never left. Do not ask again unless the user tells you to.',
  expired: 'Nobody approved this write within 15 minutes, or its plan was not resumed within 24 hours.',
  settledFailed: 'A person checked, and recorded that this write had no effect.',
  settledFailedNext: 'It may be run again.',
  unrecorded: 'The journal could not record this result yet, and is still trying. Do not repeat the write.',

  pendingNext: (tool: string | undefined) =>
    'The API accepted the write, but it is pending, not done. Do not repeat it.' +
    (tool ? ` Read it back with ${tool}, or call mcp_operation with this operationId and wait_seconds.` : ''),
  acceptedNext: (tool: string | undefined) =>
    'The API accepted the write, but it is pending, not done. Do not repeat it. ' +
    `This server cannot tell when it ends: read the record back${tool ? ` with ${tool}` : ''}.`,
  declined: (state: string) => `The API took the request but did not carry it out (${state}).`,
  declinedNext: 'It was sent and not retried. Do not repeat the call: tell the user the reason.',
  waiting: (state: string) => `Waiting: ${state}`,
  operationMissing: 'This caller has no such write in the journal.',
  operationMissingNext:
    'Check the id. A write that was made with another credential, or over 90 days ago, is not shown here and may have taken effect.',

  journal: (store: string, why: string) => `The write journal (${store}) ${why}.`,
  journalFaults: {
    locked: 'is locked by another process',
    full: 'cannot grow: its disk is full',
    damaged: 'is damaged, and has been left as it is',
    unavailable: 'is unavailable',
    newer: 'was written by a newer version of this server',
    key: 'cannot be opened: its key is missing or wrong',
    driver: 'cannot be opened: its database driver does not load on this platform',
  },
  journalNext: 'Nothing was sent by this call. Reads still work. Try the write again once the journal is back.',
};

export type Messages = typeof en;

const ptBR: Messages = {
  idempotencyKey: 'aviso_idempotencia',
  idempotency:
    'Não há suporte confirmado de idempotência na API para esta operação, então ela nunca é reenviada ' +
    'automaticamente. Só as repetições feitas por este servidor são barradas.',
  production: 'ATENÇÃO: PRODUÇÃO. Isto altera dados reais.',
  previewNext:
    'Esta chamada não enviou nada. Para executar, repita-a com confirm: true e esta version em expectedVersion.',
  previewApproval: 'Em seguida, uma pessoa precisará aprovar.',
  recordUnread: (why) => `Não foi possível ler o registro, então a versão não o abrange: ${why}`,

  nothingSent: 'Esta chamada não enviou nada.',
  versionRequired: 'Esta operação exige o expectedVersion de um preview.',
  versionChanged: 'A versão não confere: o registro ou os argumentos mudaram desde o preview.',
  recordUnchecked: (why) => `Não foi possível ler o registro para conferir se ele mudou: ${why}`,
  previewAgain: 'Esta chamada não enviou nada. Chame mcp_preview, revise e informe a version em expectedVersion.',
  toolChanged: 'Este servidor não monta mais a requisição registrada: a ferramenta mudou ou foi removida.',
  askAgain: 'Esta operação não chegou a sair. Chame a ferramenta de novo para iniciar outra.',
  cancelled: 'A chamada foi cancelada antes de a operação ser enviada.',
  shuttingDown: 'O servidor está sendo encerrado. Chame de novo com o mesmo requestId.',
  requestIdTaken: (state) =>
    `Este requestId (idempotency_key) já identifica uma operação com outros argumentos, no estado ${state}.`,
  requestIdTakenNext:
    'Esta chamada não enviou nada. Repita os mesmos argumentos para obter o resultado. Só uma operação diferente leva outro id.',
  requestIdInDoubtNext:
    'O resultado dela é desconhecido, e ela pode ter sido realizada. Não a envie com outro id: chame mcp_operation com este operationId.',
  requestIdOfPlan: 'Este requestId já identifica um lote.',
  tooMuchWaiting: (count, mebibytes) =>
    `Cada conta pode ter ${count} operações ou lotes aguardando, com ${mebibytes} MiB no total, e isto passa do limite.`,
  tooMuchWaitingNext: 'Esta chamada não enviou nada. Aguarde uma pessoa decidir algumas delas, ou elas expirarem.',
  recordMissing: 'Esse registro não foi encontrado.',
  recordMissingNext:
    'Esta chamada não enviou nada, e ninguém foi consultado. Confira o id. Se ele estiver certo, informe a version de um preview em expectedVersion.',
  recordChanged: 'O registro mudou desde a primeira pergunta, então a pessoa precisa aprovar de novo.',
  recordProblems: {
    missing: 'Esse registro não foi encontrado.',
    unreadable: 'Não foi possível consultar o registro, então o nome e o valor não estão confirmados.',
  },
  refusedByHook: (reason) => `O responsável por este servidor não permite esta operação: ${reason}`,
  refusedByHookNext: 'Esta chamada não enviou nada. Explique o motivo ao usuário, e não procure outro caminho.',
  claimLost: 'Este servidor perdeu o contato com o diário logo antes do envio, e por isso não enviou esta operação.',
  secretsOnPage: (until) =>
    `Esta operação criou um segredo, que aqui aparece oculto. O usuário pode vê-lo na página da operação, em secretsUrl, por 24 horas (até ${until}).`,

  replayed: (at) => `Nada foi enviado agora. Este é o resultado da operação enviada em ${at}.`,
  resent: (at) => `A operação de ${at} foi reenviada com a mesma chave, então a API só a realiza uma vez.`,
  heldAfterSuccess: (at) => `Uma operação idêntica já foi realizada, em ${at}. Esta seria uma duplicata.`,
  heldAfterDecline: (at) => `Uma operação idêntica foi enviada em ${at}, e a API a recusou.`,
  heldWhilePending: (at) => `A API aceitou uma operação idêntica em ${at}, e ela ainda está pendente.`,
  heldAfterSuccessNext: 'Esta chamada não enviou nada. mcp_operation traz o resultado anterior.',
  heldInDoubt: (similar) =>
    `Uma operação ${similar ? 'parecida' : 'idêntica'} foi enviada, e o resultado dela ainda não é conhecido.`,
  heldInDoubtNext:
    'Esta chamada não enviou nada. Chame mcp_operation com este operationId: a operação anterior pode ter sido realizada.',
  heldByAnother: 'Uma operação como esta foi enviada com outra credencial, e pode ter sido realizada.',
  heldByAnotherNext: 'Esta chamada não enviou nada. Leia o registro para saber se ela foi.',
  repeatOnPurpose: (id) => `Só se o usuário quiser mesmo enviar de novo, repita a chamada com repeatOf: "${id}".`,
  askToRelease: (id) => `Se ainda assim o usuário quiser enviar esta, repeatOf: "${id}" pede que uma pessoa a libere.`,
  releaseNext: 'Esta chamada não enviou nada. Só uma pessoa pode liberar esta duplicata, aprovando-a em approvalUrl.',

  awaitingNext:
    'Esta operação aguarda uma pessoa. Passe approvalUrl ao usuário: é a aprovação nessa página que a executa. ' +
    'Depois, chame mcp_operation com este operationId. Não chame a ferramenta de novo.',
  joinedNext: (id) =>
    `Uma operação idêntica já aguardava, e esta chamada se juntou a ela: só uma será enviada. Para uma segunda, chame de novo com repeatOf: "${id}".`,
  declinedFormNext:
    'O cliente MCP recusou o formulário, então esta operação não saiu. Se o usuário disse não, pare aqui: ela vai expirar. ' +
    'Alguns clientes recusam sem mostrar o formulário: nesse caso, passe approvalUrl ao usuário.',
  runningNext: 'A operação está sendo enviada. Não repita: chame mcp_operation com este operationId e wait_seconds.',
  unknown: 'A operação tinha sido enviada, ou estava para ser, quando o servidor parou. O resultado é desconhecido.',
  mayHaveActed: 'Ela pode ter chegado à API e sido realizada. Não repita.',
  unknownNext: 'mcp_operation com este operationId informa o estado dela e a página em que uma pessoa pode resolvê-la.',
  resendNext: 'A exceção é a mesma chamada com este requestId (idempotency_key), que é segura: a API honra a chave.',
  rejected: 'Uma pessoa rejeitou esta operação.',
  leftOut: 'Uma pessoa deixou esta operação de fora do lote, ou parou o lote antes da vez dela.',
  rejectedNext: 'Esta operação não chegou a sair. Não peça de novo, a menos que o usuário mande.',
  expired: 'Ninguém aprovou esta operação em 15 minutos, ou o lote dela não foi retomado em 24 horas.',
  settledFailed: 'Uma pessoa conferiu e registrou que esta operação não aconteceu.',
  settledFailedNext: 'Ela pode ser executada de novo.',
  unrecorded:
    'O diário de operações ainda não conseguiu registrar este resultado e segue tentando. Não repita a operação.',

  pendingNext: (tool) =>
    'A API aceitou a operação, mas ela está pendente, não concluída. Não repita.' +
    (tool ? ` Leia o registro com ${tool}, ou chame mcp_operation com este operationId e wait_seconds.` : ''),
  acceptedNext: (tool) =>
    'A API aceitou a operação, mas ela está pendente, não concluída. Não repita. ' +
    `Este servidor não tem como saber quando ela termina: leia o registro${tool ? ` com ${tool}` : ''}.`,
  declined: (state) => `A API recebeu o pedido, mas ele foi recusado (${state}).`,
  declinedNext: 'A requisição foi enviada uma só vez. Não repita a chamada: explique o motivo ao usuário.',
  waiting: (state) => `Aguardando: ${state}`,
  operationMissing: 'Esta conta não tem essa operação no diário.',
  operationMissingNext:
    'Confira o id. Uma operação feita com outra credencial, ou há mais de 90 dias, não aparece aqui e pode ter sido realizada.',

  journal: (store, why) => `O diário de operações (journal: ${store}) ${why}.`,
  journalFaults: {
    locked: 'está bloqueado por outro processo',
    full: 'não pode crescer: o disco está cheio',
    damaged: 'está danificado e foi deixado como está',
    unavailable: 'está indisponível',
    newer: 'foi gravado por uma versão mais nova deste servidor',
    key: 'não pode ser aberto: a chave dele está ausente ou errada',
    driver: 'não pode ser aberto: o driver do banco de dados não carrega nesta plataforma',
  },
  journalNext:
    'Nada foi enviado por esta chamada. As leituras continuam funcionando. Tente de novo quando o diário voltar.',
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
