// Turns a call's last exchange into one whole reply. Secrets are masked here, and raw bytes go no further.
import type { ApiSettings } from '../../core/declaration/api.js';
import type { Call } from '../../core/declaration/tool.js';
import { type Failure, Refusal } from '../../core/result.js';
import { MESSAGES } from '../../i18n/index.js';
import { type Found, Masker, secretsIn } from '../../masking/mask.js';
import { mayHold, scrub } from '../../masking/scrub.js';
import { type Exchange, type HttpResponse, headerOf } from '../http.js';
import type { History } from '../retry.js';
import { TokenFailure } from '../tokens.js';
import { type Decoded, decode } from './decode.js';
import { isDeclaredRedirect, isReplay, isWrite, mismatchOf, saysFailed } from './evidence.js';
import { bodyFault, type Fault, failureOf, lostFault, redirectFault, refusalFault, tokenFault } from './failure.js';
import { unmasked } from './restore.js';

export interface Reply {
  /** `applied` needs evidence of success, and `none` that every attempt is known to have had no effect. */
  effect: 'applied' | 'none' | 'unknown';
  /** Null when no status came. */
  status: number | null;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** The whole body, also of a failure: parsed JSON, the lines or events of a stream, text, or null. */
  data: unknown;
  /** The bytes of the body as it came. */
  size: number;
  file?: { mimeType: string; bytes: Buffer };
  failure?: Failure;
  /** The reply is a stream that was still open, and `data` is what had come. */
  partial?: boolean;
  /** The API says that this is its stored answer to an earlier request with the same key. */
  replayed?: boolean;
  /** The secrets that a write made, by field. They are for the signed-in person, and never for a model. */
  createdSecrets?: Record<string, string>;
}

export interface ReplyContext {
  api: ApiSettings;
  /** Absent for a token request that serves no call. */
  call?: Call;
  history: History;
  /** The values of the credential. */
  secrets: string[];
  /** Fields that the owner's rules hide. */
  hide?: string[];
  /** The name of the tool that shows the credential, where it is listed. */
  whoami?: string;
}

const NO_RESPONSE = { status: null, headers: {}, data: null, size: 0 };
const NO_BODY: Decoded = { kind: 'empty', value: null };
const OF_THE_CONNECTION = new Set(['date', 'connection', 'keep-alive', 'content-length', 'transfer-encoding']);
const MAX_CREATED_SECRETS = 100;
const MAKES_SECRET = /creat|generat|rotat|reset|renew|refresh|roll|issue|init/i;

/** A refusal says nothing of an attempt before it. */
function failing(fault: Fault, context: ReplyContext): Pick<Reply, 'effect' | 'failure'> {
  const effect = context.history.inDoubt ? 'unknown' : fault.effect;
  return { effect, failure: failureOf(fault, effect, context) };
}

/** An update's reply has the secrets that the record already had. */
function createdSecretsOf(call: Call, found: Found[], known: string[]): Reply['createdSecrets'] {
  const { tool } = call;
  const makes = tool.request.method === 'POST' || MAKES_SECRET.test(`${tool.operationId} ${tool.request.path}`);
  if (!isWrite(call) || !makes) return undefined;
  const seen = new Set(known);
  const created = new Map<string, string>();
  for (const { path, value, isHidden } of found) {
    if (isHidden || value === '' || seen.has(value) || created.size >= MAX_CREATED_SECRETS) continue;
    seen.add(value);
    const name = path || 'reply';
    created.set(created.has(name) ? `${name} (${created.size + 1})` : name, value);
  }
  return created.size > 0 ? Object.fromEntries(created) : undefined;
}

function maskedHeaders(response: HttpResponse, masker: Masker, secrets: string[]): Reply['headers'] {
  const given: Reply['headers'] = {};
  for (const name in response.headers) if (!OF_THE_CONNECTION.has(name)) given[name] = headerOf(response, name) ?? '';
  const headers = masker.mask('reply-headers', given);
  return mayHold(Object.values(headers).join(), secrets) ? scrub(headers, secrets) : headers;
}

