import { MAX_REDIRECTS } from '../limits.js';
import type { PreparedRequest } from '../port.js';
import { authorise, type Proof, proofOf } from './authorise.js';
import { type Exchange, type ExchangeOptions, headerOf, originOf, type Reply, type Transport } from './transport.js';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const NO_PROOF = proofOf([]);

export interface Journey extends ExchangeOptions {
  /** Sending the request twice does no harm: it is a read, or the API honours its key. */
  resendable: boolean;
}

interface Hop {
  request: PreparedRequest;
  proof: Proof;
}

/** An API that echoes the query in `Location` would otherwise pass our key on, or get it twice. */
function withoutKeys(url: URL, { query }: Proof): string {
  const ours = query.map((pair) => [...new URLSearchParams(pair).values()][0]);
  const isOurs = (pair: string): boolean => ours.includes([...new URLSearchParams(pair).values()][0] ?? '');
  const search = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !isOurs(pair));
  return url.origin + url.pathname + (search.length > 0 ? `?${search.join('&')}` : '');
}

function nextHop({ request, proof }: Hop, reply: Reply, { write, resendable }: Journey): Hop | undefined {
  const location = headerOf(reply, 'location');
  if (!location || !URL.canParse(location, request.url)) return undefined;
  const url = new URL(location, request.url);
  const keepsMethod = reply.status >= 307 || request.method === 'HEAD';
  if (!resendable || (write && !keepsMethod)) return undefined;
  if (url.protocol !== 'https:' && !request.url.startsWith(url.protocol)) return undefined;
  // Only a 303 asks for a GET. After a 301 or 302, a search that lost its body would give a wrong answer.
  const asGet = reply.status === 303 && !keepsMethod;
  const next = {
    method: asGet ? 'GET' : request.method,
    url: withoutKeys(url, proof),
    body: asGet ? undefined : request.body,
  };

  if (url.origin === originOf(request.url)) return { request: { ...next, headers: request.headers }, proof };
  // Another origin gets no credential, no body and none of the caller's headers, and none comes back after it.
  if (write || next.body) return undefined;
  return { request: { ...next, headers: { accept: request.headers.accept ?? '*/*' } }, proof: NO_PROOF };
}

/** Sends a request with its credential, and follows the redirects that are safe. Any other is the reply. */
export async function travel(transport: Transport, first: Hop, journey: Journey): Promise<Exchange> {
  let hop = first;
  for (let redirects = 0; ; redirects++) {
    const exchange = await transport.exchange(authorise(hop.request, hop.proof), journey);
    if ('lost' in exchange) return redirects > 0 ? { ...exchange, sent: true } : exchange;
    const next = REDIRECTS.has(exchange.status) && redirects < MAX_REDIRECTS && nextHop(hop, exchange, journey);
    if (!next) return exchange;
    hop = next;
  }
}
