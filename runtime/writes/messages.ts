import type { Language } from '../core/declaration/api.js';
import type { FaultReason } from '../journal/fault.js';

const en = {
  idempotencyKey: 'idempotency_warning',
  idempotency:
    'The API is not known to honour idempotency keys on this operation, so it is never retried automatically. ' +
    'Only repeats made through this server are guarded against.',
  production: 'WARNING: PRODUCTION. This changes real data.',
  notGiven: '(not given)',
  previewNext: 'Nothing was sent. To run it, repeat the call with confirm: true and this version as expectedVersion.',
  previewApproval: 'A person will then be asked to approve it.',
  recordUnread: (why: string) => `The record could not be read, so the version does not cover it: ${why}`,

  nothingSent: 'Nothing was sent.',
  versionRequired: 'This write needs the expectedVersion of a preview.',
  versionChanged: 'The version does not match: the record or the arguments have changed since the preview.',
  versionUnchecked: (why: string) => `The record could not be read to check expectedVersion: ${why}`,
  previewAgain: 'Nothing was sent. Call mcp_preview, review it, and pass its version as expectedVersion.',
  toolChanged: 'This server no longer builds the request that was recorded: the tool has changed or is gone.',
  askAgain: 'Nothing was sent. Call the tool again to start a new write.',
  cancelled: 'The call was cancelled before the write was sent.',
  shuttingDown: 'The server is shutting down. Call again with the same requestId.',
  requestIdTaken: 'This requestId (idempotency_key) already names a write with other arguments.',
  requestIdTakenNext: 'Nothing was sent. Repeat the same arguments to get its result, or use a new id for a new write.',
  tooManyPending: (limit: number) => `${limit} writes of this caller are already awaiting approval.`,
  tooManyPendingNext: 'Nothing was sent. Wait until a person has decided some of them, or until they expire.',

  heldAfterSuccess: (id: string) => `An identical write (${id}) has already gone through. This would be a duplicate.`,
  heldAfterDecline: (id: string) => `An identical write (${id}) was just sent, and the API declined it.`,
  heldAfterSuccessNext: (id: string) =>
    'Nothing was sent. mcp_operation gives the earlier result. ' +
    `Only if the user wants a second one, call again with repeatOf: "${id}".`,
  heldInDoubt: (id: string) => `An identical write (${id}) was sent, and its result is not known yet.`,
  heldInDoubtNext: (id: string) =>
    'Nothing was sent. Call mcp_operation with this operationId: the earlier write may have taken effect. ' +
    `If the user wants a second one even so, repeatOf: "${id}" asks a person to release it.`,
  releaseNext: 'Nothing was sent. Only a person can release this duplicate, by approving it at approvalUrl.',
  duplicateOfSuccess: (id: string, at: string) => `DUPLICATE: an identical write (${id}) went through at ${at}.`,
  duplicateInDoubt: (id: string, at: string) =>
    `POSSIBLE DUPLICATE: an identical write (${id}) was sent at ${at}, and may have taken effect.`,
  approvalUsed: 'The earlier approval was already used. Approving again runs the write again.',
  environment: 'Environment',
  record: 'The record as it stands:',
  recordNotShown: 'The record could not be read.',
  approveLabel: 'Run this write',

  awaitingNext:
    'Nothing was sent. Give approvalUrl to the user: approving on that page runs the write. ' +
    'Then call mcp_operation with this operationId. Do not call the tool again.',
  runningNext: 'The write is being sent. Do not repeat it: call mcp_operation with this operationId and wait_seconds.',
  unknown: 'The write was sent, or about to be, when its server stopped. Its result is not known.',
  mayHaveActed: 'It may have reached the API and taken effect. Do not repeat it.',
  unknownNext: 'mcp_operation with this operationId gives its state, and the page on which a person can settle it.',
  resendNext:
    'The exception is the same call with this requestId (idempotency_key), which is safe: the API honours the key.',
  rejected: 'A person rejected this write.',
  rejectedNext: 'Nothing was sent. Do not ask again unless the user tells you to.',
  expired: 'Nobody approved this write within 15 minutes.',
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
  operationMissingNext: 'Check the id. A write that is not in the journal was not sent, or is over 90 days old.',

  journal: (store: string, why: string) => `The write journal (${store}) ${why}.`,
  journalFaults: {
    locked: 'is locked by another process',
    full: 'cannot grow: its disk is full',
    damaged: 'is damaged, and has been left as it is',
    unavailable: 'is unavailable',
    newer: 'was written by a newer version of this server',
    key: 'cannot be opened: its key is missing or wrong',
    driver: 'cannot be opened: its database driver does not load on this platform',
  } satisfies Record<FaultReason, string>,
  journalNext: 'Nothing was sent by this call. Reads still work. Try the write again once the journal is back.',
};

export type Messages = typeof en;

