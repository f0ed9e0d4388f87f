import type { MiddlewareHandler } from 'hono';
import { type Clock, DAY } from '../clock.js';
import { invalidField, refusal } from './errors.js';

const HEADER = 'X-Idempotency-Key';

interface Attempt {
  body: string;
  at: number;
  /** Absent while the first call is still running. */
  reply?: { status: number; body: string };
}

/** Runs one route at most once for each key in 24 hours. A refusal is not remembered. */
export function idempotent(clock: Clock): MiddlewareHandler {
  const attempts = new Map<string, Attempt>();

  return async (c, next) => {
    const key = c.req.header(HEADER);
    if (!key || key.length > 255) throw invalidField(HEADER, 'Envie uma chave de até 255 caracteres.');
    const attempt: Attempt = { body: await c.req.text(), at: clock.now() };

    const earlier = attempts.get(key);
    if (earlier && attempt.at - earlier.at < DAY) {
      if (earlier.body !== attempt.body) throw refusal('Chave de idempotência já usada com outro corpo.', 409);
      if (!earlier.reply) throw refusal('Uma requisição com esta chave ainda está em andamento.', 409);
      const { status, body } = earlier.reply;
      return new Response(body, { status, headers: { 'content-type': 'application/json' } });
    }

    attempts.set(key, attempt);
    await next();
    if (c.res.ok) attempt.reply = { status: c.res.status, body: await c.res.clone().text() };
    else attempts.delete(key);
    return c.res;
  };
}
