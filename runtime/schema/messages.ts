import type { Language } from '../core/declaration/api.js';

/** Each follows the name of the field at fault. */
const en = {
  required: 'is required',
  requiredWith: (given: string) => `is required when ${given} is given`,
  onlyOneOf: (choices: string) => `must have only one of ${choices}`,
  notWith: (names: string[]) => `must not have ${names.join(' together with ')}`,
  excluded: 'takes a form that the contract excludes',
  oneOfValues: (values: string) => `must be one of ${values}`,
  repeated: 'repeats an earlier item',
  matchingItems: (bound: string, count: number) =>
    `must have ${bound} items of the kind that the contract names, and has ${count}`,
  keyCount: (bound: string, count: number) => `must have ${bound} keys, and has ${count}`,
  badKey: 'is not an allowed key',
  tooCostly: "could not be shown to fit the contract's pattern: check its form, or shorten it",
};

export type RuleMessages = typeof en;

const ptBR: RuleMessages = {
  required: 'é obrigatório',
  requiredWith: (given) => `é obrigatório quando ${given} é informado`,
  onlyOneOf: (choices) => `deve ter apenas um entre ${choices}`,
  notWith: (names) => `não pode ter ${names.join(' junto com ')}`,
  excluded: 'tem uma forma que o contrato exclui',
  oneOfValues: (values) => `deve ser um de ${values}`,
  repeated: 'repete um item anterior',
  matchingItems: (bound, count) => `deve ter ${bound} itens do tipo que o contrato indica, e tem ${count}`,
  keyCount: (bound, count) => `deve ter ${bound} chaves, e tem ${count}`,
  badKey: 'não é uma chave permitida',
  tooCostly: 'não pôde ser conferido com o formato que o contrato exige: revise ou encurte o valor',
};

export const RULE_MESSAGES: Record<Language, RuleMessages> = { en, 'pt-BR': ptBR };
