import type { Language } from '../core/declaration/api.js';

/** A refusal's `message` and `next_step`. */
type Sentences = [message: string, nextStep: string];

const en = {
  expected: {
    text: 'a string that is not empty',
    flag: 'true or false',
    object: 'an object',
    texts: 'a list of strings',
    key: 'a string of 1 to 255 characters, with no control characters',
    version: 'the 64-character `version` of a preview',
    integer: (minimum: number, maximum?: number): string =>
      maximum === undefined ? `a whole number of at least ${minimum}` : `a whole number from ${minimum} to ${maximum}`,
  },
  didYouMean: (names: string): string => `Did you mean ${names}?`,
  unknownArgument: (name: string): string => `\`${name}\` is not an argument of this tool.`,
  belongsIn: (part: string): string => `It belongs inside \`${part}\`.`,
  missingArgument: (name: string): string => `\`${name}\` is required.`,
  badArgument: (name: string, expected: string): string => `\`${name}\` must be ${expected}.`,
  twoKeys: '`idempotency_key` and `requestId` are one value, and they differ here.',
  noWriteNamed: 'Give `operationId` or `requestId`.',
  mendArguments: (accepted: string): string =>
    `Nothing was sent or retried. Correct the arguments and call again. This tool takes: ${accepted || 'no arguments'}.`,
  unknownTool: (name: string): string => `Unknown tool: ${name}.`,
  unknownOperation: (api: string, id: string): Sentences => [
    `The contract has no operation \`${id}\`.`,
    `Nothing was sent or retried. Pick one of \`suggestions\`, or look with ${api}_search_api.`,
  ],
  disabled: (id: string): Sentences => [
    `The operation \`${id}\` is disabled on this server.`,
    'Nothing was sent or retried. No tool can run it; tell the user.',
  ],
  readOnly: (id: string): Sentences => [
    `This server is read-only, so \`${id}\` is not available.`,
    'Nothing was sent or retried. Only the operator can allow writes; tell the user.',
  ],
  nothingToPreview: (id: string): Sentences => [
    `\`${id}\` changes nothing, so it has no preview.`,
    'Nothing was sent or retried. Call it directly.',
  ],
  unknownGroup: (group: string): Sentences => [`There is no group \`${group}\`.`, 'Pick one of `groups`.'],
  unknownGuide: (topic: string): Sentences => [`There is no guide \`${topic}\`.`, 'Pick one of `guides`.'],
  noResults: (api: string): string => `Nothing matched. Try other words, or browse with ${api}_list_endpoints.`,
  shuttingDown: [
    'The server is shutting down.',
    'Nothing was sent or retried. Call again in a moment, with the same `requestId`.',
  ] as Sentences,
  fault: (eventId: string): Sentences => [
    `The MCP server met an unexpected error. Its log has it as event ${eventId}.`,
    'It was not retried. If this was a write, it may have been sent: check with mcp_operation, or read the record, ' +
      'before you repeat it. Give the event id to the operator.',
  ],
};

export type Messages = typeof en;

const ptBR: Messages = {
  expected: {
    text: 'um texto não vazio',
    flag: 'true ou false',
    object: 'um objeto',
    texts: 'uma lista de textos',
    key: 'um texto de 1 a 255 caracteres, sem caracteres de controle',
    version: 'a `version` de 64 caracteres de um preview',
    integer: (minimum, maximum) =>
      maximum === undefined ? `um inteiro a partir de ${minimum}` : `um inteiro de ${minimum} a ${maximum}`,
  },
  didYouMean: (names) => `Você quis dizer ${names}?`,
  unknownArgument: (name) => `\`${name}\` não é um argumento desta ferramenta.`,
  belongsIn: (part) => `O lugar dele é dentro de \`${part}\`.`,
  missingArgument: (name) => `\`${name}\` é obrigatório.`,
  badArgument: (name, expected) => `\`${name}\` deve ser ${expected}.`,
  twoKeys: '`idempotency_key` e `requestId` são o mesmo valor, e aqui estão diferentes.',
  noWriteNamed: 'Informe `operationId` ou `requestId`.',
  mendArguments: (accepted) =>
    'Nada foi enviado nem retentado. Corrija os argumentos e chame de novo. ' +
    `Esta ferramenta aceita: ${accepted || 'nenhum argumento'}.`,
  unknownTool: (name) => `Ferramenta desconhecida: ${name}.`,
  unknownOperation: (api, id) => [
    `O contrato não tem a operação \`${id}\`.`,
    `Nada foi enviado nem retentado. Escolha uma das \`suggestions\` ou procure com ${api}_search_api.`,
  ],
  disabled: (id) => [
    `A operação \`${id}\` está desativada neste servidor.`,
    'Nada foi enviado nem retentado. Nenhuma ferramenta a executa; avise o usuário.',
  ],
  readOnly: (id) => [
    `Este servidor é somente leitura, por isso \`${id}\` não está disponível.`,
    'Nada foi enviado nem retentado. Só o operador pode liberar escritas; avise o usuário.',
  ],
  nothingToPreview: (id) => [
    `\`${id}\` não altera nada, por isso não tem preview.`,
    'Nada foi enviado nem retentado. Chame-a diretamente.',
  ],
  unknownGroup: (group) => [`Não existe o grupo \`${group}\`.`, 'Escolha um dos `groups`.'],
  unknownGuide: (topic) => [`Não existe o guia \`${topic}\`.`, 'Escolha um dos `guides`.'],
  noResults: (api) => `Nada encontrado. Tente outras palavras ou navegue com ${api}_list_endpoints.`,
  shuttingDown: [
    'O servidor está sendo encerrado.',
    'Nada foi enviado nem retentado. Chame de novo em instantes, com o mesmo `requestId`.',
  ],
  fault: (eventId) => [
    `O servidor MCP teve um erro inesperado, registrado no log como evento ${eventId}.`,
    'Não houve retry automático. Se era uma escrita, ela pode ter sido enviada: confira com mcp_operation, ou leia o ' +
      'registro, antes de repetir. Passe o id do evento ao operador.',
  ],
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
