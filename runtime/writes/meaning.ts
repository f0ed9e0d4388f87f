// What a request asks of the API, less all that a retry may spell or word in another way.
import { hash } from 'node:crypto';
import { parse as parseQuery } from 'node:querystring';
import type { PreparedCall } from '../api/client.js';
import { formatFor } from '../api/request/multipart.js';
import { shownBody } from '../api/request/show.js';
import { canonicalUrl } from '../api/target.js';
import { valuesAt } from '../core/field-path.js';
import { canonicalJson, isContainer, isObject, type JsonObject, tryParseJson } from '../core/json.js';

const TRACING_HEADER =
  /^(accept|user-agent|baggage|newrelic|(x-)?b3(-.*)?|x-datadog-.*)$|trace|(request|correlation|span|interaction)[-_]?id$/;

/** Here `"1.10"` is not `"1.1"`. */
const NOT_AN_AMOUNT = /(^|_)(version|tag|name|title|label|code|sku|ref|branch|release|id|number)s?$/;
/** Here `"007"` is `"7"`, as it is not in a postcode or a phone number. */
const AMOUNT = /(^|_)(amount|price|total|fee|quantity|valor|pre[cç]o)s?$/;
const DECIMAL = /^(-?\d+)(?:\.0*|(\.\d*[1-9])0*)$/;

const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])|[^\p{L}\d]+/gu, '_').toLowerCase();

/** Each value as text, with one spelling for an amount. */
function respelled(value: unknown, name = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => respelled(item, name));
  if (isObject(value)) return Object.fromEntries(Object.keys(value).map((key) => [key, respelled(value[key], key)]));
  if (typeof value !== 'string') return value == null ? value : canonicalJson(value);
  if (!/^[\d +.-]+$/.test(value) || NOT_AN_AMOUNT.test(snakeCase(name))) return value;
  const bare = AMOUNT.test(snakeCase(name)) ? value.trim().replace(/^\+?0*(?=\d)/, '') : value;
  return bare.replace(DECIMAL, '$1$2');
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
  const [path = '', search = ''] = canonicalUrl(request.url).split(/\?(.*)/);
  const query = parseQuery(search, '&', '=', { maxKeys: 0 });

  const body = bodyOf(call);
  const isEmpty = body == null || (isObject(body) && Object.keys(body).length === 0);
  const neutral = ['cookie', isEmpty && 'content-type', tool.safety.idempotency?.header.toLowerCase()];
  const headers = Object.entries(request.headers)
    .filter(([name]) => !neutral.includes(name) && !TRACING_HEADER.test(name))
    .map(([name, value]) => [name, name === 'content-type' ? value.replace(/\s*;.*/, '').toLowerCase() : value]);
  const values = {
    query,
    headers: Object.fromEntries(headers),
    cookies: args.cookies ?? {},
    body: isEmpty ? null : body,
  };
  const address = path.replace(/[\da-f-]{36}/gi, (id) => (UUID.test(id) ? id.toLowerCase() : id));
  return { route: `${request.method} ${address}`, values: respelled(values) as Meaning['values'] };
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
/** When the request was made, in whatever format. */
const STAMP = named('timestamp|ts|(request|requested|created|sent|submitted|issued|generated|client)_(at|time)');
const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d|^\w{3}, \d\d \w{3} \d{4} \d\d:/;
const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;
const EPOCH = /^\d{10}(\d{3}){0,3}(\.\d+)?$/;
/** These hold words, and still say to whom, where or what. */
const IDENTIFYING =
  /query|sql|statement|command|script|name|nome|address|street|line\d|city|endereco|iban|account|phone|path|recipient|payee|customer|^to$/;
/** These mean the same in either letter case. */
const CASELESS = named('currency|currency_code|moeda|country|e_?mail|email_address|name|nome');

function isIncidental(name: string, value: unknown): boolean {
  if (isContainer(value)) return ANNOTATIONS.test(name);
  const text = String(value ?? '').trim();
  const isTime = STAMP.test(name) || INSTANT.test(text) || (EPOCH.test(text) && TIME_NAME.test(name));
  return (
    text === '' || isTime || FREE_TEXT.test(name) || MADE_UP.test(name) || (/\s/.test(text) && !IDENTIFYING.test(name))
  );
}

/** Gives `undefined` where nothing is left. */
function withoutIncidentals(value: unknown, name: string): unknown {
  if (isIncidental(name, value)) return undefined;
  if (!isContainer(value)) {
    const text = String(value).replace(/\s+/g, '');
    return CASELESS.test(name) || UUID.test(text) ? text.toLowerCase() : text;
  }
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
