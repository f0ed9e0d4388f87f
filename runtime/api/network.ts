// Connections that go through the operator's proxy and present their client certificate.
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch as fetchWith, Pool } from 'undici';
import type { Network } from './connection.js';

export function createDispatcher(network: Network, options: Pool.Options = {}): Dispatcher {
  const { httpProxy = '', httpsProxy = '', noProxy = '', certificate: connect } = network;
  if (!httpProxy && !httpsProxy) return new Agent({ ...options, connect });
  return new EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    noProxy,
    connect,
    // Company proxies tunnel only to port 443, so plain HTTP is handed to them as it is.
    proxyTunnel: false,
    factory: (origin, own) => new Pool(origin, { ...own, ...options }),
  });
}

/** A `fetch` over this network, for the rare request. It keeps no connection, so there is nothing to close. */
export function fetchOver(network: Network): typeof fetch {
  const dispatcher = createDispatcher(network, { pipelining: 0 });
  // undici's types and Node's describe the same classes twice.
  return ((url: string, init?: object) => fetchWith(url, { ...init, dispatcher })) as unknown as typeof fetch;
}
