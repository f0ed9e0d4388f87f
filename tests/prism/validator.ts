import { createRequire } from 'node:module';
import { bundle } from '@apidevtools/json-schema-ref-parser';

const require = createRequire(import.meta.url);
const { getHttpOperationsFromSpec } = require('@stoplight/prism-http');
const { createServer } = require('@stoplight/prism-http-server');

const quiet = { child: () => quiet, trace() {}, debug() {}, info() {}, success() {}, warn() {}, error() {}, note() {} };

/** Prism, on loopback, answering 204 to each request that the vendor's own contract allows. */
export async function startPrism(contract: string) {
  const document = await bundle(contract, { resolve: { http: false } });
  // Only requests are judged. Without the replies, a refusal is always Prism's own, and large contracts load quickly.
  for (const item of Object.values(document.paths))
    for (const operation of Object.values(item))
      if (operation.responses) operation.responses = { 204: { description: '' } };
  const operations = await getHttpOperationsFromSpec(document);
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
