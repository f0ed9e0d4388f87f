import type { ApiSettings } from '../../core/declaration/api.js';
import { valueAt } from '../../core/field-path.js';
import { isContainer } from '../../core/json.js';
import type { ErrorKind, Failure } from '../../core/result.js';
import { conceal, scrub } from '../../masking/mask.js';
import { type Exchange, type HttpResponse, headerOf } from '../http.js';
import { MESSAGES, sentences } from '../messages.js';
import { type History, isSuccess, retryAfterSeconds } from '../retry.js';
import type { TokenFailure } from '../tokens.js';
import { type Decoded, decode } from './decode.js';
import { fieldErrorsOf, sentenceOf } from './reasons.js';
import type { ReplyContext } from './reply.js';

const MAX_REASON_LENGTH = 1000;

/** What went wrong, before it is known what that means for the call. */
export interface Fault {
  kind: ErrorKind;
  message: string;
  status?: number;
  fatal?: boolean;
  /** In place of the usual advice for the kind. */
  advice?: string;
  extra?: Record<string, unknown>;
  body?: unknown;
}

type Context = Pick<ReplyContext, 'api' | 'secrets' | 'call'>;

const KINDS: Record<number, ErrorKind> = {
  401: 'auth',
  402: 'conflict',
  403: 'scope',
  404: 'not_found',
  408: 'network',
  409: 'conflict',
  410: 'not_found',
  412: 'conflict',
  423: 'conflict',
  429: 'rate_limit',
  499: 'network',
};

const clipped = (text: string): string =>
  text.length > MAX_REASON_LENGTH ? `${text.slice(0, MAX_REASON_LENGTH)}…` : text;

/** The record's state forbids the call, as against a fault in its arguments. */
function isRefusal(status: number, body: unknown, faultsFields: boolean, { api, call }: Context): boolean {
  if (faultsFields) return false;
  if (status === 422 || call?.tool.reply?.refusalStatuses?.includes(status)) return true;
  const { refusalStatuses, message } = api.errors ?? {};
  return Boolean(refusalStatuses?.includes(status) && (message ? valueAt(body, message) : sentenceOf(body)));
}

function kindOf(response: HttpResponse, body: unknown, fieldErrors: string[], context: Context): ErrorKind {
  const { status } = response;
  if (status >= 500) return 'server';
  if (status === 403 && (headerOf(response, 'retry-after') || headerOf(response, 'x-ratelimit-remaining') === '0'))
    return 'rate_limit';
  // A call with no body and no query has no field to correct, whatever field the API blames.
  const { body: sentBody, query = {} } = context.call?.args ?? {};
  const correctable =
    Object.keys(query).length > 0 ||
    (isContainer(sentBody) ? Object.keys(sentBody).length > 0 : sentBody !== undefined);
  if (isRefusal(status, body, fieldErrors.length > 0 && correctable, context)) return 'conflict';
  return KINDS[status] ?? 'validation';
}

function refusedFault(response: HttpResponse, context: Context): Fault {
  const { api, secrets, call } = context;
  const { status } = response;
  const say = MESSAGES[api.language];
  const decoded = decode(response, undefined);
  if (status === 403 && 'unreadable' in decoded && decoded.unreadable === 'html')
    return {
      kind: 'server',
      status,
      fatal: true,
      message: sentences(say.blocked, say.unreadable.html),
      advice: say.checkAddress,
    };

  const body = 'value' in decoded ? conceal(decoded.value, call?.tool.safety.secrets?.reply, secrets, true) : null;
  const fieldErrors = fieldErrorsOf(body);
  const kind = kindOf(response, body, fieldErrors, context);
  const sentence = sentenceOf(body, api.errors?.message);
  const reason = sentences(
    !fieldErrors.some((line) => sentence && line.endsWith(sentence)) && sentence,
    fieldErrors.join('; '),
  );
  const scopes = kind === 'scope' ? (call?.tool.safety.scopes ?? []) : [];
  const wait = retryAfterSeconds(response);
  return {
    kind,
    status,
    message: sentences(
      say.status[kind],
      scopes.length > 0 && say.scopes(scopes),
      'unreadable' in decoded && say.unreadable[decoded.unreadable],
      reason && say.reason(clipped(reason)),
    ),
    advice: wait !== undefined && (kind === 'rate_limit' || kind === 'server') ? say.wait(wait) : undefined,
    extra: {
      ...(kind === 'conflict' && { code: 'unprocessable' }),
      ...(wait !== undefined && { retry_after_seconds: wait }),
    },
    body,
  };
}

