// Turns a call's arguments into a request.
import type { ApiSettings } from '../../core/declaration/api.js';
import type { RequestMapping } from '../../core/declaration/request.js';
import type { CallArguments } from '../../core/declaration/tool.js';
import { unicodeEscape } from '../../core/json.js';
import { reject } from '../arguments/problems.js';
import type { FixedValues } from '../arguments/validate.js';
import type { ApiClientOptions, PreparedRequest } from '../client.js';
import { serverOf } from '../target.js';
import { encodeBody } from './body.js';
import {
  type Escape,
  encodingOf,
  expand,
  isHeaderValue,
  isHttpToken,
  isJsonType,
  isTransportHeader,
  pairsOf,
  percentEncode,
  verbatim,
} from './styles.js';
import { compileUrl } from './url.js';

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
      return `${isHttpToken(key) ? key : percentEncode(key)}=${text}`;
    });
  });
}

type Reserved = Record<'header' | 'query' | 'cookie', string[]>;

/** The names that carry this operation's credential, by location. */
function credentialNames(api: ApiSettings, mapping: RequestMapping): Reserved {
  const names: Reserved = { header: [], query: [], cookie: [] };
  for (const name of (mapping.security ?? api.security).flat()) {
    const scheme = api.authSchemes[name];
    if (scheme?.type !== 'apiKey') names.header.push('authorization');
    else names[scheme.in].push(scheme.in === 'header' ? scheme.name.toLowerCase() : scheme.name);
  }
  return names;
}

/** Does once, for an operation, all the work that does not depend on a call's values. */
export class RequestBuilder {
  readonly url: (args: CallArguments) => string;
  readonly fixed: FixedValues;
  readonly #headers: Record<string, string>;
  readonly #reserved: Reserved;

  constructor(
    private readonly mapping: RequestMapping,
    { api, target, routes = [], connection }: ApiClientOptions,
  ) {
    this.#reserved = credentialNames(api, mapping);
    const { baseUrl, query } = serverOf(mapping.server, api, target);
    const constants = Object.entries(mapping.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    this.#headers = { ...Object.fromEntries(constants), ...connection?.headers };
    this.fixed = {
      headers: new Map(Object.entries({ ...this.#headers, ...connection?.secretHeaders })),
      query: new Map(new URLSearchParams(query)),
    };
    const pathAndQuery = compileUrl(mapping, routes, this.#reserved.query, query);
    this.url = (args) => baseUrl + pathAndQuery(args);
  }

  /** The fixed headers that are no secret, and the caller's header and cookie parameters. */
  headers(args: CallArguments): Record<string, string> {
    const { mapping } = this;
    const reserved = this.#reserved;
    const headers = { ...this.#headers };
    for (const [name, value] of given(args.headers)) {
      const lower = name.toLowerCase();
      if (isTransportHeader(lower)) continue;
      if (reserved.header.includes(lower)) reject(['headers', name], (say) => say.reserved);
      const encoding = encodingOf(mapping.encodings?.headers, name);
      const text = expand(name, value, encoding, isJsonType(encoding.mediaType ?? '') ? asAsciiJson : verbatim);
      if (!isHttpToken(name) || !isHeaderValue(text)) reject(['headers', name], (say) => say.headerValue);
      headers[lower] = text;
    }
    const cookies = cookiePairs(args, mapping, reserved.cookie);
    if (cookies.length > 0) headers.cookie = [headers.cookie ?? [], cookies].flat().join('; ');
    return headers;
  }

  build(args: CallArguments): PreparedRequest {
    const { method, accept = 'application/json', body } = this.mapping;
    try {
      const request: PreparedRequest = { method, url: this.url(args), headers: this.headers(args) };
      request.headers.accept ??= accept;
      if (!body || args.body === undefined) return request;
      const { bytes, contentType } = encodeBody(args.body, body);
      request.headers['content-type'] = contentType;
      return { ...request, body: bytes };
    } catch (error) {
      if (error instanceof URIError) reject([], (say) => say.brokenText);
      throw error;
    }
  }
}
