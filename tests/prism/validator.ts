import { createRequire } from 'node:module';
import { bundle } from '@apidevtools/json-schema-ref-parser';

const require = createRequire(import.meta.url);
const { getHttpOperationsFromSpec } = require('@stoplight/prism-http');
const { createServer } = require('@stoplight/prism-http-server');

const quiet = { child: () => quiet, trace() {}, debug() {}, info() {}, success() {}, warn() {}, error() {}, note() {} };

/**
 * Prism's reader of `deepObject` values invents each optional object that was not sent, and then misses its required
 * fields. This puts qs, the reader that Express uses, in its place.
 */
export function mendDeepObjects(): void {
  const { parse } = require('qs');
  const { query } = require('@stoplight/prism-http/dist/validator/deserializers');
  query.deepObject = (name, pairs) => parse(pairs, { depth: 20 })[name];
}

const METHOD = /^(get|put|post|delete|patch|head|options|trace)$/;

/** Prism takes many minutes over the cycles among Stripe's replies, so only what requests use is kept. */
function dropUnusedSchemas(document): void {
  const { schemas } = document.components ?? {};
  if (!schemas) return;
  const kept = {};
  document.components.schemas = kept;
  const pending = [document];
  for (const node of pending)
    for (const [, name] of JSON.stringify(node).matchAll(/"#\/components\/schemas\/([^"/]+)/g)) {
      if (name in kept || !(name in schemas)) continue;
      kept[name] = schemas[name];
      pending.push(schemas[name]);
    }
}

async function operationsOf(contract: string) {
  const document = await bundle(contract, { resolve: { http: false } });
  const schemes = document.components?.securitySchemes ?? document.securityDefinitions ?? {};
  const refersToReplies = /"#\/paths\/[^"]*\/responses\//.test(JSON.stringify(document));
  for (const [method, operation] of Object.values(document.paths).flatMap(Object.entries)) {
    if (!METHOD.test(method)) continue;
    // Prism is slow to load replies, and only requests are judged.
    if (!refersToReplies) operation.responses = {};
    // Where a contract names a scheme that it never declares, Prism refuses every credential.
    const named = (operation.security ?? document.security ?? []).flatMap(Object.keys);
    if (named.some((name) => !(name in schemes))) operation.security = [];
  }
  dropUnusedSchemas(document);
  // With one empty reply for each operation, a refusal is always Prism's own.
  const responses = [{ code: '204', contents: [], headers: [] }];
  // Prism would call a callback's URL, wherever that leads.
  return (await getHttpOperationsFromSpec(document)).map((operation) => ({ ...operation, responses, callbacks: [] }));
}

/** Prism, on loopback, answering 204 to each request that the vendor's own contract allows. */
export async function startPrism(contract: string) {
  const operations = await operationsOf(contract);
  const config = {
    checkSecurity: true,
    validateRequest: true,
    validateResponse: false,
    errors: false,
    mock: { dynamic: false },
  };
  const server = createServer(operations, { cors: false, config, components: { logger: quiet } });
  return { url: await server.listen(0, '127.0.0.1'), close: () => server.close() };
}
