import type { ApiSettings } from '../../core/declaration/api.js';
import type { RequestMapping } from '../../core/declaration/request.js';
import type { CallArguments } from '../../core/declaration/tool.js';
import { reject } from '../arguments/problem.js';
import type { PreparedRequest, Target } from '../port.js';
import { baseUrlOf } from '../target.js';
import { encodeBody } from './body.js';
import { headersOf } from './headers.js';
import type { Route } from './routes.js';
import { compileUrl } from './url.js';

export interface RequestBuilder {
  url(args: CallArguments): string;
  /** The caller's own header and cookie parameters. */
  headers(args: CallArguments): Record<string, string>;
  build(args: CallArguments): PreparedRequest;
}

/** The names that carry this operation's credential, by location. */
function credentialNames(api: ApiSettings, mapping: RequestMapping): Record<'header' | 'query' | 'cookie', string[]> {
  const names = { header: [] as string[], query: [] as string[], cookie: [] as string[] };
  for (const name of (mapping.security ?? api.security).flat()) {
    const scheme = api.authSchemes[name];
    if (scheme?.type !== 'apiKey') names.header.push('authorization');
    else names[scheme.in].push(scheme.in === 'header' ? scheme.name.toLowerCase() : scheme.name);
  }
  return names;
}

/** Does once, for an operation, all the work that does not depend on a call's values. */
export function createRequestBuilder(
  mapping: RequestMapping,
  { api, target, routes }: { api: ApiSettings; target: Target; routes: readonly Route[] },
): RequestBuilder {
  const reserved = credentialNames(api, mapping);
  const baseUrl = baseUrlOf(mapping.server, api, target);
  const pathAndQuery = compileUrl(mapping, routes, reserved.query);
  const url = (args: CallArguments): string => baseUrl + pathAndQuery(args);
  const headers = (args: CallArguments): Record<string, string> => headersOf(args, mapping, reserved);

  function assemble(args: CallArguments): PreparedRequest {
    const request: PreparedRequest = { method: mapping.method, url: url(args), headers: headers(args) };
    request.headers.accept ??= mapping.accept ?? 'application/json';
    if (mapping.body && args.body !== undefined) {
      const { bytes, contentType } = encodeBody(args.body, mapping.body);
      request.headers['content-type'] = contentType;
      request.body = bytes;
    }
    return request;
  }

  return {
    url,
    headers,
    build(args) {
      try {
        return assemble(args);
      } catch (error) {
        if (error instanceof URIError) reject([], (say) => say.brokenText);
        throw error;
      }
    },
  };
}
