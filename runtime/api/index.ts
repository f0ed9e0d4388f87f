import type { ApiSettings } from '../core/declaration/api.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import type { Log } from '../core/log.js';
import { InvalidArguments, refusalOf } from './arguments/problem.js';
import { validate } from './arguments/validate.js';
import { chooseGrants } from './grants.js';
import type { Target, Upstream } from './port.js';
import { createRequestBuilder, type RequestBuilder } from './request/builder.js';
import type { Route } from './request/routes.js';
import { showRequest } from './request/show.js';
import type { Sender } from './send/sender.js';
import { declaredBasePath } from './target.js';

export interface UpstreamOptions {
  api: ApiSettings;
  target: Target;
  log: Log;
  /** Every operation of the contract, disabled ones too, so that no path value can lead from one to another. */
  routes?: readonly Route[];
  /** For each attempt. */
  timeoutMs?: number;
  /** The wait before the first retry. It doubles for the second. */
  backoffMs?: number;
}

export function createUpstream(options: UpstreamOptions): Upstream {
  const { api, target, log, routes = [] } = options;
  const builders = new WeakMap<ToolDeclaration, RequestBuilder>();
  let sender: Promise<Sender> | undefined;

  const basePath = declaredBasePath(api);
  if (basePath && new URL(target.baseUrl).pathname === '/')
    log.warn({ basePath }, "The base URL has no path, and replaces the contract's, which has one");

  function builderOf(tool: ToolDeclaration): RequestBuilder {
    const builder = builders.get(tool) ?? createRequestBuilder(tool.request, { api, target, routes });
    builders.set(tool, builder);
    return builder;
  }

  // The HTTP client is slow to load, and a server that only lists its tools never needs it.
  function loadSender(): Promise<Sender> {
    sender ??= import('./send/sender.js').then(({ createSender }) => createSender(options));
    return sender;
  }

  return {
    target,
    prepare(tool, given) {
      try {
        const args = validate(tool, given);
        return { tool, args, request: builderOf(tool).build(args) };
      } catch (error) {
        throw error instanceof InvalidArguments ? refusalOf(error, api, tool) : error;
      }
    },
    show: (call) => showRequest(call, builderOf(call.tool)),
    requireCredential: (tool, credential) => void chooseGrants(api, tool.request.security ?? api.security, credential),
    send: async (call, sendOptions) => (await loadSender()).send(call, sendOptions),
    identify: async (credential) => (await loadSender()).identify(credential),
    close: async () => (await sender)?.close(),
  };
}
