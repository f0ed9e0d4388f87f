import type { Language } from '../core/declaration/api.js';
import type { ErrorKind } from '../core/result.js';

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
  doubt: {
    key_in_use: 'The API already has a request with this idempotency key, which may be this same operation.',
    applied_in_part: 'The API refused the request, but may have carried out some of its items.',
  },
  noCredentialSent: 'The API asks for a credential, and none was sent.',
  reason: (text: string) => `It said: ${text}`,
  scopes: (scopes: string[]) => `Needed: ${scopes.join(', ')}.`,
  blocked: 'A firewall or proxy in front of the API blocked the request. This is not a missing scope.',
  redirected: (to: string) =>
    `The API redirected to ${to}, which was not followed: it could repeat a write, expose the request or never end.`,
  lost: {
    unreachable: 'The API could not be reached.',
    reset: 'The connection to the API was lost before it answered.',
    timeout: 'The API did not answer in time.',
    cancelled: 'The call was cancelled.',
    certificate: 'No secure connection to the API could be made, because a certificate was not accepted.',
    proxy: 'The proxy could not be reached, or refused the connection to the API.',
  },
  unreadable: {
    html: 'The API answered with an HTML page where JSON was expected.',
    other: 'The reply is not of the kind that this operation gives, so a gateway may have sent it.',
    empty: 'The reply was empty, and this operation always gives one, so a gateway may have sent it.',
    json: 'The API answered with broken JSON.',
    cut: 'The reply was cut off before its end.',
    encoding: 'The reply could not be decompressed.',
    busy: 'The reply is large, and the server is already receiving as many large replies as it can hold.',
    size: (limit: string | number) => `The reply is over the limit of ${limit}.`,
    depth: (limit: string | number) => `The reply is nested deeper than the limit of ${limit} levels.`,
    values: (limit: string | number) => `The reply has more than the limit of ${limit} objects and arrays.`,
  },

  nothingSent: 'Nothing was sent.',
  wasSent: 'The request was sent.',
  noEffect: 'The request was sent and had no effect.',
  unknownEffect: 'The request was sent and may have taken effect.',
  retried: (times: number) => `It was retried automatically ${times === 1 ? 'once' : `${times} times`}.`,
  notRetried: 'It was not retried automatically.',
  advice: {
    validation: 'Correct the arguments and call again.',
    auth: 'Check the credential and its environment.',
    scope: 'Use a credential that has this scope.',
    not_found: 'Check the id; a listing shows the records that this credential can see.',
    conflict: 'Do not repeat the call: it would be refused again. Explain the reason to the user.',
    rate_limit: 'Wait before calling again.',
    server: 'Try again later.',
    network: 'Check the network and the base URL, then try again.',
  } satisfies Record<ErrorKind, string>,
  seeWhoami: (tool: string) => `${tool} shows the credential in use and its scopes.`,
  wait: (seconds: number) => `Wait ${seconds} s before calling again.`,
  checkFirst: 'Do not repeat it until you have read the record back and seen that it had no effect.',
  checkAddress: 'Check the base URL, and whether the API accepts requests from this network.',
  askForLess: 'Ask for less, with a filter or a smaller page.',

  maskSent: (fields: string[]) =>
    `${fields.join(', ')} holds ********, which stands for a hidden value, and the record's present value could not be put in its place.`,
  replaceMask: 'Leave the field out, or ask the user for its real value.',

  cutList: (shown: number, count: number) => `Showing ${shown} of the ${count} items in the API's reply.`,
  cutParts: 'The reply is too large, so the parts listed in `cuts` were shortened.',
  followNext: (part: string) =>
    `For the items that were cut, call again with \`${part}\` set to \`pagination.next_${part}\`.`,
  followFields: (fields: string) => `For the items that were cut, repeat this call with \`fields\` set to ${fields}.`,
  followCuts: "For the rest of a shortened part, repeat this call with that part's `fields`.",
  smallerPage: (parameter: string, size: number) => `With \`${parameter}\` at ${size} or less, a page fits.`,
  useFields: 'Naming only the `fields` that you need makes each item smaller.',
  readInstead: 'Do not repeat the write to see the rest: read the record instead.',
  fileTooLarge: (limit: string) => `The file is over ${limit}, so its content was left out. Fetch it another way.`,
  openStream: 'The reply is a stream that was still open, so this is only what had come.',
  undeclaredSent: 'The contract lacks the `undeclared_fields`. They were sent, and the API may have ignored them.',
  unmatched: (fields: string[], known: string[]) =>
    `Nothing matches ${fields.join(', ')}.${known.length > 0 ? ` The reply has: ${known.join(', ')}.` : ''}`,

  incompleteListing: 'The API says that it stopped before it had found every item. Ask for a narrower range.',
  keepBody: 'Keep the rest of the body as it was: `next_body` has only what changes.',
  noNextPage: 'The listing may have more items, and the reply does not say how to ask for them.',
  notAListing: 'The reply is not a list of items.',
  declarePaging: 'Do not report a total from the pages so far. The overlay can describe the listing in x-mcp.paging.',
  listingRepeats: 'The listing gave the same items twice: it changed while it was read, or the API ignores the page.',
  listingShifted: 'The listing changed while it was read, so an item may have been missed.',
  totalChanged: (from: number, to: number) => `The listing went from ${from} to ${to} items while it was read.`,
  totalDiffers: (count: number, total: number) =>
    `The listing gave ${count} items, and the API says that it has ${total}.`,
  readListingAgain:
    'Do not report a total from the pages so far. Read it again, with a closed range of dates and a fixed order.',
};

