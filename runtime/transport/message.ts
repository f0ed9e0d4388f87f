import { isObject, parseClientJson } from '../core/json.js';

/** The largest message that either transport takes. Base64 makes it an upload of about 12 MiB. */
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export const TOO_LARGE = `The message is larger than the limit of ${MAX_MESSAGE_BYTES / 1024 / 1024} MiB.`;

/** A double prints back any integer of up to 15 digits. */
const DOUBTFUL_NUMBER = /[:,[]\s*-?(\d{16}|\d+[.eE])/;

/**
 * Reads one message or a batch, and gives `undefined` for text that is not JSON. A number among a tool's
 * arguments keeps every digit, since a rounded id names another record.
 */
export function parseMessage(text: string): unknown {
  try {
    // Trimming also drops a byte order mark.
    const json = text.trim();
    const parsed = JSON.parse(json);
    if (!DOUBTFUL_NUMBER.test(json)) return parsed;
    const exact = [parseClientJson(json)].flat() as (typeof parsed)[];
    [parsed].flat().forEach((message, index) => {
      if (isObject(message?.params?.arguments)) message.params.arguments = exact[index].params.arguments;
    });
    return parsed;
  } catch {
    return undefined;
  }
}
