import type { Language } from '../core/declaration/api.js';
import type { ErrorKind } from '../core/result.js';
import { inMebibytes, MAX_REDIRECTS, MAX_REPLY_BYTES, MAX_REPLY_DEPTH } from './limits.js';

const replyLimit = inMebibytes(MAX_REPLY_BYTES);

const en = {
  tokenFailed: 'No access token could be had.',
  tokenMissing: 'The token endpoint answered without a usable access_token.',
  internal: 'The server failed while it handled this call.',

  status: {
    validation: 'The API refused the request as invalid.',
    auth: 'The API refused the credential.',
    scope: 'The credential lacks the scope or permission that this operation needs.',
    not_found: 'The API did not find the resource.',
    conflict: 'The API refused the operation.',
    rate_limit: "The API's rate limit was reached.",
    server: 'The API failed on its side.',
    network: 'The connection to the API was lost.',
  } satisfies Record<ErrorKind, string>,
  reason: (text: string) => `It said: ${text}`,
  scopes: (scopes: string[]) => `Needed: ${scopes.join(', ')}.`,
  blocked: 'A firewall or proxy in front of the API blocked the request. This is not a missing scope.',
  redirected: (to: string) =>
    `The API redirected to ${to}, which was not followed: it could repeat a write or expose the request, or came after ${MAX_REDIRECTS} others.`,
  lost: {
    unreachable: 'The API could not be reached.',
    reset: 'The connection to the API was lost before it answered.',
    timeout: 'The API did not answer in time.',
    cancelled: 'The call was cancelled.',
  },
  unreadable: {
    html: 'The API answered with an HTML page where JSON was expected.',
    json: 'The API answered with broken JSON.',
    cut: 'The reply was cut off before its end.',
    encoding: 'The reply could not be decompressed.',
    size: `The reply is over the limit of ${replyLimit}.`,
    depth: `The reply is nested deeper than the limit of ${MAX_REPLY_DEPTH} levels.`,
  },

  nothingSent: 'Nothing was sent.',
  wasSent: 'The request was sent.',
  noEffect: 'The request was sent and had no effect.',
  unknownEffect: 'The request was sent and may have taken effect.',
  applied: 'The request was sent and the API accepted it.',
  retried: (times: number) => `It was retried automatically ${times === 1 ? 'once' : `${times} times`}.`,
  notRetried: 'It was not retried automatically.',
  advice: {
    validation: () => 'Correct the arguments and call again.',
    auth: (name: string) => `Check the credential and its environment; ${name}_whoami shows the one in use.`,
    scope: (name: string) => `Call ${name}_whoami to see the scopes granted, and use a credential that has this one.`,
    not_found: () => 'Check the id; a listing shows the records that this credential can see.',
    conflict: () => 'Do not repeat the call: it would be refused again. Explain the reason to the user.',
    rate_limit: () => 'Wait before calling again.',
    server: () => 'Try again later.',
    network: () => 'Check the network and the base URL, then try again.',
  } satisfies Record<ErrorKind, (name: string) => string>,
  wait: (seconds: number) => `Wait ${seconds} s before calling again.`,
  checkFirst: 'Do not repeat it until you have read the record back and seen that it had no effect.',
  doNotRepeat: 'Do not repeat it; read the record back to see the outcome.',
  checkAddress: 'Check the base URL, and whether the API accepts requests from this network.',
  askForLess: 'Ask for less, with a filter or a smaller page.',

  cutList: (shown: number, count: number) => `Showing ${shown} of the ${count} items in the API's reply.`,
  cutParts: 'The reply is too large, so the parts listed in `cuts` were shortened.',
  followQuery: 'For the items that were cut, call again with `query` set to `pagination.next_query`.',
  followFields: (fields: string) => `For the items that were cut, repeat this call with \`fields\` set to ${fields}.`,
  followCuts: "For the rest of a shortened part, repeat this call with that part's `fields`.",
  smallerPage: (parameter: string, size: number) => `With \`query.${parameter}\` at ${size} or less, a page fits.`,
  useFields: 'Naming only the `fields` that you need makes each item smaller.',
  readInstead: 'Do not repeat the write to see the rest: read the record instead.',
  fileTooLarge: (limit: string) => `The file is over ${limit}, so its content was left out. Fetch it another way.`,
  unmatched: (fields: string[], known: string[]) =>
    `Nothing matches ${fields.join(', ')}.${known.length > 0 ? ` The reply has: ${known.join(', ')}.` : ''}`,
  undeclaredPaging: (names: string[]) =>
    `The next page needs ${names.join(', ')}, which the contract does not declare. Add it in the overlay.`,
};

export type Messages = typeof en;

