import type { RequestMapping } from '../../core/declaration/request.js';
import type { CallArguments } from '../../core/declaration/tool.js';
import { unicodeEscape } from '../../core/json.js';
import { reject } from '../arguments/problem.js';
import {
  type Escape,
  encodingOf,
  expand,
  isHeaderValue,
  isJsonType,
  pairsOf,
  percentEncode,
  verbatim,
} from './styles.js';

/** These describe the connection or frame the body. The transport writes them, whatever a contract declares. */
const TRANSPORT_HEADER =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|accept-encoding)$/;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

const given = (part: Record<string, unknown> | undefined): [string, unknown][] =>
  part ? Object.entries(part).filter(([, value]) => value !== undefined && value !== null) : [];

/** A header cannot carry Unicode, but JSON in it can. */
const asAsciiJson: Escape = (json) => json.replace(/[^ -~]/g, unicodeEscape);

function cookiePairs(args: CallArguments, { encodings }: RequestMapping, reserved: string[]): string[] {
  return given(args.cookies).flatMap(([name, value]) => {
    const encoding = encodingOf(encodings?.cookies, name);
    return pairsOf(name, value, encoding, encoding.style === 'cookie' ? verbatim : percentEncode).map(([key, text]) => {
      if (reserved.includes(key)) reject(['cookies', name], (say) => say.reserved);
      if (!isHeaderValue(text) || text.includes(';')) reject(['cookies', name], (say) => say.headerValue);
      return `${TOKEN.test(key) ? key : percentEncode(key)}=${text}`;
    });
  });
}

/** The caller's header and cookie parameters. `reserved` holds the names that carry the credential. */
export function headersOf(
  args: CallArguments,
  mapping: RequestMapping,
  reserved: { header: string[]; cookie: string[] },
): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, value] of given(args.headers)) {
    const lower = name.toLowerCase();
    if (TRANSPORT_HEADER.test(lower)) continue;
    if (reserved.header.includes(lower)) reject(['headers', name], (say) => say.reserved);
    const encoding = encodingOf(mapping.encodings?.headers, name);
    const text = expand(name, value, encoding, isJsonType(encoding.mediaType ?? '') ? asAsciiJson : verbatim);
    if (!TOKEN.test(name) || !isHeaderValue(text)) reject(['headers', name], (say) => say.headerValue);
    headers[lower] = text;
  }
  const cookies = cookiePairs(args, mapping, reserved.cookie);
  if (cookies.length > 0) headers.cookie = [headers.cookie ?? [], cookies].flat().join('; ');
  return headers;
}
