import type { Language } from '../../core/declaration/api.js';

const en = {
  language: 'en',
  nothingSent: 'Nothing was sent.',
  missingCredential: (choices: string[]) => `This operation needs a credential: ${choices.join(', or ')}.`,
  setVariables: (choices: string[]) => `Set ${choices.join(', or ')} in the server's environment, and restart it.`,
  unsendableCredential: 'The credential holds a line break or another character that HTTP cannot carry.',

  invalid: 'Invalid arguments.',
  more: (count: number) => `and ${count} more`,
  seeSchema: (api: string, operation: string) =>
    `Correct the arguments and call again; ${api}_get_endpoint gives the schema and an example for ${operation}.`,

  required: 'is required',
  type: (expected: string[], got: string) => `expected ${expected.join(' or ')}, got ${got}`,
  oneOf: (values: string) => `must be one of ${values}`,
  bound: (comparison: string, unit: string | undefined) =>
    `must ${unit ? `have ${comparison} ${unit}` : `be ${comparison}`}`,
  units: { string: 'characters', array: 'items', object: 'keys' } as Record<string, string>,
  multipleOf: (divisor: number) => `must be a multiple of ${divisor}`,
  format: (format: string) => `must be a valid ${format}`,
  pattern: (pattern: string) => `must match ${pattern}`,
  noBranch: 'matches none of the allowed forms',
  manyBranches: 'matches more than one of the forms, and must match exactly one',
  badKey: 'is not an allowed key',
  undeclared: 'is not declared by this operation',
  nearest: (names: string[]) => `did you mean ${names.join(', ')}?`,
  declared: (names: string) => `it takes ${names}`,

  tooLarge: (sizeLimit: string) => `the arguments are over the limit of ${sizeLimit}`,
  tooDeep: (levels: number) => `is nested deeper than the limit of ${levels} levels`,
  lostDigits: 'is an integer beyond 2^53, which may have lost digits as a JSON number; give it as a string of digits',
  brokenText: 'holds half of a Unicode surrogate pair',
  pathValue: 'cannot be empty, and cannot be or contain a "." or ".." segment: that would change the endpoint',
  otherEndpoint: (route: string) => `would address another operation, ${route}; call that one, or correct the value`,
  headerValue: 'holds a line break or another character that a header or cookie cannot carry',
  reserved: 'is set by the server and cannot be overridden',
  blankKey: 'must be text that is not blank; or leave it out, and the server fills it in',
  base64: "must be the file's content in padded base64, not a path or a URL",
  mediaType: 'must be a media type such as image/png',
};

export type Messages = typeof en;

const ptBR: Messages = {
  language: 'pt-BR',
  nothingSent: 'Nada foi enviado.',
  missingCredential: (choices) => `Esta operação exige uma credencial: ${choices.join(', ou ')}.`,
  setVariables: (choices) => `Defina ${choices.join(', ou ')} no ambiente do servidor e reinicie-o.`,
  unsendableCredential: 'A credencial contém uma quebra de linha ou outro caractere que o HTTP não transporta.',

  invalid: 'Argumentos inválidos.',
  more: (count) => `e mais ${count}`,
  seeSchema: (api, operation) =>
    `Corrija os argumentos e chame de novo; ${api}_get_endpoint traz o schema e um exemplo de ${operation}.`,

  required: 'é obrigatório',
  type: (expected, got) => `esperado ${expected.join(' ou ')}, recebido ${got}`,
  oneOf: (values) => `deve ser um de ${values}`,
  bound: (comparison, unit) => `deve ${unit ? `ter ${comparison} ${unit}` : `ser ${comparison}`}`,
  units: { string: 'caracteres', array: 'itens', object: 'chaves' },
  multipleOf: (divisor) => `deve ser múltiplo de ${divisor}`,
  format: (format) => `deve estar no formato ${format}`,
  pattern: (pattern) => `deve seguir o padrão ${pattern}`,
  noBranch: 'não corresponde a nenhuma das formas permitidas',
  manyBranches: 'corresponde a mais de uma das formas, e deve corresponder a exatamente uma',
  badKey: 'não é uma chave permitida',
  undeclared: 'não é declarado por esta operação',
  nearest: (names) => `você quis dizer ${names.join(', ')}?`,
  declared: (names) => `ela aceita ${names}`,

  tooLarge: (sizeLimit) => `os argumentos passam do limite de ${sizeLimit}`,
  tooDeep: (levels) => `passa do limite de ${levels} níveis de aninhamento`,
  lostDigits:
    'é um inteiro acima de 2^53, que pode ter perdido dígitos como número JSON; envie-o como string de dígitos',
  brokenText: 'contém metade de um par substituto Unicode',
  pathValue: 'não pode ser vazio, nem ser ou conter um segmento "." ou "..": isso mudaria o endpoint',
  otherEndpoint: (route) => `levaria a outra operação, ${route}; chame essa operação ou corrija o valor`,
  headerValue: 'contém uma quebra de linha ou outro caractere que um cabeçalho ou cookie não transporta',
  reserved: 'é definido pelo servidor e não pode ser substituído',
  blankKey: 'deve ser um texto não vazio; ou omita-o, e o servidor o preenche',
  base64: 'deve ser o conteúdo do arquivo em base64 com padding, não um caminho nem uma URL',
  mediaType: 'deve ser um media type, como image/png',
};

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };
