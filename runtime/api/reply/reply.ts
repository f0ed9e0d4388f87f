// Turns a call's last exchange into one whole reply. Secrets are masked here, and raw bytes go no further.
import type { ApiSettings } from '../../core/declaration/api.js';
import { type Failure, Refusal } from '../../core/result.js';
import { conceal, requestSecrets, scrub } from '../../masking/mask.js';
import type { PreparedCall } from '../client.js';
import { type Exchange, headerOf } from '../http.js';
import { MESSAGES } from '../messages.js';
import { type History, isSuccess } from '../retry.js';
import { TokenFailure } from '../tokens.js';
import { decode } from './decode.js';
import { type Fault, failureOf, faultOf, tokenFault, unreadableFault } from './failure.js';

export interface Reply {
  /** `none` only when every attempt is known to have had no effect. */
  effect: 'applied' | 'none' | 'unknown';
  /** Null when no status came. */
  status: number | null;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** The whole body, also of a failure: parsed JSON, text, or null. */
  data: unknown;
  /** The bytes of the body as it came. */
  size: number;
  file?: { mimeType: string; bytes: Buffer };
  failure?: Failure;
  /** The API says that this is its stored answer to an earlier request with the same key. */
  replayed?: boolean;
  /** What a write's reply held in secret, by field. It is for the signed-in person, and never for a model. */
  createdSecrets?: Record<string, string>;
}

export interface ReplyContext {
  api: ApiSettings;
  /** Absent for a token request that serves no call. */
  call?: PreparedCall;
  history: History;
  /** The values of the credential. */
  secrets: string[];
  /** Fields that the owner's rules hide. */
  hide?: string[];
  /** The name of the tool that shows the credential, where it is listed. */
  whoami?: string;
}

const NO_RESPONSE = { status: null, headers: {}, data: null, size: 0 };

const isWrite = ({ call }: ReplyContext): boolean => call !== undefined && call.tool.safety.risk !== 'read';

function failing(
  fault: Fault,
  context: ReplyContext,
  effect = context.history.effect,
): Pick<Reply, 'effect' | 'failure'> {
  return { effect, failure: failureOf(fault, { ...context.history, effect }, isWrite(context), context.api) };
}

export function readReply(exchange: Exchange, context: ReplyContext): Reply {
  const { call, history } = context;
  const secrets = call ? context.secrets.concat(requestSecrets(call)) : context.secrets;
  const known = { ...context, secrets };
  if ('lost' in exchange) return { ...NO_RESPONSE, ...failing(faultOf(exchange, known), context) };

  const { status } = exchange;
  const given = Object.keys(exchange.headers).map((name) => [name, headerOf(exchange, name)]);
  const headers = scrub<Reply['headers']>(Object.fromEntries(given), secrets);
  const reply: Reply = { effect: history.effect, status, headers, data: null, size: exchange.body.length };
  if (!isSuccess(exchange) || (status === 303 && !isWrite(context))) {
    const fault = faultOf(exchange, known);
    return { ...reply, data: fault.body ?? null, ...failing(fault, context) };
  }

  const decoded = status < 300 ? decode(exchange, call?.tool.request.accept) : { value: null };
  if ('unreadable' in decoded) {
    // A page may be a proxy's, sent in the API's place, so its status proves nothing about a write.
    const effect = decoded.unreadable === 'html' ? 'unknown' : history.effect;
    return { ...reply, ...failing(unreadableFault(status, decoded, known), context, effect) };
  }
  if ('value' in decoded) return { ...reply, data: conceal(decoded.value, call?.tool.safety.secrets?.reply, secrets) };
  const bytes = Buffer.from(scrub(decoded.bytes.toString('latin1'), secrets), 'latin1');
  return { ...reply, file: { mimeType: decoded.mimeType, bytes } };
}

/** The reply to a call that an error ended: a refusal, a failed token request or a fault of our own. */
export function failedReply(error: unknown, context: ReplyContext): Reply {
  const { api, history } = context;
  if (error instanceof Refusal) return { ...NO_RESPONSE, effect: history.effect, failure: error.result };
  if (!(error instanceof TokenFailure))
    return { ...NO_RESPONSE, ...failing({ kind: 'server', message: MESSAGES[api.language].internal }, context) };
  const told = history.sent ? history : { ...history, retries: error.retries };
  return { ...NO_RESPONSE, ...failing(tokenFault(error, api), { ...context, history: told }) };
}
