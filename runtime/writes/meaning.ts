// What a request asks of the API, less all that a retry may spell or word in another way.
import { hash } from 'node:crypto';
import { parse as parseQuery, unescape as unescapeUri } from 'node:querystring';
import type { PreparedCall, ShownRequest } from '../api/client.js';
import { formatFor } from '../api/request/multipart.js';
import { shownBody } from '../api/request/show.js';
import { canonicalUrl } from '../api/target.js';
import { valuesAt } from '../core/field-path.js';
import { canonicalJson, isContainer, isObject, type JsonObject, tryParseJson } from '../core/json.js';
import { unwrapped } from '../effects/record.js';

const TRACING_HEADER =
  /^(accept|user-agent|baggage|newrelic|(x-)?b3(-.*)?|x-datadog-.*)$|trace|(request|correlation|span|interaction)[-_]?id$/;

/** Here `"1.10"` is not `"1.1"`. */
const NOT_AN_AMOUNT = /(^|_)(version|tag|name|title|label|code|sku|ref|branch|release|id|number)s?$/;
const DECIMAL = /^(-?\d+)(?:\.0*|(\.\d*[1-9])0*)$/;

const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])|[^\p{L}\d]+/gu, '_').toLowerCase();

/** Each value as text, with one spelling for an amount. */
function respelled(value: unknown, name = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => respelled(item, name));
  if (isObject(value)) return Object.fromEntries(Object.keys(value).map((key) => [key, respelled(value[key], key)]));
  if (typeof value !== 'string') return value == null ? value : canonicalJson(value);
  return DECIMAL.test(value) && !NOT_AN_AMOUNT.test(snakeCase(name)) ? value.replace(DECIMAL, '$1$2') : value;
}

/** Equal for identical writes. */
export interface Meaning {
  route: string;
  values: Record<'query' | 'headers' | 'cookies' | 'body', unknown>;
}

function bodyOf({ tool: { request: mapping }, args, request }: PreparedCall): unknown {
  const format = mapping.body && formatFor(args.body, mapping.body);
  if (format === 'binary') return request.body && hash('sha256', request.body);
  const document = format === 'text' && typeof args.body === 'string' && tryParseJson(args.body);
  return isContainer(document) ? document : shownBody(args.body, mapping.body);
}

export function meaningOf(call: PreparedCall): Meaning {
  const { tool, args, request } = call;
  const [path, search = ''] = canonicalUrl(request.url).split(/\?(.*)/);
  const query = parseQuery(search, '&', '=', { maxKeys: 0 });

  const neutral = ['cookie', tool.safety.idempotency?.header.toLowerCase()];
  const headers = Object.entries(request.headers)
    .filter(([name]) => !neutral.includes(name) && !TRACING_HEADER.test(name))
    .map(([name, value]) => [name, name === 'content-type' ? value.replace(/\s*;.*/, '').toLowerCase() : value]);
  const values = { query, headers: Object.fromEntries(headers), cookies: args.cookies ?? {}, body: bodyOf(call) };
  return { route: `${request.method} ${path}`, values: respelled(values) as Meaning['values'] };
}

const named = (words: string): RegExp => new RegExp(`(^|_)(${words})s?$`);

const FREE_TEXT = named(
  'description|descriptor|note|comment|message|msg|text|memo|reason|remark|summary|narration|narrative|purpose|' +
    'subject|title|body|content|detail|instruction|' +
    'descri[cç][aã]o|observa[cç]([aã]o|[oõ]e)|obs|motivo|mensagem|coment[aá]rio|justificativa|nota|texto|t[ií]tulo',
);
const ANNOTATIONS = named('metadata|meta|custom_data');
const MADE_UP = named(
  'nonce|signature|salt|ref|reference|refer[eê]ncia|txid|unique_id|' +
    '(idempotency|idempotence|dedupe?|deduplication|client|request|unique)_(key|token)|' +
    '(external|request|correlation|trace|reference|ref|client_mutation|client_msg|client_request|dedupe?|deduplication|' +
    'attempt|tracking|end_to_end|sender_batch|sender_item|merchant_(order|transaction))_(id|uuid|number|no|code)|' +
    'attempt|retry|retry_count|api_version',
);
const TIME_NAME = named('at|on|time|timestamp|ts|date|epoch|em|created|updated|now|expires');
const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d|^\w{3}, \d\d \w{3} \d{4} \d\d:/;
const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;
const EPOCH = /^\d{10}(\d{3}){0,3}(\.\d+)?$/;
/** These hold words, and still say to whom, where or what. */
const IDENTIFYING =
  /query|sql|statement|command|script|name|nome|address|street|line\d|city|endereco|iban|account|phone|path|recipient|payee|customer|^to$/;