/** All of a reply but what it means. */
function masked(response: HttpResponse, decoded: Decoded, inError: boolean, context: ReplyContext): Reply {
  const { call, hide } = context;
  const { status, body } = response;
  const known = call ? context.secrets.concat(secretsIn(call, hide)) : context.secrets;
  const masker = new Masker({ tool: call?.tool, hide, inError });
  const isTable = decoded.kind === 'text' && /csv|tab-separated/.test(decoded.mimeType);
  const walked = masker.mask('reply', isTable ? masker.maskTable(decoded.value) : decoded.value);
  const found = [...masker.found];
  const secrets = known.concat(found.map(({ value }) => value));
  // Most replies have no secret of their own and repeat none, which their bytes show faster than a walk does.
  const isClean = found.length === 0 && !mayHold(body, secrets);
  const data = isClean ? walked : scrub(walked, secrets, inError);
  const headers = maskedHeaders(response, masker, secrets);
  const reply: Reply = { effect: 'applied', status, headers, data, size: body.length };

  if (data !== decoded.value) unmasked.set(reply, decoded.value);
  const createdSecrets = call && !inError && found.length > 0 && createdSecretsOf(call, found, known);
  if (createdSecrets) reply.createdSecrets = createdSecrets;
  if (decoded.kind === 'file') {
    const bytes = isClean ? body : Buffer.from(scrub(body.toString('latin1'), secrets), 'latin1');
    reply.file = { mimeType: decoded.mimeType, bytes };
  }
  return reply;
}

export function readReply(exchange: Exchange, context: ReplyContext): Reply {
  if ('lost' in exchange) return { ...NO_RESPONSE, ...failing(lostFault(exchange, context), context) };
  const { status } = exchange;
  const { call, api } = context;
  const isRedirect = status >= 300 && status < 400;
  const decoded = isRedirect ? NO_BODY : decode(exchange, status < 300 ? call?.tool.request.accept : undefined);
  const isRefused = status >= 400 || (call !== undefined && saysFailed(decoded.value, exchange.body.length, call, api));
  const reply = masked(exchange, decoded, isRefused, context);
  const write = call !== undefined && isWrite(call);
  if (write && isReplay(reply.headers)) reply.replayed = true;
  if (exchange.damage === 'open') reply.partial = true;

  let fault: Fault | undefined;
  if (isRefused) fault = refusalFault(exchange, decoded, reply, context);
  else if (isRedirect) {
    const isAnswer = write ? isDeclaredRedirect(status, reply.headers.location, call) : status === 304;
    fault = isAnswer ? undefined : redirectFault(reply, context);
  } else {
    const why = decoded.kind === 'unreadable' ? decoded.why : call && mismatchOf(decoded, status, call);
    fault = why && bodyFault(why, reply, context);
  }
  if (!fault) return reply;
  const { headers, size, replayed } = reply;
  const data = isRefused && decoded.kind !== 'html' ? reply.data : null;
  return { status, headers, data, size, ...(replayed && { replayed }), ...failing(fault, context) };
}

/** The reply to a call that an error ended: a refusal, a failed token request or a fault of our own. */
export function failedReply(error: unknown, context: ReplyContext): Reply {
  const { api, history } = context;
  // An attempt that was made before the error has not been read, so it is not known to have succeeded.
  const effect = history.effect === 'none' ? 'none' : 'unknown';
  if (error instanceof Refusal) return { ...NO_RESPONSE, effect, failure: error.result };
  let fault: Fault = { kind: 'server', effect, message: MESSAGES[api.language].api.internal };
  let told = context;
  if (error instanceof TokenFailure) {
    const { exchange, secrets, retries } = error;
    const asked = { api, history, secrets };
    const decoded = 'lost' in exchange ? NO_BODY : decode(exchange, undefined);
    const refusal =
      'lost' in exchange
        ? lostFault(exchange, asked)
        : refusalFault(exchange, decoded, masked(exchange, decoded, true, asked), asked);
    fault = { ...tokenFault(refusal, api), effect };
    if (!history.sent) told = { ...context, history: { ...history, retries } };
  }
  return { ...NO_RESPONSE, effect, failure: failureOf(fault, effect, told) };
}
