import type { Readable } from 'node:stream';
import { Inbox } from './inbox.js';
import { CLIENT, LEGACY, type Session, startServer } from './session.js';

/** Starts a server on stdio and shakes hands. The client offers forms, and answers each one, only with `elicit`. */
export async function connectStdio(
  args: string[],
  env?: NodeJS.ProcessEnv,
  elicit?: object,
  program?: string,
): Promise<Session> {
  const child = startServer(args, env, program);
  const send = (message: object): unknown => child.stdin?.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const inbox = new Inbox(child);
  inbox.onRequest = ({ id, method }) => method === 'elicitation/create' && send({ id, result: elicit });
  inbox.listen(child.stdout as Readable);

  let lastId = 0;
  const request: Session['request'] = (method, params) => {
    send({ id: ++lastId, method, params });
    return inbox.answerTo(lastId);
  };

  const capabilities = elicit ? { elicitation: {} } : {};
  const { error } = await request('initialize', { protocolVersion: LEGACY, capabilities, clientInfo: CLIENT });
  if (error) throw new Error(`${args[0]}: ${error.message}`);
  send({ method: 'notifications/initialized' });
  return { child, request };
}
