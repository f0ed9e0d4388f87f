import type { Grant } from '../grants.js';
import { RETRY_WINDOW_MS } from '../limits.js';
import type { PreparedCall, PreparedRequest, SendOptions } from '../port.js';
import { isHeaderValue, percentEncode } from '../request/styles.js';
import { proofOf } from './authorise.js';
import { travel } from './redirects.js';
import { type History, pause, record, retryDelay } from './retry.js';
import type { Tokens } from './tokens.js';
import type { Exchange, Transport } from './transport.js';

export interface Courier {
  transport: Transport;
  tokens: Tokens;
  backoffMs: number;
}

/** One call on its way. `history` and `secrets` grow with each attempt, and outlive a failure. */
export interface Delivery {
  call: PreparedCall;
  options: SendOptions;
  history: History;
  secrets: string[];
}

/** A key that the caller gave as a header parameter is part of the request, and stays. */
function withKey({ tool, request }: PreparedCall, key: string | undefined): PreparedRequest {
  const header = tool.safety.idempotency?.header.toLowerCase();
  if (!header || !key) return request;
  return { ...request, headers: { [header]: isHeaderValue(key) ? key : percentEncode(key), ...request.headers } };
}

async function accessTokensFor(
  grants: Grant[],
  tokens: Tokens,
  refused?: Map<Grant, string>,
): Promise<Map<Grant, string>> {
  const accessTokens = new Map<Grant, string>();
  for (const grant of grants) accessTokens.set(grant, (await tokens.get(grant, refused?.get(grant))).value);
  return accessTokens;
}

/** Makes every attempt that is safe, and gives the last one. Rejects with a `TokenFailure`. */
export async function deliver(delivery: Delivery, grants: Grant[], courier: Courier): Promise<Exchange> {
  const { call, options, history, secrets } = delivery;
  const { risk, idempotency } = call.tool.safety;
  const request = withKey(call, options.idempotencyKey);
  const write = risk !== 'read';
  const keyed = idempotency?.honoured === true && idempotency.header.toLowerCase() in request.headers;
  const journey = { write, resendable: !write || keyed, signal: options.signal };
  const window = Math.min(RETRY_WINDOW_MS, (idempotency?.retentionSeconds ?? Infinity) * 1000);
  const policy = { backoffMs: courier.backoffMs, deadline: performance.now() + window, signal: options.signal };

  const issued = grants.filter(({ scheme }) => scheme.type === 'clientCredentials');
  let accessTokens = issued.length > 0 ? await accessTokensFor(issued, courier.tokens) : undefined;
  for (;;) {
    const proof = proofOf(grants, accessTokens);
    secrets.push(...proof.secrets);
    const exchange = await travel(courier.transport, { request, proof }, journey);
    record(history, exchange);

    // A request that is refused for its token has had no effect, so even a write may go again.
    if (accessTokens && !history.renewed && 'status' in exchange && exchange.status === 401) {
      accessTokens = await accessTokensFor(issued, courier.tokens, accessTokens);
      history.renewed = true;
      continue;
    }
    const delay = journey.resendable ? retryDelay(exchange, history, policy) : undefined;
    if (delay === undefined || !(await pause(delay, policy))) return exchange;
    history.retries++;
  }
}
