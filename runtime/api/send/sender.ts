import type { Credential } from '../../core/caller.js';

import { Refusal } from '../../core/result.js';
import { chooseGrants } from '../grants.js';
import type { UpstreamOptions } from '../index.js';
import { DEFAULT_TIMEOUT_MS } from '../limits.js';
import type { Identity, PreparedCall, SendOptions, Sent, Upstream } from '../port.js';
import { answerOf } from '../reply/answer.js';
import { failureOf, internalFault, tokenFault } from '../reply/failure.js';
import { scrub } from '../reply/secrets.js';
import { relocate } from '../target.js';
import { type Courier, type Delivery, deliver } from './deliver.js';
import { claimsOf, createTokens, describeToken, TokenFailure } from './tokens.js';
import { createTransport } from './transport.js';

export type Sender = Pick<Upstream, 'send' | 'identify' | 'close'>;

const DEFAULT_BACKOFF_MS = 250;

export function createSender(options: UpstreamOptions): Sender {
  const { api, target, log, timeoutMs = DEFAULT_TIMEOUT_MS, backoffMs = DEFAULT_BACKOFF_MS } = options;
  const transport = createTransport(timeoutMs);
  const tokens = createTokens(transport, (url) => relocate(url, api, target), backoffMs);
  const courier: Courier = { transport, tokens, backoffMs };

  async function send(call: PreparedCall, sendOptions: SendOptions): Promise<Sent> {
    const { tool } = call;
    const history: Delivery['history'] = { sent: false, retries: 0, effect: 'none', inDoubt: false };
    const delivery: Delivery = { call, options: sendOptions, history, secrets: [] };
    try {
      const grants = chooseGrants(api, tool.request.security ?? api.security, sendOptions.credential);
      return answerOf(await deliver(delivery, grants, courier), delivery, api);
    } catch (error) {
      if (error instanceof Refusal) return { result: error.result, effect: history.effect };
      const write = tool.safety.risk !== 'read';
      if (error instanceof TokenFailure) {
        const told = history.sent ? history : { ...history, retries: error.retries };
        return { result: failureOf(tokenFault(error, api), told, write, api), effect: history.effect };
      }
      // Only the name is logged: the message of an error may quote a reply.
      log.error({ tool: tool.name, error: (error as Error).name }, 'A call failed inside the server');
      return { result: failureOf(internalFault(api), history, write, api), effect: history.effect };
    }
  }

  async function identify(credential: Credential): Promise<Identity> {
    // An API may name its schemes on each operation and not on the whole.
    const needed = api.security.filter((alternative) => alternative.length > 0);
    const security = needed.length > 0 ? api.security : Object.keys(api.authSchemes).map((name) => [name]);
    const grants = chooseGrants(api, security, credential);
    const grant = grants.find(({ scheme }) => scheme.type === 'clientCredentials') ?? grants[0];
    if (!grant || grant.scheme.type === 'basic') return {};
    try {
      const issued = grant.scheme.type === 'clientCredentials';
      const { value, scopes, expiresAt } = issued ? await tokens.get(grant) : describeToken(grant.secret);
      const claims = scrub(claimsOf(value), [grant.secret]);
      return { clientId: grant.id, scopes, expiresAt, claims };
    } catch (error) {
      if (!(error instanceof TokenFailure)) throw error;
      const history = { sent: false, retries: error.retries, effect: 'none', inDoubt: false } as const;
      const { kind, message, next_step, ...details } = failureOf(tokenFault(error, api), history, false, api);
      throw new Refusal(kind, message, next_step, details);
    }
  }

  return { send, identify, close: transport.close };
}
