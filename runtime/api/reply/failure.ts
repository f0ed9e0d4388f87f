// Sorts what went wrong by who can act on it, and words it: what happened, whether anything was done, and what to do.
import type { ApiSettings } from '../../core/declaration/api.js';
import { isContainer } from '../../core/json.js';
import type { ErrorKind, Failure } from '../../core/result.js';
import { MESSAGES, type Messages, sentences } from '../../i18n/index.js';
import type { HttpResponse, Lost } from '../http.js';
import { inMebibytes, MAX_REPLY_BYTES, MAX_REPLY_CONTAINERS, MAX_REPLY_DEPTH } from '../limits.js';
import { isRateLimited, retryAfterSeconds } from '../pacing.js';
import type { Decoded } from './decode.js';
import { isDeclaredRefusal, isWrite, mayBeAppliedInPart, saysKeyInUse } from './evidence.js';
import { fieldErrorsOf, sentenceOf } from './reasons.js';
import type { Reply, ReplyContext } from './reply.js';

const MAX_REASON_LENGTH = 1000;
const MAX_TEXT_QUOTED = 200;

/** What went wrong with one attempt. */
export interface Fault {
  kind: ErrorKind;
  effect: 'none' | 'unknown';
  message: string;
  status?: number | null;
  fatal?: boolean;
  /** In place of the usual advice for the kind. */
  advice?: string;
  extra?: Record<string, unknown>;
}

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
  499: 'network',
};

/** For an error inside a 200, whose code is all that tells its kind. */
const KINDS_BY_CODE: [RegExp, ErrorKind][] = [
  [/rate_?limit|too[ _]many[ _]requests|throttl/i, 'rate_limit'],
  [
    /invalid_auth|not_authed|unauthenticated|unauthorized|token_(revoked|expired)|invalid[ _](api[ _])?(token|key)\b/i,
    'auth',
  ],
  [/missing_scope|forbidden|permission[ _]denied/i, 'scope'],
  [/not[ _]found/i, 'not_found'],
  [/internal[ _](server[ _])?error|fatal_error|timed?[ _]?out|service[ _]unavailable/i, 'server'],
];

const LIMITS = { size: inMebibytes(MAX_REPLY_BYTES), depth: MAX_REPLY_DEPTH, values: MAX_REPLY_CONTAINERS };

const clipped = (text: string, length = MAX_REASON_LENGTH): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

function kindOf(
  { status, data }: Reply,
  reason: string,
  faultsFields: boolean,
  { api, call }: ReplyContext,
): ErrorKind {
  const code = status ?? 0;
  // A call with no body and no query has no field to correct, whatever field the API blames.
  const { body, query = {} } = call?.args ?? {};
  const hasFields =
    Object.keys(query).length > 0 || (isContainer(body) ? Object.keys(body).length > 0 : body !== undefined);
  const isCorrectable = faultsFields && hasFields;
  if (code < 300)
    return KINDS_BY_CODE.find(([pattern]) => pattern.test(reason))?.[1] ?? (isCorrectable ? 'validation' : 'conflict');
  if (code === 422 || isDeclaredRefusal(code, data, call, api)) return isCorrectable ? 'validation' : 'conflict';
  return code >= 500 ? 'server' : (KINDS[code] ?? 'validation');
}

/** Why a write that was refused may still have had an effect. */
function doubtOf({ status, data }: Reply, { call }: ReplyContext): keyof Messages['api']['doubt'] | undefined {
  if (!call || !isWrite(call) || status === null) return undefined;
  if (saysKeyInUse(status, data, call)) return 'key_in_use';
  return mayBeAppliedInPart(status, data, call) ? 'applied_in_part' : undefined;
}

/** An error status, or a success whose body says that it failed. */
export function refusalFault(response: HttpResponse, decoded: Decoded, reply: Reply, context: ReplyContext): Fault {
  const { api, call, history } = context;
  const { status } = response;
  const say = MESSAGES[api.language].api;
  const isPage = decoded.kind === 'html';
  if (isPage && status === 403)
    return {
      kind: 'server',
      effect: 'none',
      status,
      fatal: true,
      message: sentences(say.blocked, say.unreadable.html),
      advice: say.checkAddress,
    };

  const body = isPage ? null : reply.data;
  const fieldErrors = fieldErrorsOf(body);
  const sentence = sentenceOf(body, api.errors?.message);
  const reason = sentences(
    !fieldErrors.some((line) => sentence && line.endsWith(sentence)) && sentence,
    fieldErrors.join('; '),
  );
  const kind = isRateLimited(response) ? 'rate_limit' : kindOf(reply, reason, fieldErrors.length > 0, context);
  // A server that fails, or a gateway that stops waiting, does not know what was done.
  const isUnsure = kind === 'server' || kind === 'network';
  const doubt = isUnsure ? undefined : doubtOf(reply, context);
  const sent = kind === 'auth' ? history.credentialSent : undefined;
  const scopes = kind === 'scope' ? (call?.tool.safety.scopes ?? []) : [];
  const wait = retryAfterSeconds(response);
  const code = doubt ?? (kind === 'conflict' ? 'unprocessable' : undefined);
  return {
    kind,
    effect: isUnsure || doubt ? 'unknown' : 'none',
    status,
    message: sentences(
      doubt ? say.doubt[doubt] : sent === false ? say.noCredentialSent : say.status[kind],
      sent,
      scopes.length > 0 && say.scopes(scopes),
      isPage && say.unreadable.html,
      decoded.kind === 'unreadable' && unreadableText(decoded.why, say),
      reason && say.reason(clipped(reason)),
    ),
    advice: wait !== undefined && (kind === 'rate_limit' || kind === 'server') ? say.wait(wait) : undefined,
    extra: { ...(code && { code }), ...(wait !== undefined && { retry_after_seconds: wait }) },
  };
}

