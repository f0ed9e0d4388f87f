// The sentence that a person agrees to: the overlay's, checked, or one made of a verb, the record and the values.
import type { Language } from '../../runtime/core/declaration/api.js';
import type { Amount, Risk, Safety } from '../../runtime/core/declaration/safety.js';
import { isVariable, pathVariables, segmentsOf, topicSegments } from '../contract/path-template.js';
import { asText } from '../contract/reader.js';
import { splitWords } from '../names.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import { headlineOf } from '../normalise/summary.js';
import { amountOf } from './amount.js';
import type { ReadBack } from './follow-up.js';
import { extensionPointer, resolveWithRecord } from './values.js';

const WORDS: Record<Language, Record<'create' | 'update' | 'delete' | 'grave', string>> = {
  en: { create: 'Create', update: 'Update', delete: 'Delete', grave: 'It may not be possible to undo this.' },
  'pt-BR': { create: 'Criar', update: 'Alterar', delete: 'Excluir', grave: 'Pode não ser possível desfazer.' },
};

/** Longer words would push the amount and the record out of a form's first lines. */
const MAX_SUMMARY = 70;
const MAX_OPENING = 45;

/** Words about the operation, and not about what it does. */
const NOTICE =
  /deprecat|no longer|obsolet|descontinu|\binstead\b|^(an?|the|this|use|note|when|if|to|you|este|esta)\b|^(post|put|patch|delete) \//i;

const singular = (words: readonly string[]): string =>
  words.join(' ').replace(/(?<=ss|x|ch|sh)es$|(?<![sui])s$|ies$/, (ending) => (ending === 'ies' ? 'y' : ''));

/** `Create charge` for `POST /charges`, and `Capture charge` for `POST /charges/{id}/capture`. */
function phraseFromPath({ method, path, givenId = '' }: Endpoint, isUpdate: boolean, language: Language): string {
  const words = WORDS[language];
  const idWords = splitWords(givenId);
  if (idWords.length > 1 && idWords.length < 6 && !/^(post|put|patch|delete|get)$/.test(idWords[0] ?? ''))
    return idWords.join(' ');
  const [last = [], before = []] = topicSegments(path).map(splitWords).reverse();
  const isAction =
    method !== 'DELETE' && !isUpdate && !isVariable(segmentsOf(path).at(-1)) && !last.at(-1)?.endsWith('s');
  if (isAction) return `${last.join(' ')} ${singular(before)}`.trim() || method;
  return `${method === 'DELETE' ? words.delete : isUpdate ? words.update : words.create} ${singular(last)}`.trim();
}

function phraseOf(endpoint: Endpoint, isUpdate: boolean, language: Language): string {
  const headline = headlineOf(endpoint)?.replace(/[{}[\]]|\.$/g, '');
  const limit = asText(endpoint.node.value.summary) ? MAX_SUMMARY : MAX_OPENING;
  const isFit = headline && headline.length <= limit && !NOTICE.test(headline);
  const phrase = isFit ? headline : phraseFromPath(endpoint, isUpdate, language);
  return phrase.charAt(0).toUpperCase() + phrase.slice(1);
}

function inferredEffect(
  endpoint: Endpoint,
  risk: Risk,
  readBack: ReadBack | undefined,
  amount: Amount | undefined,
  language: Language,
): string {
  const { method, path, body, parameters } = endpoint;
  const namesRecord = readBack?.isOwn || isVariable(segmentsOf(path).at(-1));
  const isUpdate =
    method === 'PATCH' || (method === 'PUT' ? namesRecord : method === 'POST' && Boolean(body && readBack?.isOwn));
  const ids = pathVariables(path).flatMap((name) => (/[[\]|]/.test(name) ? [] : `{path.${name}}`));
  // The record is read in any case before these, so its name costs no request.
  const name = readBack && (isUpdate || risk === 'destructive') ? '[ "{record}"]' : '';
  const hasValues = body || parameters.some(({ location }) => location === 'query');
  const details = isUpdate ? '[: {changes}]' : `${amount ? '[: {amount}]' : ''}${hasValues ? '[ ({values})]' : ''}`;
  const sentence = `${phraseOf(endpoint, isUpdate, language)}${name}${ids.length > 0 ? ` ${ids.join('/')}` : ''}${details}.`;
  return risk === 'destructive' ? `${sentence} ${WORDS[language].grave}` : sentence;
}

function declaredEffect(
  effect: string,
  endpoint: Endpoint,
  readBack: ReadBack | undefined,
  amount: Amount | undefined,
  context: Context,
): string {
  const pointer = extensionPointer(endpoint, 'effect');
  const resolve = (ref: string): string => {
    if (ref === 'changes' || ref === 'values' || (ref === 'amount' && amount)) return ref;
    if (/^record$|^(path|query|headers|cookies|body|record)\../.test(ref))
      return resolveWithRecord(ref, endpoint, readBack?.read, pointer, context);
    const advice =
      ref === 'amount'
        ? 'Declare x-mcp.amount on this operation.'
        : 'Write {path.0}, {query.name}, {body.field}, {record.field}, {amount} or {changes}.';
    context.reader.error('unknown-value', pointer, `{${ref}} is no value of the call.`, advice);
    return ref;
  };
  return effect.replace(/\{([^{}\s]+)\}/g, (_whole, refs: string) => `{${refs.split('|').map(resolve).join('|')}}`);
}

export function effectOf(
  endpoint: Endpoint,
  risk: Risk,
  readBack: ReadBack | undefined,
  context: Context,
): Pick<Safety, 'amount' | 'effect'> {
  const { effect } = endpoint.extension;
  const amount = amountOf(endpoint, readBack, context);
  return {
    amount,
    effect: effect
      ? declaredEffect(effect, endpoint, readBack, amount, context)
      : inferredEffect(endpoint, risk, readBack, amount, context.api.language),
  };
}
