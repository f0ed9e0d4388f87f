// A loopback API in which every record says whose it is, so that a mix-up of callers shows.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** Short, so that every caller renews its token during a run. */
const TOKEN_SECONDS = 120;
const PADDING = 'x'.repeat(1000);

/** The caller whose writes are not counted, and the note that is 12 MB of decimals. */
export const GREEDY = 'greedy';
export const LARGE = 'large';
const LARGE_NOTE = `[${Array(2e6).fill('10.50')}]`;

const responses = { 200: { description: 'OK' } };

export const LEDGER_CONTRACT = {
  openapi: '3.1.0',
  info: { title: 'Ledger', version: '1' },
  servers: [{ url: 'http://127.0.0.1:1' }],
  'x-mcp': { auth: { type: 'clientCredentials', tokenUrl: '/token', clientAuth: 'body' } },
  paths: {
    '/notes': {
      post: {
        operationId: 'create_note',
        summary: 'Create a note',
        requestBody: { content: { 'application/json': { schema: { type: 'object' } } } },
        responses,
      },
    },
    '/notes/{id}': {
      get: {
        operationId: 'get_note',
        summary: 'Get a note',
        parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'string' } }],
        responses,
      },
    },
  },
};

export const secretOf = (clientId: string): string => `secret-of-${clientId}`;

export interface Ledger {
  url: string;
  created(): number;
  close(): void;
}

export async function startLedger(): Promise<Ledger> {
  const owners = new Map<string, string>();
  let created = 0;

  function issueToken(form: URLSearchParams): object | undefined {
    const clientId = form.get('client_id') ?? '';
    if (form.get('client_secret') !== secretOf(clientId)) return undefined;
    const token = randomUUID();
    owners.set(`Bearer ${token}`, clientId);
    return { access_token: token, token_type: 'Bearer', expires_in: TOKEN_SECONDS };
  }

  function answer({ method, url = '', headers }: IncomingMessage, body: string): object | undefined {
    if (url === '/token') return issueToken(new URLSearchParams(body));
    const owner = owners.get(headers.authorization ?? '');
    if (!owner) return undefined;
    if (method === 'GET') return { owner, id: url.slice('/notes/'.length), padding: PADDING };
    if (owner !== GREEDY) created++;
    return { owner, id: JSON.parse(body).id };
  }

  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    const reply = answer(request, await text(request));
    response.writeHead(reply ? 200 : 401, { 'content-type': 'application/json' });
    response.end(request.url === `/notes/${LARGE}` ? LARGE_NOTE : JSON.stringify(reply ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    created: () => created,
    close: () => server.close().closeAllConnections(),
  };
}
