// Success needs evidence, and so does "it had no effect". A status alone gives neither.
import type { ApiSettings } from '../../core/declaration/api.js';
import type { Call, ErrorRule } from '../../core/declaration/tool.js';
import { valueAt, valuesAt } from '../../core/field-path.js';
import { isContainer, isObject, type JsonObject, stringifyJson } from '../../core/json.js';
import { isReadCall } from '../../risk/gate.js';
import type { Decoded } from './decode.js';
import { sentenceOf } from './reasons.js';

const SIGN_IN = /log-?_?in|sign-?_?in|\bsso\b|\/(o?auth2?|authorize|saml|maintenance)\b/i;
const BATCH = /[Bb]atch|[Bb]ulk|(?<![a-z])(lotes?|imports?|many|multiple)(?![a-z])|(Import|Many|Multiple)(?![a-z])/;
const DONE =
  /^(created|updated|deleted|inserted|imported|processed|applied|succeeded|successes|successful|success)(_?(count|ids|items|records))?$/i;
const ITEM_DONE = /^(20\d|ok|success|succeeded|created)$/i;
/** A gateway or a guard refuses the whole request, before any of its items. */
const BEFORE_ANY_ITEM = new Set([401, 403, 404, 405, 406, 411, 413, 414, 415, 429, 431]);
/** A greater number under `created` is a time. */
const MAX_COUNT = 1_000_000;

const KEY_NAMED = /idempot|duplicate[ _-]request|previous[ _]request[ _]in|request[ _-]?(id|key) (is|was|has|already)/i;
const KEY_REPEATED = /"[\w-]*idempot[\w-]*":("[^" ]*"|null)/gi;
const KEY_IN_USE =
  /in[ _-](use|progress|flight)|already|still|processing|outstanding|concurren|conflict|duplicate|different|mismatch|same param|re-?use|em (uso|andamento|processamento)|\bj[aá]\s|conflito|diferente/i;

export const isWrite = (call: Call | undefined): boolean => call !== undefined && !isReadCall(call.tool, call.args);

const isTrue = (value: unknown): boolean => (isContainer(value) ? Object.keys(value).length > 0 : Boolean(value));

/** A 3xx means that a write was done only where the contract says so, and not if it leads to a sign-in. */
export const isDeclaredRedirect = (status: number, location = '', { tool }: Call): boolean =>
  tool.reply?.redirects?.includes(status) === true &&
  (!SIGN_IN.test(location.replace(/\?.*/s, '')) || SIGN_IN.test(tool.request.path));

/** Why a success's body is not what the operation answers with. A proxy may have sent it in the API's place. */
export function mismatchOf(decoded: Decoded, status: number, call: Call): 'html' | 'other' | 'empty' | undefined {
  if (decoded.kind === 'json') return undefined;
  const { accept } = call.tool.request;
  const expects = call.tool.reply?.expects;
  const write = isWrite(call);
  if (decoded.kind === 'empty') return write && status === 200 && expects === 'json' ? 'empty' : undefined;
  // A file that is read as text may be a page of HTML.
  if (decoded.kind === 'html')
    return (write ? /html|\*/ : /html|\*|text\/plain|octet-stream/).test(accept ?? '') ? undefined : 'html';
  // A read's text is shown for what it is. A write's must prove that the API, and not a gateway, took it.
  if (!write || (decoded.kind === 'text' && /^(Created|Accepted)$/.test(decoded.value) && status > 200))
    return undefined;
  const isPlainText =
    decoded.kind === 'text' && /^(text\/plain)?$/.test(decoded.mimeType) && !decoded.value.startsWith('<');
  return expects || (isPlainText && accept && !/text\/|\*|octet-stream|json/.test(accept)) ? 'other' : undefined;
}

function matches(body: unknown, rule: ErrorRule): boolean {
  const listed = (list: unknown[], value: unknown): boolean =>
    list.some((each) => String(each).toLowerCase() === String(value).toLowerCase());
  return valuesAt(body, rule.value.replace(/^reply\./, '')).some((value) => {
    if (rule.in) return listed(rule.in, value);
    return rule.notIn ? !listed(rule.notIn, value) : isTrue(value);
  });
}