/** An exchange that brought no success. */
export function faultOf(exchange: Exchange, context: Context): Fault {
  const say = MESSAGES[context.api.language];
  if ('lost' in exchange)
    return { kind: 'network', message: sentences(say.lost[exchange.lost], exchange.code && `(${exchange.code})`) };
  if (exchange.status >= 400) return refusedFault(exchange, context);
  const location = clipped(scrub(headerOf(exchange, 'location') ?? '?', context.secrets).replace(/\?.+/s, ''));
  return { kind: 'server', status: exchange.status, message: say.redirected(location), advice: say.checkAddress };
}

/** A success whose body cannot be read. A page's title usually tells who answered in the API's place. */
export function unreadableFault(
  status: number,
  decoded: Extract<Decoded, { unreadable: string }>,
  context: Context,
): Fault {
  const say = MESSAGES[context.api.language];
  const { unreadable, text = '' } = decoded;
  const title = unreadable === 'html' && /<title>([^<]{1,200})<\/title>/i.exec(text)?.[1];
  const advice = { html: say.checkAddress, size: say.askForLess, depth: say.askForLess }[unreadable as string];
  const message = sentences(say.unreadable[unreadable], title && say.reason(scrub(title.trim(), context.secrets)));
  return { kind: unreadable === 'cut' ? 'network' : 'server', status, message, advice };
}

export function tokenFault({ exchange, secrets }: TokenFailure, api: ApiSettings): Fault {
  const say = MESSAGES[api.language];
  if ('status' in exchange && isSuccess(exchange))
    return { kind: 'server', status: exchange.status, message: say.tokenMissing, advice: say.checkAddress };
  const fault = faultOf(exchange, { api, secrets });
  if (fault.kind === 'not_found')
    return { ...fault, kind: 'server', message: `${say.tokenFailed} ${fault.message}`, advice: say.checkAddress };
  if (!['validation', 'conflict', 'scope'].includes(fault.kind))
    return { ...fault, message: `${say.tokenFailed} ${fault.message}` };
  // OAuth answers 400 to a bad client as well as 401.
  const message = `${say.tokenFailed} ${fault.message.replace(say.status[fault.kind], say.status.auth)}`;
  return { kind: 'auth', status: fault.status, message };
}

/** A write that took effect, or may have, is never advised to go again, whatever the last attempt was told. */
export function failureOf(fault: Fault, history: History, write: boolean, api: ApiSettings): Failure {
  const say = MESSAGES[api.language];
  const { kind, message, status = null, fatal = kind === 'auth' || kind === 'scope', extra } = fault;
  const caution = write
    ? { none: undefined, unknown: say.checkFirst, applied: say.doNotRepeat }[history.effect]
    : undefined;
  const effects = { none: say.noEffect, unknown: say.unknownEffect, applied: say.applied };
  const retries = history.retries + Number(history.renewed ?? false);
  const nextStep = sentences(
    history.sent ? (write ? effects[history.effect] : say.wasSent) : say.nothingSent,
    retries > 0 ? say.retried(retries) : say.notRetried,
    caution ?? fault.advice ?? say.advice[kind](api.name),
  );
  const failure: Failure = {
    ok: false,
    kind,
    fatal,
    http_status: status,
    message,
    next_step: nextStep,
    retries,
    ...extra,
  };
  if (caution) delete failure.code;
  return failure;
}
