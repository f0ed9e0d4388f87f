// The options of `serve`, which a built server takes too. Nothing here may import the compiler.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CompiledApi } from '../runtime/core/declaration/catalog.js';
import { UsageError } from '../runtime/core/errors.js';
import { createLog, LOG_LEVELS, type LogLevel } from '../runtime/core/log.js';
import type { ServerOptions } from '../runtime/server.js';

export interface ServeFlags extends Omit<ServerOptions, 'sandbox'> {
  http?: number;
  sandbox?: boolean;
  sandboxOrders?: number;
  timeout?: number;
  formTimeout?: number;
  logLevel?: LogLevel;
}

export type StartSandbox = (options: {
  orders?: number;
}) => Promise<NonNullable<ServerOptions['sandbox']> & { close(): Promise<void> }>;

const HTTP_ONLY = {
  host: '--host',
  publicUrl: '--public-url',
  allowedHosts: '--allowed-hosts',
  rateLimit: '--rate-limit',
};

export const numberFrom =
  (minimum: number, maximum: number, digits = /^\d+$/) =>
  (text: string): number => {
    if (digits.test(text) && Number(text) >= minimum && Number(text) <= maximum) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${minimum} to ${maximum}.`);
  };

const seconds = numberFrom(0.01, 3600, /^\d*\.?\d+$/);

function names(text: string, earlier: string[] = []): string[] {
  const given = text.split(',').map((name) => name.trim());
  if (given.some(Boolean)) return [...earlier, ...given.filter(Boolean)];
  throw new InvalidArgumentError('Give one name or more, separated by commas.');
}

export function addServeOptions(command: Command): Command {
  return command
    .option('--tools <names>', 'typed tools to list: all, none, or groups and tools separated by commas', names)
    .option('--read-only', 'list and run reads only')
    .option('--allow <names>', 'deny all but these groups and tools, separated by commas', names)
    .option('--rules <file>', "the owner's limits, approvals and hidden fields (default: <NAME>_RULES)")
    .option('--base-url <url>', 'send every request here, the token request included')
    .option(
      '--header <header>',
      "send 'Name: value' with every request; may be repeated",
      (line, earlier: string[] = []) => [...earlier, line],
    )
    .addOption(
      new Option('--credentials <whose>', 'per-caller: each OAuth caller connects their own account').choices([
        'shared',
        'per-caller',
      ]),
    )
    .addOption(new Option('--sandbox', "use a stand-in for Cakto's API, and no real credential").conflicts('baseUrl'))
    .addOption(
      new Option('--sandbox-orders <count>', 'as --sandbox, with a large account of this many orders')
        .argParser(numberFrom(1000, 200_000))
        .implies({ sandbox: true })
        .conflicts('baseUrl'),
    )
    .option('--store <path|url>', 'the write journal: a SQLite file or postgres://... (default: in your data folder)')
    .addOption(
      new Option(
        '--approvals <by>',
        "who asks a person before a destructive write: a form or the page, the page alone, or the client's prompt",
      )
        .choices(['server', 'page', 'client'])
        .default('server'),
    )
    .option('--timeout <seconds>', 'how long the API has to answer one request', seconds)
    .option('--form-timeout <seconds>', 'how long a stdio call waits for a person (default: 45)', seconds)
    .addOption(new Option('--log-level <level>', 'default: info over HTTP, warn over stdio').choices(LOG_LEVELS))
    .option(
      '--http <port>',
      'serve Streamable HTTP at /mcp, in place of stdio (0: any free port)',
      numberFrom(0, 65535),
    )
    .option('--host <host>', 'the interface to listen on (default: 127.0.0.1)')
    .option('--public-url <url>', 'the origin at which callers reach this server')
    .option('--allowed-hosts <names>', 'other names to accept in Host and Origin, separated by commas', names)
    .option('--rate-limit <requests>', 'a minute, for each authenticated caller (default: 60000)', numberFrom(1, 1e9))
    .addOption(
      new Option(
        '--callers <mode>',
        "who calls over HTTP (default: operator if the environment has a credential, and otherwise each caller's keys)",
      ).choices(['operator', 'keys', 'oauth']),
    )
    .option('--oidc-issuer <url>', 'take OAuth tokens from this OpenID Connect provider')
    .option('--oidc-audience <value>', "what a token's aud must hold (default: the public address of /mcp)")
    .option(
      '--oidc-scopes <names>',
      'what clients ask for at first, separated by commas (default: the scopes of reads)',
      names,
    )
    .option(
      '--oidc-client-id <id>',
      `the approval page's client; its secret, if any, is in OPUNTIA_OIDC_CLIENT_SECRET`,
    );
}

function refuseHttpOptions(flags: ServeFlags): void {
  for (const [name, flag] of Object.entries(HTTP_ONLY)) {
    if (name in flags) throw new UsageError(`${flag} needs --http <port>.`);
  }
}

/** The HTTP client, Node's own and the script engine are WebAssembly, and V8 reserves 10 GB of addresses for each. */
function requireAddressSpace(): void {
  const { Memory } = Reflect.get(globalThis, 'WebAssembly') ?? {};
  try {
    if (Memory) Array.from({ length: 3 }, () => new Memory({ initial: 0 }));
  } catch {
    throw new UsageError(
      'The limit on virtual memory (ulimit -v, LimitAS) is too low for WebAssembly, which the HTTP client needs: Node ' +
        'reserves about 30 GB of address space for it, without using it. Set NODE_OPTIONS=--disable-wasm-trap-handler, ' +
        'or limit real memory instead, with a cgroup or --max-old-space-size.',
    );
  }
}

const milliseconds = (given?: number): number | undefined => given && Math.round(given * 1000);

/** Serves until stdin closes or a signal comes. More signals change nothing: a write in flight must be recorded. */
export async function runServer(compiled: CompiledApi, flags: ServeFlags, startSandbox?: StartSandbox): Promise<void> {
  const { http, timeout, formTimeout, logLevel = http === undefined ? 'warn' : 'info' } = flags;
  if (http === undefined) refuseHttpOptions(flags);
  requireAddressSpace();
  if (flags.sandbox && !startSandbox)
    throw new UsageError(`There is no sandbox for ${compiled.catalog.api.title} here.`);
  const signalled = new Promise((stop) => process.on('SIGINT', stop).on('SIGTERM', stop));
  const { createServer } = await import('../runtime/server.js');
  const log = createLog(logLevel);
  const sandbox = flags.sandbox ? await startSandbox?.({ orders: flags.sandboxOrders }) : undefined;
  try {
    const timeouts = { timeoutMs: milliseconds(timeout), formTimeoutMs: milliseconds(formTimeout) };
    const server = createServer(compiled, { ...flags, ...timeouts, sandbox, log });
    if (http !== undefined) await server.listen(http);
    await (http === undefined ? Promise.race([server.stdio(), signalled]) : signalled);
    log.info({}, 'shutting down');
    await server.close();
  } finally {
    await sandbox?.close();
  }
}
