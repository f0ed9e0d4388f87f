import { once } from 'node:events';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context, MiddlewareHandler, Next } from 'hono';
import { z } from 'zod';
import type { Keys } from './http/auth.js';

type NodeContext = Context<{ Bindings: HttpBindings }>;

export const faultRules = z.strictObject({
  kind: z.enum([
    'server-error',
    'rate-limit',
    'hang',
    'html',
    'expired-token',
    // These let the request take effect first.
    'lost-reply',
    'error-after-effect',
    'broken-json',
  ]),
  method: z.string().optional(),
  /** Part of the path. A fault without one strikes any request but those for a token. */
  path: z.string().optional(),
  /** How many requests it strikes: one, by default. */
  times: z.int().positive().optional(),
  /** For `rate-limit`, in seconds: one, by default. */
  retryAfter: z.int().nonnegative().optional(),
});
export type Fault = z.infer<typeof faultRules>;

const serverError = (): Response => Response.json({ detail: 'Erro interno do servidor.' }, { status: 500 });

/** Failures that strike the next matching requests, in the order in which they were added. */
export class Faults {
  readonly #keys: Keys;
  #armed: (Fault & { times: number })[] = [];

  constructor(keys: Keys) {
    this.#keys = keys;
  }

  add(fault: Fault): void {
    this.#armed.push({ ...fault, times: fault.times ?? 1 });
  }

  clear(): void {
    this.#armed = [];
  }

  middleware(): MiddlewareHandler<{ Bindings: HttpBindings }> {
    return async (c, next) => {
      const fault = this.#take(c.req.method, c.req.path);
      if (!fault) return next();
      const response = await this.#strike(fault, c, next);
      // Hono copies the headers of the response that it already has, unless that is dropped first.
      c.res = undefined;
      c.res = response;
    };
  }

  #take(method: string, path: string): Fault | undefined {
    const fault = this.#armed.find(
      (armed) =>
        (armed.method ?? method).toUpperCase() === method &&
        (armed.path ? path.includes(armed.path) : !path.endsWith('/token/')),
    );
    if (fault && --fault.times === 0) this.#armed.splice(this.#armed.indexOf(fault), 1);
    return fault;
  }

  async #strike({ kind, retryAfter = 1 }: Fault, c: NodeContext, next: Next): Promise<Response> {
    switch (kind) {
      case 'server-error':
        return serverError();
      case 'rate-limit': {
        const detail = `Request was throttled. Expected available in ${retryAfter} seconds.`;
        return c.json({ detail }, 429, { 'retry-after': String(retryAfter) });
      }
      case 'hang':
        await once(c.env.outgoing, 'close');
        return RESPONSE_ALREADY_SENT;
      case 'html':
        return c.html('<!DOCTYPE html><html><title>Access denied</title><body>Error 1010</body></html>', 403);
      case 'expired-token':
        this.#keys.expireTokens();
        await next();
        return c.res;
      case 'lost-reply':
        await next();
        c.env.outgoing.destroy();
        return RESPONSE_ALREADY_SENT;
      case 'error-after-effect':
        await next();
        return serverError();
      case 'broken-json':
        await next();
        return new Response('{"id": "cut sho', { headers: { 'content-type': 'application/json' } });
    }
  }
}