/** GraphQL's errors, with nothing done beside them. */
function isGraphQlFailure(body: JsonObject): boolean {
  if (!Array.isArray(body.errors) || body.errors.length === 0) return false;
  const hasData = isContainer(body.data) && Object.values(body.data).some((value) => value !== null);
  return !hasData && Object.keys(body).every((key) => /^(errors|data|extensions)$/.test(key));
}

const isJsonRpcFailure = (body: JsonObject): boolean =>
  'jsonrpc' in body && isObject(body.error) && body.result == null;

/** The fields of a body that tells only how the request ended, under their names in lower case with no punctuation. */
const VERDICT = /^(status|stat|result|resultcode|ack|code|statuscode)$/;
const ERROR = /^(error|erro|fault|haserrors?|iserror|err(or)?(code|no))$/;
const REMARK =
  /^((error|err|status)?(message|msg|description|details?)|errors|mensagem|reason|time(stamp)?|(request|trace)id)$/;
const FAILED =
  /^(error|erro|fail|failed|failure|false|[45]\d\d|(request|access)_denied|invalid_request|over_\w+_limit)$/i;
const SUCCESS_FLAGS = ['ok', 'Ok', 'success', 'Success', 'isSuccess', 'IsSuccess', 'is_success', 'sucesso'];
const MAX_VERDICT_BYTES = 64 * 1024;
/** What these read is often a failure itself. */
const READS_A_VERDICT = /status|state|health|ping|job|task|run|result|progress|error|valid|verif|check|lint|test/i;

const SOAP_FAULT = /<(\w{1,20}:|SOAP-ENV:)Body>\s*<\1Fault\b/;

const hasFalseFlag = (body: unknown): boolean =>
  isObject(body) && SUCCESS_FLAGS.some((name) => body[name] === false || body[name] === 'false');

/** A verdict or an error with no data beside it, as in `{ "status": "error", "message": "…" }`. */
function isBareFailure(body: JsonObject): boolean {
  const keys = Object.keys(body);
  // JSend gives its reasons as `data`.
  if (body.status === 'fail' && keys.length === 2 && 'data' in body) return true;
  let failed = false;
  for (const key of keys) {
    const [name, value] = [key.toLowerCase().replace(/[^a-z]/g, ''), body[key]];
    // A lone `"status": false` is a setting.
    const isRefusal = value === false && name === 'status' && typeof body.message === 'string';
    if (!isRefusal && (!isTrue(value) || value === '0' || REMARK.test(name))) continue;
    const says = ERROR.test(name)
      ? !/^(ok|none|false|success|200|0+)$/i.test(String(isContainer(value) || value))
      : VERDICT.test(name) && !isContainer(value) && FAILED.test(String(value));
    // An API's own error code says nothing either way.
    if (!says && name !== 'code') return false;
    failed ||= says;
  }
  return failed;
}

/** The body of a success says that it failed. */
export function saysFailed(body: unknown, size: number, call: Call, api: ApiSettings): boolean {
  const own = call.tool.reply?.errorWhen;
  if (typeof body === 'string') return !own && SOAP_FAULT.test(body.slice(0, MAX_VERDICT_BYTES));
  // Some APIs answer any write with a list of results.
  if (Array.isArray(body)) return !own && body.length > 0 && body.every(hasFalseFlag) && isWrite(call);
  if (!isObject(body)) return false;
  if (own) return own.some((rule) => matches(body, rule));
  if (api.errors?.when?.some((rule) => matches(body, rule))) return true;
  const listsErrors = !isWrite(call) && /(errors|validat\w+|lint)\/?$/.test(call.tool.request.path);
  if ((isGraphQlFailure(body) && !listsErrors) || isJsonRpcFailure(body)) return true;
  // The record of a failed job or delivery is read successfully.
  if ('id' in body && !isWrite(call)) return false;
  if (hasFalseFlag(body)) return true;
  return (
    size <= MAX_VERDICT_BYTES && isBareFailure(body) && (isWrite(call) || !READS_A_VERDICT.test(call.tool.request.path))
  );
}