function isIncidental(name: string, value: unknown): boolean {
  if (isContainer(value)) return ANNOTATIONS.test(name);
  const text = String(value);
  const isTime = INSTANT.test(text) || (EPOCH.test(text) && TIME_NAME.test(name));
  return (
    value == null ||
    isTime ||
    FREE_TEXT.test(name) ||
    MADE_UP.test(name) ||
    (/\s/.test(text) && !IDENTIFYING.test(name))
  );
}

/** Gives `undefined` where nothing is left. */
function withoutIncidentals(value: unknown, name: string): unknown {
  if (isIncidental(name, value)) return undefined;
  if (!isContainer(value)) return value;
  const kept = Object.entries(value)
    .map(([key, item]) => [key, withoutIncidentals(item, Array.isArray(value) ? name : snakeCase(key))])
    .filter(([, item]) => item !== undefined);
  if (kept.length === 0) return undefined;
  // A retry may list the same items in another order.
  return Array.isArray(value) ? kept.map(([, item]) => canonicalJson(item)).sort() : Object.fromEntries(kept);
}

/** A UUID that a create brings as its record's own id is made up anew for each retry. */
function withoutOwnId(body: unknown, route: string): unknown {
  if (!isObject(body) || !/^POST .*[^s]s$/.test(route)) return body;
  return Object.fromEntries(
    Object.entries(body).filter(([key, value]) => !(/^(id|g?u+id)$/i.test(key) && UUID.test(String(value)))),
  );
}

/** Equal for similar writes. Gives `undefined` where only identical writes are similar. */
export function keyValuesOf({ tool, args }: PreparedCall, { route, values }: Meaning): unknown {
  const { effectKey } = tool.safety;
  const { 'content-type': _, ...headers } = values.headers as JsonObject;
  const parts = effectKey
    ? effectKey.map(
        (ref) =>
          respelled(
            valuesAt(args, ref).filter((value) => value !== null),
            ref,
          ) as unknown[],
      )
    : [values.query, headers, values.cookies, withoutOwnId(values.body, route)].map((part) =>
        [withoutIncidentals(part, '') ?? []].flat(),
      );
  const namesSomething = parts.some((part) => part.length > 0) || tool.request.path.includes('{');
  return namesSomething ? [route, parts] : undefined;
}

type Request = Pick<ShownRequest, 'method' | 'url'>;

const segmentsOf = ({ url }: Request): string[] =>
  new URL(url).pathname.split('/').flatMap((segment) => (segment ? unescapeUri(segment) : []));

/** The path of what a request deletes, if it does. */
export function removedBy(request: Request): string[] | undefined {
  if (request.method === 'DELETE') return segmentsOf(request);
  return /\/(delete|remove|destroy)\/?(\?|$)/i.test(request.url) ? segmentsOf(request).slice(0, -1) : undefined;
}

const MAX_NAMES = 24;
const ID_FIELDS = ['id', 'uuid', 'uid', 'sid'];
const NAME_FIELDS = ['number', 'iid', 'key', 'slug', 'name'];

const scalarsOf = (value: unknown): string[] =>
  isContainer(value) ? Object.values(value).flatMap(scalarsOf) : value == null ? [] : [String(value)];

/** What a successful write made, by the names that a later delete could give it. */
export class Made {
  /** The last segment of any path that deletes it. */
  readonly names: string[];
  readonly #path: string[];
  readonly #ids: string[];

  constructor({ request, args }: PreparedCall, reply: unknown, location: unknown) {
    const record = unwrapped(reply);
    const given = (fields: string[]): string[] =>
      scalarsOf(fields.map((field) => record[field]).filter((value) => !isContainer(value)));
    this.#path = segmentsOf(request);
    this.#ids = [...given(ID_FIELDS), ...(typeof location === 'string' ? location.split('/').slice(-1) : [])];
    // A number in the body, such as a quantity, may equal the id of any other record.
    const isOnlyValue = this.#ids.length === 0 && isContainer(args.body) && Object.keys(args.body).length === 1;
    const sent = scalarsOf(args.body).filter((value) => isOnlyValue || Number.isNaN(Number(value)));
    const names = [...this.#path.slice(-1), ...this.#ids, ...given(NAME_FIELDS), ...sent];
    this.names = [...new Set(names)].slice(0, MAX_NAMES);
  }

  isDeletedBy(request: ShownRequest): boolean {
    const path = removedBy(request) ?? [];
    const isOurs = (segments: string[]): boolean => segments.join('/') === this.#path.join('/');
    if (isOurs(path)) {
      const picked = scalarsOf([request.body, [...new URL(request.url).searchParams.values()]]);
      return picked.length === 0 || picked.some((value) => this.names.includes(value));
    }
    const [name = '', collection, ...parents] = path.toReversed();
    if (isOurs(path.slice(0, -1))) return this.names.includes(name);
    // `POST /issues/1/comments` makes what `DELETE /issues/comments/55` deletes.
    const isAbove = parents.every((segment) => this.#path.includes(segment));
    return isAbove && collection === this.#path.at(-1) && this.#ids.includes(name);
  }
}
