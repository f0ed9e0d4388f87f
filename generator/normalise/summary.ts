import type { Language } from '../../runtime/core/declaration/api.js';
import type { Operation } from '../contract/operations.js';
import { isVariable, segmentsOf, topicSegments } from '../contract/path-template.js';
import { asText } from '../contract/reader.js';
import { splitWords } from '../names.js';

const MAX_LENGTH = 160;
const MAX_READ = 2000;

const VERBS: Record<Language, Record<string, string>> = {
  en: { LIST: 'List', GET: 'Get', POST: 'Create', PUT: 'Replace', PATCH: 'Update', DELETE: 'Delete' },
  'pt-BR': {
    LIST: 'Listar',
    GET: 'Consultar',
    POST: 'Criar',
    PUT: 'Substituir',
    PATCH: 'Atualizar',
    DELETE: 'Excluir',
  },
};

function oneLine(text: string): string {
  const line = text
    .replace(/<\/?(p|a|b|i|br|em|strong|code|span|div|ul|li)\b[^<>]*>/gi, '')
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH - 1).replace(/ \S*$|[\ud800-\udbff]$/, '')}…` : line;
}

function firstSentence(description: string): string {
  const paragraphs = description.slice(0, MAX_READ).split(/\n\s*\n|<\/p>/);
  const prose = paragraphs.find((paragraph) => /^\s*[^\s>#|`]/.test(paragraph)) ?? '';
  return oneLine(prose).split(/(?<=[\p{L}\p{N})]{2}[.!?]) (?=\p{Lu})/u)[0] ?? '';
}

export const descriptionOf = ({ node, item }: Operation): string | undefined =>
  asText(node.value.description) ?? asText(item.value.description);

export const openingOf = ({ node }: Operation): string => firstSentence(asText(node.value.description) ?? '');

/** The operation's own summary, or the first sentence of its own description. */
export function headlineOf(operation: Operation): string | undefined {
  const summary = asText(operation.node.value.summary)?.slice(0, MAX_READ);
  return (summary ? oneLine(summary) : openingOf(operation)) || undefined;
}

/** For an operation that has no words of its own: its id as a phrase, or else a verb and its path. */
export function makeSummary({ method, path, givenId = '' }: Operation, language: Language): string {
  const idWords = splitWords(givenId);
  const topic = topicSegments(path).flatMap(splitWords);
  const isList = method === 'GET' && !isVariable(segmentsOf(path).at(-1)) && topic.at(-1)?.endsWith('s');
  const verb = VERBS[language][isList ? 'LIST' : method] ?? method;
  const phrase = idWords.length > 1 ? idWords.join(' ') : `${verb} ${topic.join(' ') || path}`;
  return oneLine(phrase.charAt(0).toUpperCase() + phrase.slice(1));
}
