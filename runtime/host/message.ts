import { isObject, parseJson } from '../json.js';

/** The largest message that either transport takes. Base64 makes it an upload of about 12 MiB. */
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export const TOO_LARGE = `The message is larger than the limit of ${MAX_MESSAGE_BYTES / 1024 / 1024} MiB.`;

/** A double holds any number of up to 15 digits. */
const LONG_NUMBER = /[:,[]\s*-?[\d.]{16}/;

/**
 * Gives `undefined` for text that is not JSON. A long number among a tool's arguments keeps every digit, since a
 * rounded id names another record.
 */
export function parseMessage(text: string): unknown {
  try {
    const message = JSON.parse(text);
    if (isObject(message?.params?.arguments) && LONG_NUMBER.test(text)) {
      message.params.arguments = (parseJson(text) as typeof message).params.arguments;
    }
    return message;
  } catch {
    return undefined;
  }
}