const ptBR: Messages = {
  tokenFailed: 'Não foi possível obter um token de acesso.',
  tokenMissing: 'O endpoint de token respondeu sem um access_token utilizável.',
  internal: 'O servidor falhou ao tratar esta chamada.',

  status: {
    validation: 'A API recusou a requisição como inválida.',
    auth: 'A API recusou a credencial.',
    scope: 'A credencial não tem o escopo ou a permissão que esta operação exige.',
    not_found: 'A API não encontrou o recurso.',
    conflict: 'A API recusou a operação.',
    rate_limit: 'O limite de requisições da API foi atingido.',
    server: 'A API falhou do lado dela.',
    network: 'A conexão com a API caiu.',
  },
  reason: (text) => `Resposta da API: ${text}`,
  scopes: (scopes) => `Necessários: ${scopes.join(', ')}.`,
  blocked: 'Um firewall ou proxy à frente da API bloqueou a requisição. Não se trata de falta de escopo.',
  redirected: (to) =>
    `A API redirecionou para ${to}, o que não foi seguido: poderia repetir uma escrita ou expor a requisição, ou veio depois de outros ${MAX_REDIRECTS}.`,
  lost: {
    unreachable: 'Não foi possível conectar à API.',
    reset: 'A conexão com a API caiu antes da resposta.',
    timeout: 'A API não respondeu a tempo.',
    cancelled: 'A chamada foi cancelada.',
  },
  unreadable: {
    html: 'A API respondeu com uma página HTML onde se esperava JSON.',
    json: 'A API respondeu com um JSON inválido.',
    cut: 'A resposta foi interrompida antes do fim.',
    encoding: 'Não foi possível descomprimir a resposta.',
    size: `A resposta passa do limite de ${replyLimit}.`,
    depth: `A resposta passa do limite de ${MAX_REPLY_DEPTH} níveis de aninhamento.`,
  },

  nothingSent: 'Nada foi enviado.',
  wasSent: 'A requisição foi enviada.',
  noEffect: 'A requisição foi enviada e não teve efeito.',
  unknownEffect: 'A requisição foi enviada e pode ter tido efeito.',
  applied: 'A requisição foi enviada e a API a aceitou.',
  retried: (times) => `Houve retry automático (${times === 1 ? '1 nova tentativa' : `${times} novas tentativas`}).`,
  notRetried: 'Não houve retry automático.',
  advice: {
    validation: () => 'Corrija os argumentos e chame de novo.',
    auth: (name) => `Confira a credencial e o ambiente dela; ${name}_whoami mostra qual está em uso.`,
    scope: (name) => `Chame ${name}_whoami para ver os escopos concedidos e use uma credencial que tenha este.`,
    not_found: () => 'Confira o id; uma listagem mostra os registros que esta credencial enxerga.',
    conflict: () => 'Não repita a chamada: ela seria recusada de novo. Explique o motivo ao usuário.',
    rate_limit: () => 'Aguarde antes de chamar de novo.',
    server: () => 'Tente de novo mais tarde.',
    network: () => 'Confira a rede e a URL base e tente de novo.',
  },
  wait: (seconds) => `Aguarde ${seconds} s antes de chamar de novo.`,
  checkFirst: 'Não a repita antes de consultar o registro e ver que ela não teve efeito.',
  doNotRepeat: 'Não a repita; consulte o registro para ver o resultado.',
  checkAddress: 'Confira a URL base e se a API aceita requisições desta rede.',
  askForLess: 'Peça menos dados, com um filtro ou uma página menor.',

  cutList: (shown, count) => `Mostrando ${shown} dos ${count} itens da resposta da API.`,
  cutParts: 'A resposta é grande demais, então as partes listadas em `cuts` foram encurtadas.',
  followQuery: 'Para os itens cortados, chame de novo com `query` igual a `pagination.next_query`.',
  followFields: (fields) => `Para os itens cortados, repita esta chamada com \`fields\` igual a ${fields}.`,
  followCuts: 'Para o resto de uma parte encurtada, repita esta chamada com o `fields` dessa parte.',
  smallerPage: (parameter, size) => `Com \`query.${parameter}\` de até ${size}, a página cabe inteira.`,
  useFields: 'Pedir em `fields` só os campos necessários reduz cada item.',
  readInstead: 'Não repita a escrita para ver o resto: consulte o registro.',
  fileTooLarge: (limit) => `O arquivo passa de ${limit}, então o conteúdo foi omitido. Obtenha-o por outro meio.`,
  unmatched: (fields, known) =>
    `Nada corresponde a ${fields.join(', ')}.${known.length > 0 ? ` A resposta tem: ${known.join(', ')}.` : ''}`,
  undeclaredPaging: (names) =>
    `A próxima página exige ${names.join(', ')}, que o contrato não declara. Acrescente no overlay.`,
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };

/** Joins the sentences that apply. */
export const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
