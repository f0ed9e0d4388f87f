// Real `opuntia serve` processes, each replaced when it is killed. The client is bare: an SDK's would hide a lost call.
import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { request } from 'undici';
import { CLIENT, MODERN } from '../harness/session.js';
import { KEY_HEADER } from './bank.js';

export interface Reply {
  content?: { text: string }[];
  requestState?: string;
  inputRequests?: Record<string, { params: { message: string } }>;
}

interface Call {
  id: number;
  method: string;
  params: { name?: string };
  forms?: boolean;
}

interface Line {
  origin?: string;
  send(call: Call, key?: string): Promise<{ result?: Reply; error?: { message: string } } | undefined>;
}

const META = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientInfo': CLIENT,
};

function encode({ forms, ...call }: Call): string {
  const _meta = { ...META, 'io.modelcontextprotocol/clientCapabilities': forms ? { elicitation: { form: {} } } : {} };
  return JSON.stringify({ jsonrpc: '2.0', ...call, params: { ...call.params, _meta } });
}

async function overStdio(child: Child): Promise<Line> {
  const waiting = new Map<number, (message: object) => void>();
  const closed = once(child, 'close').then(() => undefined);
  child.stdin.on('error', () => {});
  createInterface({ input: child.stdout }).on('line', (text) => {
    // The last line of a killed process may be cut short.
    if (child.killed) return;
    const message = JSON.parse(text);
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });
  const send: Line['send'] = (call) => {
    child.stdin.write(`${encode(call)}\n`);
    return Promise.race([new Promise<object>((answer) => waiting.set(call.id, answer)), closed]);
  };
  await send({ id: 0, method: 'server/discover', params: {} });
  return { send };
}

async function overHttp(child: Child): Promise<Line> {
  const { url } = JSON.parse((await once(createInterface({ input: child.stderr }), 'line'))[0]);
  const post = async (call: Call, key?: string): Promise<object> => {
    const headers = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': MODERN,
      'mcp-method': call.method,
      'mcp-name': call.params.name,
      [KEY_HEADER]: key,
    };
    return (await request(url, { method: 'POST', headers, body: encode(call) })).body.json() as object;
  };
  return { origin: new URL(url).origin, send: (call, key) => post(call, key).catch(() => undefined) };
}

export interface HostOptions {
  args: string[];
  /** `keys` makes an HTTP replica, and `operator` a stdio server that has a new token at each start. */
  callers: 'keys' | 'operator';
}

export class Host {
  /** Set while the process is taking calls. */
  line: Line | undefined;
  /** Why the run cannot go on: a process ended that nobody had killed, or the host was stopped. */
  crash: string | undefined;
  readonly #options: HostOptions;
  #child: Child;
  #lastId = 0;

  constructor(options: HostOptions) {
    this.#options = options;
    this.#child = this.#start();
  }

  #start(): Child {
    const { args, callers } = this.#options;
    const http = callers === 'keys';
    const env = { ...process.env, BROWSER: 'none', BANK_TOKEN: http ? undefined : randomUUID() };
    const child = spawn(process.execPath, [...args, ...(http ? ['--http', '0', '--callers', 'keys'] : [])], { env });
    let log = '';
    child.stderr.on('data', (text) => {
      log = (log + text).slice(-2000);
    });
    child.on('close', (status) => {
      if (!child.killed) this.crash = `A host exited (${status}): ${log}`;
    });
    (http ? overHttp : overStdio)(child).then((line) => {
      this.line = line;
    });
    return child;
  }

  /** Gives `undefined` when the answer is lost. */
  async call(
    params: { name: string; arguments: object },
    key: string,
    { forms = true } = {},
  ): Promise<Reply | undefined> {
    const message = await this.line?.send({ id: ++this.#lastId, method: 'tools/call', params, forms }, key);
    if (message?.error) throw new Error(`A host refused a call: ${message.error.message}`);
    return message?.result;
  }

  /** Gives false if it was down already. */
  kill(): boolean {
    if (!this.line || this.crash) return false;
    this.line = undefined;
    this.#child.kill('SIGKILL');
    this.#child = this.#start();
    return true;
  }

  async stop(): Promise<void> {
    this.crash ??= 'The run was stopped.';
    if (this.#child.kill('SIGKILL')) await once(this.#child, 'exit');
  }
}
