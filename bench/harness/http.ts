import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { Pool } from 'undici';
import { Inbox } from './inbox.js';
import { CLIENT, LEGACY, type Message, MODERN, type Session, startServer } from './session.js';

const START_ATTEMPTS = 300;
const STREAM_OPENING_MS = 300;

const MODERN_META = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientInfo': CLIENT,
  'io.modelcontextprotocol/clientCapabilities': {},
};

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server on Streamable HTTP and, in the legacy era, shakes hands. */
export async function connectHttp(argsFor: (port: string) => string[], protocol: string): Promise<Session> {
  const port = await freePort();
  const child = startServer(argsFor(String(port)));
  child.stdout?.resume();
  const pool = new Pool(`http://127.0.0.1:${port}`);
  const inbox = new Inbox(child);
  child.on('close', () => pool.destroy());
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': protocol,
  };

  async function post(message: Message & { params?: object }, more?: Record<string, string>): Promise<Message> {
    const answer = inbox.answerTo(message.id);
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    const response = await pool.request({ method: 'POST', path: '/mcp', headers: { ...headers, ...more }, body });
    const session = response.headers['mcp-session-id'];
    if (typeof session === 'string') headers['mcp-session-id'] = session;
    const text = await response.body.text();
    if (response.statusCode >= 400) throw new Error(`HTTP ${response.statusCode}: ${text}`);
    inbox.takeLines(text.split('\n'));
    return message.id === undefined ? {} : answer;
  }

  let lastId = 0;
  const request: Session['request'] = (method, params) =>
    protocol === MODERN
      ? post(
          { id: ++lastId, method, params: { ...params, _meta: MODERN_META } },
          { 'mcp-method': method, ...(typeof params.name === 'string' && { 'mcp-name': params.name }) },
        )
      : post({ id: ++lastId, method, params });

  for (let attempt = 1; ; attempt++) {
    try {
      if (protocol === MODERN) await request('server/discover', {});
      else await request('initialize', { protocolVersion: LEGACY, capabilities: {}, clientInfo: CLIENT });
      break;
    } catch (error) {
      if (attempt === START_ATTEMPTS || child.exitCode !== null) throw error;
      await setTimeout(50);
    }
  }
  if (protocol === LEGACY) await post({ method: 'notifications/initialized' });
  // One rival answers each call with 202, and gives the result on its session's stream.
  if (headers['mcp-session-id']) {
    pool.request({ method: 'GET', path: '/mcp', headers }).then(
      ({ body }) => inbox.listen(body.on('error', () => {})),
      () => {},
    );
    await setTimeout(STREAM_OPENING_MS);
  }
  return { child, request };
}
