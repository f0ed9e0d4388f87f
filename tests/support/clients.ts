// Real MCP clients of both eras, connected to a real `opuntia serve` process.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { afterAll, expect } from 'vitest';
import { CLI, scratch } from './cli.js';

/** `v1` is the SDK's 1.x line. `v2` is 2.x on its defaults, which speak 2025-11-25. `modern` is 2.x on 2026-07-28. */
export type ClientKind = 'v1' | 'v2' | 'modern';
export type TransportKind = 'stdio' | 'http';

export const MODERN_REVISION = '2026-07-28';

/** For `describe.each`. */
export const EVERY_CLIENT = (['stdio', 'http'] as const).flatMap((transport) =>
  (['v1', 'v2', 'modern'] as const).map((client) => ({ client, transport })),
);

// biome-ignore lint/suspicious/noExplicitAny: tests reach freely into JSON.
export type Json = any;

export interface ServeOptions {
  /** What `opuntia serve` is given: a generated folder or a contract. */
  folder?: string;
  /** In place of `dist/cli.js serve <folder>`, such as a built server.mjs. */
  command?: string[];
  /** A journal of its own is added, unless these have `--store`. */
  args?: string[];
  env?: Record<string, string>;
}

export interface ConnectOptions extends ServeOptions {
  client?: ClientKind;
  transport?: TransportKind;
  /** Connects to a server that is already running. */
  url?: string;
  headers?: Record<string, string>;
  /** Offers forms, and answers them. */
  elicit?(form: { message: string; requestedSchema: Json }): Json | Promise<Json>;
  /** What it offers with `elicit`. By default, forms alone. */
  elicitation?: { form?: object; url?: object };
}

export interface CallOptions {
  signal?: AbortSignal;
  timeout?: number;
  onprogress?(progress: { progress: number; message?: string }): void;
}

export interface Connection {
  /** Gives the result's JSON, having checked that `isError` agrees with `ok`. */
  call(name: string, args?: object, options?: CallOptions): Promise<Json>;
  /** Gives the MCP result as it came. */
  callRaw(name: string, args?: object, options?: CallOptions): Promise<Json>;
  list(): Promise<Json[]>;
  sdk: Client | ClientV1;
  /** The address of /mcp, over HTTP. */
  url?: string;
  pid?: number;
  stderr(): string;
  close(): Promise<void>;
}

export interface HttpServer {
  /** The address of /mcp. */
  url: string;
  origin: string;
  process: ChildProcess;
  stderr(): string;
  /** Gives the exit status. */
  close(signal?: NodeJS.Signals): Promise<number | null>;
}

export const ACCEPT = { action: 'accept', content: { confirm: true } } as const;

const open = new Set<{ close(): Promise<unknown> }>();
afterAll(() => Promise.all([...open].map((thing) => thing.close())));

/** Closed when the test file ends, if not before. */
function tracked<T extends { close(): Promise<unknown> }>(thing: T): T {
  open.add(thing);
  return thing;
}

export function serveCommand({ folder = '', command = [CLI, 'serve', folder], args = [], env }: ServeOptions) {
  const store = args.includes('--store') ? [] : ['--store', join(scratch(), 'journal.db')];
  return {
    command: process.execPath,
    args: [...command, ...store, ...args],
    env: { ...(process.env as Record<string, string>), BROWSER: 'none', ...env },
  };
}

/** Serves on a free port, unless `args` has `--http`. */
export async function startHttp(options: ServeOptions): Promise<HttpServer> {
  const { command, args, env } = serveCommand(options);
  const port = args.includes('--http') ? [] : ['--http', '0'];
  const child = spawn(command, [...args, ...port], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(child, 'close');
  let stderr = '';
  const url = await new Promise<string>((listening, failed) => {
    child.stderr.setEncoding('utf8').on('data', (text) => {
      stderr += text;
      const found = /"listening","url":"([^"]+)"/.exec(stderr)?.[1];
      if (found) listening(found);
    });
    ended.then(([status]) => failed(new Error(`serve exited ${status}: ${stderr}`)));
  });
  return tracked({
    url,
    origin: new URL(url).origin,
    process: child,
    stderr: () => stderr,
    async close(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return (await ended)[0];
    },
  });
}

function createClient({ client = 'v1', elicit, elicitation = {} }: ConnectOptions): Client | ClientV1 {
  const info = { name: 'opuntia-tests', version: '1' };
  const capabilities = elicit ? { elicitation } : {};
  if (client === 'v1') {
    const sdk = new ClientV1(info, { capabilities });
    if (elicit) sdk.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params as Json));
    return sdk;
  }
  const versionNegotiation = client === 'modern' ? { mode: { pin: MODERN_REVISION } } : undefined;
  const sdk = new Client(info, { capabilities, versionNegotiation });
  if (elicit) sdk.setRequestHandler('elicitation/create', ({ params }) => elicit(params as Json));
  return sdk;
}

export async function connect(options: ConnectOptions): Promise<Connection> {
  const { client = 'v1', headers } = options;
  const server = options.transport === 'http' && !options.url ? await startHttp(options) : undefined;
  const url = options.url ?? server?.url;
  const transport: Json = url
    ? new (client === 'v1' ? HttpV1 : StreamableHTTPClientTransport)(new URL(url), { requestInit: { headers } })
    : new (client === 'v1' ? StdioV1 : StdioClientTransport)({ ...serveCommand(options), stderr: 'pipe' });
  let stderr = '';
  transport.stderr?.on('data', (text: Buffer) => {
    stderr += text;
  });
  const sdk = createClient(options);
  await sdk.connect(transport).catch((error) => {
    throw new Error(`${error.message}\n${stderr}`, { cause: error });
  });
  if (sdk instanceof Client) expect(sdk.getNegotiatedProtocolVersion() === MODERN_REVISION).toBe(client === 'modern');

  const callRaw: Connection['callRaw'] = (name, args = {}, callOptions) => {
    const params = { name, arguments: args as Json };
    return sdk instanceof Client ? sdk.callTool(params, callOptions) : sdk.callTool(params, undefined, callOptions);
  };
  return tracked<Connection>({
    sdk,
    url,
    pid: server?.process.pid ?? transport.pid,
    callRaw,
    async call(...call) {
      const { content, isError = false } = await callRaw(...call);
      const result = JSON.parse(content[0].text);
      expect(isError, content[0].text).toBe(!result.ok);
      return result;
    },
    list: async () => (await sdk.listTools()).tools,
    stderr: () => server?.stderr() ?? stderr,
    async close() {
      await sdk.close();
      await server?.close();
    },
  });
}
