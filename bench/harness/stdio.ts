import { CLIENT, LEGACY, type Message, type Session, startServer } from './session.js';

/** Starts a server on stdio and shakes hands. The client offers forms, and accepts each one, only with `elicit`. */
export async function connectStdio(args: string[], env?: NodeJS.ProcessEnv, elicit?: object): Promise<Session> {
  const child = startServer(args, env);
  const waiting = new Map<number | undefined, (message: Message) => void>();
  const send = (message: object): unknown => child.stdin?.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

  let unfinished = '';
  child.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    for (const line of lines.filter((text) => text.startsWith('{'))) {
      const message: Message = JSON.parse(line);
      if (message.method === 'elicitation/create') send({ id: message.id, result: elicit });
      else if (!message.method) waiting.get(message.id)?.(message);
    }
  });
  child.on('close', (status) => {
    for (const answer of waiting.values()) answer({ error: { message: `The server exited (${status}).` } });
  });

  let lastId = 0;
  const request: Session['request'] = (method, params) =>
    new Promise((resolve) => {
      const id = ++lastId;
      waiting.set(id, (message) => {
        waiting.delete(id);
        resolve(message);
      });
      send({ id, method, params });
    });

  const capabilities = elicit ? { elicitation: {} } : {};
  const { error } = await request('initialize', { protocolVersion: LEGACY, capabilities, clientInfo: CLIENT });
  if (error) throw new Error(`${args[0]}: ${error.message}`);
  send({ method: 'notifications/initialized' });
  return { child, request };
}
