import { transformSync } from 'esbuild';
import { z } from 'zod';
import type { Report } from '../../generator/diagnostics.js';
import { components } from '../../generator/schema/graph.js';
import { createSchemaTable } from '../../generator/schema/table.js';
import { referencesOf } from '../../generator/schema/walk.js';
import { ZodEmitter } from '../../generator/zod/emitter.js';
import * as helpers from '../../runtime/tool.js';

export const SHARED = process.env.OPUNTIA_SHARED;

export const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });

export const object = (properties: object, ...required: string[]) => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
});

/** Normalises `schema` as the body of a request, in a contract with these components. */
export function normalise(schema: unknown, schemas: object = {}, openapi = '3.1.0', direction = 'request' as const) {
  const diagnostics: Parameters<Report>[0][] = [];
  const document = { openapi, body: { schema }, components: { schemas } };
  const table = createSchemaTable(document, (diagnostic) => diagnostics.push(diagnostic));
  const root = table.add(schema, '/body/schema', direction);
  return { root, schemas: table.schemas, diagnostics, codes: diagnostics.map(({ code }) => code) };
}

/** Runs the emitted code of the roots and of every shared schema. */
export function evaluate(roots: unknown[], schemas): z.ZodType[] {
  const emitter = new ZodEmitter(schemas);
  const order = components(Object.keys(schemas), (name) => referencesOf(schemas[name]));
  const declarations = order.flatMap(({ members }) => members.map((name) => emitter.declaration(name).code));
  const expressions = roots.map((root) => emitter.expression(root).code);
  const source = `${declarations.join('').replace(/^export /gm, '')}\nresult.push(${expressions.join(',')});`;
  const { code } = declarations.length > 0 ? transformSync(source, { loader: 'ts' }) : { code: source };
  const result = [];
  new Function('z', 'result', ...Object.keys(helpers), code)(z, result, ...Object.values(helpers));
  return result;
}

export function compile(...args: Parameters<typeof normalise>) {
  const normalised = normalise(...args);
  const [zod] = evaluate([normalised.root], normalised.schemas);
  return {
    ...normalised,
    zod,
    code: new ZodEmitter(normalised.schemas).expression(normalised.root).code,
    accepts: (value: unknown) => zod.safeParse(value).success,
  };
}
