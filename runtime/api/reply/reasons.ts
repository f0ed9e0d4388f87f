// Reads an error body, in the shapes that web frameworks give it.
import type { FieldPath } from '../../core/declaration/tool.js';
import { valuesAt } from '../../core/field-path.js';
import { isObject, type JsonObject } from '../../core/json.js';

const SENTENCE_PATHS = [
  'detail',
  'message',
  'error_description',
  'error.message',
  'errors.detail',
  'errors.message',
  'errors.title',
  'errors.description',
  'errors.base',
  'non_field_errors',
  'errors',
  'error',
  'msg',
  'Message',
  'error_message',
  'errorMessage',
  'errmsg',
  'mensagem',
  'title',
];

/** Keys by which an error points at a field of the request. */
const POINTERS = ['field', 'param', 'loc', 'pointer', 'source.pointer', 'source.parameter', 'property'];
const ERROR_HOLDERS = ['errors', 'error', 'detail', 'details', 'invalid_params', 'invalid-params', 'invalidFields'];
const ABOUT_THE_WHOLE = new Set([...SENTENCE_PATHS, 'base']);

const textsAt = (body: unknown, path: FieldPath): string[] =>
  valuesAt(body, path)
    .flat()
    .filter((value): value is string => typeof value === 'string' && value.trim() !== '');

/** The API's own sentence, at the declared path or else at a usual one. */
export function sentenceOf(body: unknown, declared?: FieldPath): string | undefined {
  const whole = [body].flat().filter((value) => typeof value === 'string');
  const paths = declared ? [declared, ...SENTENCE_PATHS] : SENTENCE_PATHS;
  return [whole, ...paths.map((path) => textsAt(body, path))].find((texts) => texts.length > 0)?.join(' ');
}

/** `{ "email": ["is invalid"] }`, nested for objects, as Rails and Django give it. */
function listedByField(holder: JsonObject, prefix = ''): string[] {
  return Object.entries(holder).flatMap(([key, value]) => {
    if (!prefix && (ABOUT_THE_WHOLE.has(key) || ERROR_HOLDERS.includes(key))) return [];
    if (isObject(value)) return listedByField(value, `${prefix}${key}.`);
    if (!Array.isArray(value)) return [];
    return value.flatMap((item) => {
      if (typeof item === 'string') return [`${prefix}${key}: ${item}`];
      return isObject(item) ? listedByField(item, `${prefix}${key}.`) : [];
    });
  });
}

/** `{ "field": "email", "message": "is invalid" }`, and its relatives. */
function pointedAt(error: JsonObject): string[] {
  const field = POINTERS.map((path) => textsAt(error, path).join('.')).find(Boolean);
  return field ? [`${field}: ${sentenceOf(error) ?? error.description ?? error.reason ?? error.code ?? ''}`] : [];
}

/** One line for each field that the API finds fault with. */
export function fieldErrorsOf(body: unknown): string[] {
  if (Array.isArray(body)) return body.filter(isObject).flatMap(pointedAt);
  if (!isObject(body)) return [];
  const held = ERROR_HOLDERS.flatMap((key) => valuesAt(body, key).flat()).filter(isObject);
  const pointed = held.flatMap(pointedAt);
  if (pointed.length > 0) return pointed;
  if (isObject(body.errors)) return listedByField(body.errors);
  return sentenceOf(body) === undefined ? listedByField(body) : [];
}