export type Messages = typeof en;

const ptBR: Messages = {
  tokenFailed: 'Não foi possível obter um token de acesso.',
  tokenMissing: 'O serviço de autenticação respondeu sem um token de acesso válido.',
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
  doubt: {
    key_in_use: 'A API já recebeu uma requisição com esta mesma chave, que pode ser esta mesma operação.',
    applied_in_part: 'A API recusou a requisição, mas pode ter realizado parte dos itens.',
  },
  noCredentialSent: 'A API pede uma credencial, e nenhuma foi enviada.',
  reason: (text) => `Resposta da API: ${text}`,
  scopes: (scopes) => `Necessários: ${scopes.join(', ')}.`,
  blocked: 'Um firewall ou proxy à frente da API bloqueou a requisição. Não se trata de falta de escopo.',
  redirected: (to) =>
    `A API indicou outro endereço, ${to}, que não foi seguido: isso poderia repetir a operação, expor os dados ou nunca terminar.`,
  lost: {
    unreachable: 'Não foi possível conectar à API.',
    reset: 'A conexão com a API caiu antes da resposta.',
    timeout: 'A API não respondeu a tempo.',
    cancelled: 'A chamada foi cancelada.',
    certificate: 'Não foi possível abrir uma conexão segura com a API, porque um certificado não foi aceito.',
    proxy: 'O proxy não respondeu, ou recusou a conexão com a API.',
  },
  unreadable: {
    html: 'A API respondeu com uma página da web em vez dos dados.',
    other: 'A resposta não é do tipo que esta operação devolve, e pode não ter vindo da API.',
    empty: 'A resposta veio vazia, o que esta operação nunca faz, e pode não ter vindo da API.',
    json: 'A API respondeu com dados ilegíveis.',
    cut: 'A resposta foi interrompida antes do fim.',
    encoding: 'Não foi possível descomprimir a resposta.',
    busy: 'A resposta é grande, e o servidor já está recebendo todas as respostas grandes que comporta.',
    size: (limit) => `A resposta passa do limite de ${limit}.`,
    depth: (limit) => `A resposta passa do limite de ${limit} níveis de aninhamento.`,
    values: (limit) => `A resposta passa do limite de ${limit} objetos e listas.`,
  },

  nothingSent: 'Nada foi enviado.',
  wasSent: 'A requisição foi enviada.',
  noEffect: 'A requisição foi enviada e não teve efeito.',
  unknownEffect: 'A requisição foi enviada e pode ter tido efeito.',
  retried: (times) =>
    times === 1 ? 'Houve 1 nova tentativa automática.' : `Houve ${times} novas tentativas automáticas.`,
  notRetried: 'Não houve nova tentativa automática.',
  advice: {
    validation: 'Corrija os argumentos e chame de novo.',
    auth: 'Confira a credencial e o ambiente dela.',
    scope: 'Use uma credencial que tenha este escopo.',
    not_found: 'Confira o id; uma listagem mostra os registros que esta credencial enxerga.',
    conflict: 'Não repita a chamada: ela seria recusada de novo. Explique o motivo ao usuário.',
    rate_limit: 'Aguarde antes de chamar de novo.',
    server: 'Tente de novo mais tarde.',
    network: 'Confira a rede e o endereço da API e tente de novo.',
  },
  seeWhoami: (tool) => `${tool} mostra a credencial em uso e os escopos dela.`,
  wait: (seconds) => `Aguarde ${seconds} s antes de chamar de novo.`,
  checkFirst: 'Não a repita antes de consultar o registro e ver que ela não teve efeito.',
  checkAddress: 'Confira o endereço da API e se ela aceita requisições desta rede.',
  askForLess: 'Peça menos dados, com um filtro ou uma página menor.',

  maskSent: (fields) =>
    `${fields.join(', ')} contém ********, que representa um valor oculto, e não foi possível pôr no lugar o valor atual do registro.`,
  replaceMask: 'Deixe o campo de fora, ou peça ao usuário o valor verdadeiro.',

  cutList: (shown, count) => `Mostrando ${shown} dos ${count} itens da resposta da API.`,
  cutParts: 'A resposta é grande demais, então as partes listadas em `cuts` foram encurtadas.',
  followNext: (part) => `Para os itens cortados, chame de novo com \`${part}\` igual a \`pagination.next_${part}\`.`,
  followFields: (fields) => `Para os itens cortados, repita esta chamada com \`fields\` igual a ${fields}.`,
  followCuts: 'Para o resto de uma parte encurtada, repita esta chamada com o `fields` dessa parte.',
  smallerPage: (parameter, size) => `Com \`${parameter}\` de até ${size}, a página cabe inteira.`,
  useFields: 'Pedir em `fields` só os campos necessários reduz cada item.',
  readInstead: 'Não repita a operação para ver o resto: consulte o registro.',
  fileTooLarge: (limit) => `O arquivo passa de ${limit}, então o conteúdo foi omitido. Obtenha-o por outro meio.`,
  openStream: 'A resposta é uma transmissão que ainda estava aberta, então isto é só o que já tinha chegado.',
  undeclaredSent:
    'O contrato não tem os campos de `undeclared_fields`. Eles foram enviados, e a API pode tê-los ignorado.',
  unmatched: (fields, known) =>
    `Nada corresponde a ${fields.join(', ')}.${known.length > 0 ? ` A resposta tem: ${known.join(', ')}.` : ''}`,

  incompleteListing: 'A API diz que parou antes de achar todos os itens. Peça um intervalo menor.',
  keepBody: 'Mantenha o resto do corpo como estava: `next_body` traz só o que muda.',
  noNextPage: 'A listagem pode ter mais itens, e a resposta não diz como pedi-los.',
  notAListing: 'A resposta não é uma lista de itens.',
  declarePaging:
    'Não informe um total com as páginas lidas até aqui. O overlay pode descrever a listagem em x-mcp.paging.',
  listingRepeats:
    'A listagem trouxe os mesmos itens duas vezes: ela mudou durante a leitura, ou a API ignora a página.',
  listingShifted: 'A listagem mudou durante a leitura, então algum item pode ter ficado de fora.',
  totalChanged: (from, to) => `A listagem passou de ${from} para ${to} itens durante a leitura.`,
  totalDiffers: (count, total) => `A listagem trouxe ${count} itens, e a API diz que ela tem ${total}.`,
  readListingAgain:
    'Não informe um total com as páginas lidas até aqui. Leia de novo, com um período fechado e uma ordem fixa.',
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };

/** Joins the sentences that apply. */
export const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
