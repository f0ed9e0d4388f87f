import type { ApiSettings } from '../../declaration/api.js';
import { maskAt } from '../../field-path.js';
import { ATTACHMENT, type Success } from '../../result.js';
import { inMebibytes, MAX_ATTACHMENT_BYTES, MAX_RESULT_BYTES } from '../limits.js';
import { MESSAGES, type Messages } from '../messages.js';
import type { Sent } from '../port.js';
import type { Delivery } from '../send/deliver.js';
import { isSuccess } from '../send/retry.js';
import { type Exchange, headerOf } from '../send/transport.js';
import { decode } from './decode.js';
import { failureOf, faultOf, unreadableFault } from './failure.js';
import { createScrubber, requestSecrets, type Scrubber } from './secrets.js';
import { shape } from './shape.js';

function binaryResult(
  status: number,
  file: { bytes: Buffer; mimeType: string },
  scrub: Scrubber,
  say: Messages,
): Success {
  const { bytes, mimeType } = file;
  const data = { content_type: scrub.text(mimeType), bytes: bytes.length };
  const result: Success = { ok: true, http_status: status, data };
  if (bytes.length > MAX_ATTACHMENT_BYTES)
    return { ...result, truncated: { message: say.fileTooLarge(inMebibytes(MAX_ATTACHMENT_BYTES)) } };
  const base64 = Buffer.from(scrub.text(bytes.toString('latin1')), 'latin1').toString('base64');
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
    const fault = faultOf(exchange, { api, call, scrub: createScrubber(hidden, true) });
    return { result: failureOf(fault, history, write, api), effect };
  }

  const { status } = exchange;
  const scrub = createScrubber(hidden);
  const decoded = status < 300 ? decode(exchange, request.accept) : { value: null };
  if ('unreadable' in decoded)
    return { result: failureOf(unreadableFault(status, decoded, { api, scrub }), history, write, api), effect };
  if ('bytes' in decoded) return { result: binaryResult(status, decoded, scrub, say), effect };

  const safe = scrub.value(maskAt(decoded.value, safety.secrets?.reply));
  const result = shape(safe, { call, reply: exchange, fields: options.fields, scrub, say });
  // With no body, the address is all that tells of the record that was made.
  const location = safe === null && headerOf(exchange, 'location');
  if (location) result.location = scrub.text(location);
  return { result, effect, data: decoded.value };
}
