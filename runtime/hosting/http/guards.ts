// What keeps a web page, or another machine, from using a server that was not set up for it.
import { validateHostHeader, validateOriginHeader } from '@modelcontextprotocol/server';
import { type Address, isAddress, isLoopback } from './address.js';
import { type Exchange, refusal } from './exchange.js';

const ADVICE = 'Name it in --public-url or --allowed-hosts.';

/** A proxy or a tunnel makes a loopback server public, with whatever credential it holds. */
export function refuseRemote({ address, headers }: Exchange, { exposed }: Address): Response | undefined {
  if (exposed) return undefined;
  const isRemote = headers.forwarded || headers['x-forwarded-for'] || (address && !isLoopback(address));
  return isRemote
    ? refusal(403, 'This server answers its own machine only. To publish it, set --public-url.')
    : undefined;
}

/** DNS rebinding needs a name, so `anyAddress` is safe where a monitor calls a replica by its address. */
export function refuseHost({ headers }: Exchange, { hostnames }: Address, anyAddress = false): Response | undefined {
  const result = validateHostHeader(headers.host, hostnames);
  if (result.ok || (anyAddress && isAddress(result.hostname ?? ''))) return undefined;
  return refusal(403, `${result.message}. ${ADVICE}`);
}

export function refuseOrigin({ headers }: Exchange, { hostnames }: Address): Response | undefined {
  const result = validateOriginHeader(headers.origin, hostnames);
  return result.ok ? undefined : refusal(403, `${result.message}. ${ADVICE}`);
}
