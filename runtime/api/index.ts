import type { Credential } from '../core/caller.js';
import { present } from '../present/present.js';
import { chooseSchemes } from './auth.js';
import { ApiClient, type ApiClientOptions } from './client.js';
import type { Upstream } from './port.js';

const callerOf = (credential: Credential) => ({ credential: async () => ({ ...credential }) });

export function createUpstream(options: ApiClientOptions): Upstream {
  const { api, target } = options;
  const client = new ApiClient(options);
  return {
    target,
    prepare: (tool, args) => client.prepare(tool, args),
    show: (call) => client.show(call),
    requireCredential: (tool, credential) => void chooseSchemes(api, tool.request.security ?? api.security, credential),
    async send(call, { credential, fields, ...rest }) {
      const reply = await client.send(call, { ...rest, caller: callerOf(credential) });
      const result = present(reply, call, { fields, language: api.language });
      return { result, effect: reply.effect, data: reply.failure ? undefined : reply.data };
    },
    identify: (credential) => client.identify(callerOf(credential)),
    close: () => client.close(),
  };
}