/** The overlay says that this status is the API's refusal, also where it is a 5xx. */
export function isDeclaredRefusal(status: number, body: unknown, call: Call | undefined, api: ApiSettings): boolean {
  // A gateway gives the same statuses, but not in the API's words.
  if (call?.tool.reply?.refusalStatuses?.includes(status)) return status < 500 || isContainer(body);
  const { refusalStatuses, message } = api.errors ?? {};
  if (!refusalStatuses?.includes(status) || (status >= 500 && !isContainer(body))) return false;
  return Boolean(message ? valueAt(body, message) : sentenceOf(body));
}

function isBatch({ tool, args: { body } }: Call): boolean {
  const isLong = (value: unknown): boolean => Array.isArray(value) && value.length > 1;
  if (Array.isArray(body) && tool.request.method === 'POST' && !/json-patch/.test(tool.request.body?.mediaType ?? ''))
    return isLong(body);
  if (!BATCH.test(`${tool.request.path} ${tool.operationId}`)) return false;
  const lists = [body, ...Object.values(isObject(body) ? body : {})].filter(Array.isArray);
  return lists.length === 0 || lists.some(isLong);
}

/** `"created": ["is not a date"]` finds fault with a field. */
const isSentence = (value: unknown): boolean => typeof value === 'string' && value.includes(' ');

/** A tally of what was done, or a list of results of which one is a success. */
function tellsOfWorkDone(value: unknown, depth = 0): boolean {
  if (!isContainer(value) || depth > 2) return false;
  if (Array.isArray(value))
    return value.some(
      (item) =>
        isObject(item) &&
        (item.ok === true ||
          item.success === true ||
          ITEM_DONE.test(String(item.status ?? item.statusCode ?? item.code))),
    );
  return Object.entries(value).some(([key, inner]) => {
    const count = Array.isArray(inner) && !isSentence(inner[0]) ? inner.length : inner;
    const isTally = typeof count === 'number' && count > 0 && count < MAX_COUNT && DONE.test(key);
    return isTally || (inner === true && /^partial/.test(key)) || tellsOfWorkDone(inner, depth + 1);
  });
}

/** The request had several items and was refused by what handles them, or the refusal tells of some that were done. */
export function mayBeAppliedInPart(status: number, body: unknown, call: Call): boolean {
  // A GraphQL field is also null when it fails after its work is done.
  const ranInGraphQl = isObject(body) && isGraphQlFailure(body) && isObject(body.data);
  return ranInGraphQl || tellsOfWorkDone(body) || (!BEFORE_ANY_ITEM.has(status) && isBatch(call));
}

/** The API has, or is still working on, an earlier request with this key, which may be this same write. */
export function saysKeyInUse(status: number, body: unknown, { tool }: Call): boolean {
  if (BEFORE_ANY_ITEM.has(status) && status !== 429) return false;
  const text = (typeof body === 'string' ? body : stringifyJson(body)).slice(0, 4000);
  if (KEY_NAMED.test(text.replace(KEY_REPEATED, '')) && (status === 409 || KEY_IN_USE.test(text))) return true;
  // The draft standard gives a 409 for a key whose first request is still running.
  const isTerse =
    sentenceOf(body) === undefined ||
    /^conflict$|\b(key|chave)\b|in progress|em (andamento|processamento)/i.test(sentenceOf(body) ?? '');
  return status === 409 && tool.safety.idempotency?.honoured === true && isTerse;
}

/** The API marks its stored answer to an earlier request, as with `Idempotent-Replayed: true`. */
export const isReplay = (headers: Record<string, string>): boolean =>
  Object.entries(headers).some(([name, value]) =>
    /idempoten.*(replay|cache|hit)|replayed/.test(name)
      ? /^(true|1|yes|hit)$/i.test(value)
      : /idempoten.*(status|result)/.test(name) && /replay|duplicate|cached|hit|retrieved/i.test(value),
  );