const ptBR: Messages = {
  idempotencyKey: 'aviso_idempotencia',
  idempotency:
    'Não há suporte confirmado de idempotência na API para esta operação, então ela nunca é retentada ' +
    'automaticamente. Só as repetições feitas por este servidor são barradas.',
  production: 'ATENÇÃO: PRODUÇÃO. Isto altera dados reais.',
  notGiven: '(não informado)',
  previewNext: 'Nada foi enviado. Para executar, repita a chamada com confirm: true e esta version em expectedVersion.',
  previewApproval: 'Em seguida, uma pessoa precisará aprovar.',
  recordUnread: (why) => `Não foi possível ler o registro, então a versão não o abrange: ${why}`,

  nothingSent: 'Nada foi enviado.',
  versionRequired: 'Esta escrita exige o expectedVersion de um preview.',
  versionChanged: 'A versão não confere: o registro ou os argumentos mudaram desde o preview.',
  versionUnchecked: (why) => `Não foi possível ler o registro para conferir o expectedVersion: ${why}`,
  previewAgain: 'Nada foi enviado. Chame mcp_preview, revise e informe a version em expectedVersion.',
  toolChanged: 'Este servidor não monta mais a requisição registrada: a ferramenta mudou ou foi removida.',
  askAgain: 'Nada foi enviado. Chame a ferramenta de novo para iniciar outra escrita.',
  cancelled: 'A chamada foi cancelada antes de a escrita ser enviada.',
  shuttingDown: 'O servidor está sendo encerrado. Chame de novo com o mesmo requestId.',
  requestIdTaken: 'Este requestId (idempotency_key) já identifica uma escrita com outros argumentos.',
  requestIdTakenNext:
    'Nada foi enviado. Repita os mesmos argumentos para obter o resultado, ou use outro id para uma nova escrita.',
  tooManyPending: (limit) => `Já há ${limit} escritas desta conta aguardando aprovação.`,
  tooManyPendingNext: 'Nada foi enviado. Aguarde uma pessoa decidir algumas delas, ou elas expirarem.',

  heldAfterSuccess: (id) => `Uma escrita idêntica (${id}) já foi executada. Esta seria uma duplicata.`,
  heldAfterDecline: (id) => `Uma escrita idêntica (${id}) acabou de ser enviada, e a API a recusou.`,
  heldAfterSuccessNext: (id) =>
    'Nada foi enviado. mcp_operation traz o resultado anterior. ' +
    `Só se o usuário quiser mesmo uma segunda, chame de novo com repeatOf: "${id}".`,
  heldInDoubt: (id) => `Uma escrita idêntica (${id}) foi enviada, e o resultado dela ainda não é conhecido.`,
  heldInDoubtNext: (id) =>
    'Nada foi enviado. Chame mcp_operation com este operationId: a escrita anterior pode ter tido efeito. ' +
    `Se ainda assim o usuário quiser uma segunda, repeatOf: "${id}" pede que uma pessoa a libere.`,
  releaseNext: 'Nada foi enviado. Só uma pessoa pode liberar esta duplicata, aprovando-a em approvalUrl.',
  duplicateOfSuccess: (id, at) => `DUPLICATA: uma escrita idêntica (${id}) foi executada em ${at}.`,
  duplicateInDoubt: (id, at) =>
    `POSSÍVEL DUPLICATA: uma escrita idêntica (${id}) foi enviada em ${at} e pode ter tido efeito.`,
  approvalUsed: 'A aprovação anterior já foi usada. Aprovar de novo executa a escrita outra vez.',
  environment: 'Ambiente',
  record: 'O registro como está agora:',
  recordNotShown: 'Não foi possível ler o registro.',
  approveLabel: 'Executar esta escrita',

  awaitingNext:
    'Nada foi enviado. Passe approvalUrl ao usuário: é a aprovação nessa página que executa a escrita. ' +
    'Depois, chame mcp_operation com este operationId. Não chame a ferramenta de novo.',
  runningNext: 'A escrita está sendo enviada. Não repita: chame mcp_operation com este operationId e wait_seconds.',
  unknown: 'A escrita tinha sido enviada, ou estava para ser, quando o servidor parou. O resultado é desconhecido.',
  mayHaveActed: 'Ela pode ter chegado à API e tido efeito. Não repita.',
  unknownNext: 'mcp_operation com este operationId informa o estado dela e a página em que uma pessoa pode resolvê-la.',
  resendNext: 'A exceção é a mesma chamada com este requestId (idempotency_key), que é segura: a API honra a chave.',
  rejected: 'Uma pessoa rejeitou esta escrita.',
  rejectedNext: 'Nada foi enviado. Não peça de novo, a menos que o usuário mande.',
  expired: 'Ninguém aprovou esta escrita em 15 minutos.',
  settledFailed: 'Uma pessoa conferiu e registrou que esta escrita não teve efeito.',
  settledFailedNext: 'Ela pode ser executada de novo.',
  unrecorded:
    'O diário de escritas ainda não conseguiu registrar este resultado e segue tentando. Não repita a escrita.',

  pendingNext: (tool) =>
    'A API aceitou a escrita, mas ela está pendente, não concluída. Não repita.' +
    (tool ? ` Leia o registro com ${tool}, ou chame mcp_operation com este operationId e wait_seconds.` : ''),
  acceptedNext: (tool) =>
    'A API aceitou a escrita, mas ela está pendente, não concluída. Não repita. ' +
    `Este servidor não tem como saber quando ela termina: leia o registro${tool ? ` com ${tool}` : ''}.`,
  declined: (state) => `A API recebeu o pedido, mas ele foi recusado (${state}).`,
  declinedNext: 'A requisição foi enviada e não houve retry. Não repita a chamada: explique o motivo ao usuário.',
  waiting: (state) => `Aguardando: ${state}`,
  operationMissing: 'Esta conta não tem essa escrita no diário.',
  operationMissingNext: 'Confira o id. Uma escrita que não está no diário não foi enviada, ou tem mais de 90 dias.',

  journal: (store, why) => `O diário de escritas (journal: ${store}) ${why}.`,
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