/** The system's own code is for the operator, and stays out of the sentence. */
export function lostFault({ lost, sent, code }: Lost, { api }: ReplyContext): Fault {
  const message = MESSAGES[api.language].api.lost[lost];
  return { kind: 'network', effect: sent ? 'unknown' : 'none', message, extra: code ? { cause: code } : {} };
}

export function redirectFault({ status, headers }: Reply, { api }: ReplyContext): Fault {
  const say = MESSAGES[api.language].api;
  const location = clipped((headers.location ?? '?').replace(/\?.+/s, ''));
  return { kind: 'server', effect: 'unknown', status, message: say.redirected(location), advice: say.checkAddress };
}

function unreadableText(why: keyof Messages['api']['unreadable'], say: Messages['api']): string {
  const text = say.unreadable[why];
  return typeof text === 'string' ? text : text(LIMITS[why as keyof typeof LIMITS]);
}

/** A success whose body cannot be read, or is of another kind. A page's title often tells who answered. */
export function bodyFault(
  why: keyof Messages['api']['unreadable'],
  { status, data }: Reply,
  { api }: ReplyContext,
): Fault {
  const say = MESSAGES[api.language].api;
  const text = typeof data === 'string' ? data : '';
  const quoted = (why === 'html' ? /<title>([^<]{1,200})<\/title>/i.exec(text)?.[1] : text)?.trim();
  const message = sentences(unreadableText(why, say), quoted && say.reason(clipped(quoted, MAX_TEXT_QUOTED)));
  const fault = { effect: 'unknown', status, message } as const;
  if (why === 'cut') return { ...fault, kind: 'network' };
  if (why === 'busy') return { ...fault, kind: 'rate_limit', advice: say.askForLess, extra: { code: 'busy' } };
  if (why in LIMITS) return { ...fault, kind: 'server', advice: say.askForLess, extra: { code: 'too_large' } };
  return { ...fault, kind: 'server', advice: why === 'html' || why === 'other' ? say.checkAddress : undefined };
}

/** What the token endpoint's answer means for the call that needed the token. */
export function tokenFault(fault: Fault, api: ApiSettings): Fault {
  const say = MESSAGES[api.language].api;
  const { kind, status, message } = fault;
  const astray = { effect: 'none', kind: 'server', status, advice: say.checkAddress } as const;
  if (status && status < 400) return { ...astray, message: say.tokenMissing };
  if (kind === 'not_found') return { ...astray, message: sentences(say.tokenFailed, message) };
  if (!['validation', 'conflict', 'scope'].includes(kind))
    return { ...fault, message: sentences(say.tokenFailed, message) };
  // OAuth answers 400 to a bad client as well as 401.
  return {
    effect: 'none',
    kind: 'auth',
    status,
    message: sentences(say.tokenFailed, message.replace(say.status[kind], say.status.auth)),
  };
}

/** A write that may have taken effect is never advised to go again, whatever the last attempt was told. */
export function failureOf(
  fault: Fault,
  effect: Fault['effect'],
  { api, call, history, whoami }: ReplyContext,
): Failure {
  const say = MESSAGES[api.language].api;
  const { kind, message, status = null, fatal = kind === 'auth' || kind === 'scope', extra } = fault;
  const write = isWrite(call);
  const isInDoubt = write && effect === 'unknown';
  const retries = history.retries + Number(history.renewed ?? false);
  const nextStep = sentences(
    !history.sent ? say.nothingSent : !write ? say.wasSent : isInDoubt ? say.unknownEffect : say.noEffect,
    retries > 0 ? say.retried(retries) : say.notRetried,
    isInDoubt ? say.checkFirst : (fault.advice ?? say.advice[kind]),
    !isInDoubt && whoami && (kind === 'auth' || kind === 'scope') && say.seeWhoami(whoami),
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
  if (isInDoubt && failure.code === 'unprocessable') delete failure.code;
  return failure;
}
