import type { ApiSettings } from '../../core/declaration/api.js';

import { ATTACHMENT, type Success } from '../../core/result.js';
import { shape } from '../../present/shape.js';
import { inMebibytes, MAX_ATTACHMENT_BYTES, MAX_RESULT_BYTES } from '../limits.js';
import { MESSAGES, type Messages } from '../messages.js';
import type { Sent } from '../port.js';
import type { Delivery } from '../send/deliver.js';
import { isSuccess } from '../send/retry.js';
import { type Exchange, headerOf } from '../send/transport.js';
import { decode } from './decode.js';
import { failureOf, faultOf, unreadableFault } from './failure.js';
import { conceal, requestSecrets, scrub } from './secrets.js';

function binaryResult(
  status: number,
  file: { bytes: Buffer; mimeType: string },
  secrets: string[],
  say: Messages,
): Success {
  const { bytes, mimeType } = file;
  const data = { content_type: mimeType, bytes: bytes.length };
  const result: Success = { ok: true, http_status: status, data };
  if (bytes.length > MAX_ATTACHMENT_BYTES)
    return { ...result, truncated: { message: say.fileTooLarge(inMebibytes(MAX_ATTACHMENT_BYTES)) } };
  const base64 = Buffer.from(scrub(bytes.toString('latin1'), secrets), 'latin1').toString('base64');
  // Many clients show a model only the text, so a small file that is not a picture or a sound goes there.
  const inline = base64.length <= MAX_RESULT_BYTES && !/^(image|audio)\//.test(mimeType);
  return inline ? { ...result, data: { ...data, base64 } } : { ...result, [ATTACHMENT]: { mimeType, base64 } };
}

/** Turns a call's last exchange into what the caller is told. */
export function answerOf(exchange: Exchange, { call, options, history, secrets }: Delivery, api: ApiSettings): Sent {
  const { safety, request } = call.tool;
  const { effect } = history;
  const write = safety.risk !== 'read';
  const say = MESSAGES[api.language];
  const hidden = secrets.concat(requestSecrets(call));
  if ('lost' in exchange || !isSuccess(exchange) || (exchange.status === 303 && !write)) {
    const fault = faultOf(exchange, { api, call, secrets: hidden });
    return { result: failureOf(fault, history, write, api), effect };
  }

  const { status } = exchange;

  const decoded = status < 300 ? decode(exchange, request.accept) : { value: null };
  if ('unreadable' in decoded) {
    // A page may be a proxy's, sent in the API's place, so its status proves nothing about a write.
    const told = write && decoded.unreadable === 'html' ? { ...history, effect: 'unknown' as const } : history;
    const fault = unreadableFault(status, decoded, { api, secrets: hidden });
    return { result: failureOf(fault, told, write, api), effect: told.effect };
  }
  if ('bytes' in decoded) return { result: binaryResult(status, decoded, hidden, say), effect };

  const safe = conceal(decoded.value, safety.secrets?.reply, hidden);
  const result = shape(safe, { call, reply: exchange, fields: options.fields, secrets: hidden, say });
  // With no body, the address is all that tells of the record that was made.
  const location = safe === null && headerOf(exchange, 'location');
  if (location) result.location = scrub(location, hidden);
  return { result, effect, data: decoded.value };
}
