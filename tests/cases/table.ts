// Cases as rows of a table. The rows of one table share a contract and a server.
import { afterAll, beforeAll, describe, it } from 'vitest';
import { serveContract } from './play.js';

export const text = { type: 'string' };
export const whole = { type: 'integer' };
export const list = (items) => ({ type: 'array', items });
export const object = (properties, ...required) => ({ type: 'object', properties, required });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

export const takes = (where, name, schema, more) => ({ parameters: [{ in: where, name, schema, ...more }] });
export const body = (mediaType, schema, more) => ({ requestBody: { content: { [mediaType]: { schema, ...more } } } });
export const json = (schema) => body('application/json', schema);

export const sends = (args, sent = {}) => ({ ...args, expect: { sent } });
export const refuses = (args, rejected) => ({ ...args, expect: { rejected } });
export const passes = (...values) => values.map((value) => sends({ body: value }, { json: value }));
export const fails = (named, ...values) => values.map((value) => refuses({ body: value }, named));
export const gives = (reply, result, args) => ({ ...args, reply, expect: { sent: {}, result } });

type Row = [about: string, route: string, operation: object, ...calls: object[]];

export function table(title: string, rows: Row[], { env, ...root } = {}) {
  const paths = {};
  for (const [index, [, route, operation]] of rows.entries()) {
    const [method, path] = route.split(' ');
    const responses = { 200: { description: 'Done.' } };
    paths[path] = { ...paths[path], [method.toLowerCase()]: { operationId: `row${index}`, responses, ...operation } };
  }
  const version = root.swagger ? {} : { openapi: '3.1.0', servers: [{ url: 'http://127.0.0.1:1' }] };

  describe(title, () => {
    let served: Awaited<ReturnType<typeof serveContract>>;
    beforeAll(async () => {
      served = await serveContract({ ...version, info: { title, version: '1' }, paths, ...root }, env);
    });
    afterAll(() => served?.close());

    for (const [index, [about, route, , ...calls]] of rows.entries())
      it(about, async () => {
        const [method] = route.split(' ');
        for (const call of calls.flat()) {
          const wanted = { ...call.expect, sent: { method, ...call.expect.sent } };
          await served.play({ ...call, operation_id: `row${index}`, expect: wanted });
        }
      });
  });
}
