// Where the server listens, the names by which it may be reached, and who is kept out.
import { BlockList, isIP, isIPv6 } from 'node:net';
import { validateHostHeader, validateOriginHeader } from '@modelcontextprotocol/server';
import { UsageError } from '../core/errors.js';
import { type HttpRequest, refusal } from './http.js';

export interface AddressOptions {
  /** The interface to listen on. By default, 127.0.0.1. */
  host?: string;
  /** The origin at which callers and approvers reach the server, such as https://mcp.example.com. */
  publicUrl?: string;
  /** Other names that may appear in the `Host` and `Origin` headers. */
  allowedHosts?: string[];
}

export interface Address {
  host: string;
  publicOrigin?: string;
  hostnames: string[];
  /** Someone on another machine is meant to reach it. */
  exposed: boolean;
}

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const EVERY_INTERFACE = ['0.0.0.0', '[::]'];

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

const unbracketed = (name: string): string => name.replace(/^\[(.*)\]$/, '$1');

const isAddress = (name: string): boolean => isIP(unbracketed(name)) !== 0;

function isLoopback(name: string): boolean {
  if (LOOPBACK_NAMES.includes(name)) return true;
  const address = unbracketed(name);
  return isAddress(address) && loopback.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

function hostnameOf(name: string, option: string): string {
  const url = URL.parse(name.includes('://') ? name : `http://${isIPv6(name) ? `[${name}]` : name}`);
  if (url?.pathname === '/' && !url.hostname.includes('*')) return url.hostname;
  throw new UsageError(`${option}: "${name}" is not one host name, such as mcp.example.com.`);
}

function originOf(publicUrl: string): string {
  const url = URL.parse(publicUrl);
  if (url && /^https?:$/.test(url.protocol) && /^\/(mcp\/?)?$/.test(url.href.slice(url.origin.length)))
    return url.origin;
  throw new UsageError('--public-url must be an origin with no path, such as https://mcp.example.com.');
}

export function resolveAddress({ host = '127.0.0.1', publicUrl, allowedHosts = [] }: AddressOptions): Address {
  const listening = hostnameOf(host, '--host');
  const publicOrigin = publicUrl === undefined ? undefined : originOf(publicUrl);
  const names = [
    listening,
    ...(publicOrigin ? [new URL(publicOrigin).hostname] : []),
    ...allowedHosts.map((name) => hostnameOf(name, '--allowed-hosts')),
  ];
  return {
    host: unbracketed(listening),
    publicOrigin,
    // Browsers send a page's requests for 0.0.0.0 to this machine.
    hostnames: [...LOOPBACK_NAMES, ...names.filter((name) => !EVERY_INTERFACE.includes(name))],
    exposed: !names.every(isLoopback),
  };
}

/** Where a client on this machine finds the server. */
export function localOrigin({ host }: Address, port: number): string {
  const name = hostnameOf(host, '--host');
  return `http://${EVERY_INTERFACE.includes(name) ? '127.0.0.1' : name}:${port}`;
}

const ADVICE = 'Name it in --public-url or --allowed-hosts.';

/** A proxy or a tunnel makes a loopback server public, with whatever credential it holds. */
export function refuseRemote({ address, headers }: HttpRequest, { exposed }: Address): Response | undefined {
  if (exposed) return undefined;
  const isRemote = headers.forwarded || headers['x-forwarded-for'] || (address && !isLoopback(address));
  return isRemote
    ? refusal(403, 'This server answers its own machine only. To publish it, set --public-url.')
    : undefined;
}

/** DNS rebinding needs a name, so `anyAddress` is safe where a monitor calls a replica by its address. */
export function refuseHost({ headers }: HttpRequest, { hostnames }: Address, anyAddress = false): Response | undefined {
  const result = validateHostHeader(headers.host, hostnames);
  if (result.ok || (anyAddress && isAddress(result.hostname ?? ''))) return undefined;
  return refusal(403, `${result.message}. ${ADVICE}`);
}

export function refuseOrigin({ headers }: HttpRequest, { hostnames }: Address): Response | undefined {
  const result = validateOriginHeader(headers.origin, hostnames);
  return result.ok ? undefined : refusal(403, `${result.message}. ${ADVICE}`);
}
