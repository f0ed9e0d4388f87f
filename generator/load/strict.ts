import SwaggerParser from '@apidevtools/swagger-parser';
import { messageOf } from '../../runtime/core/errors.js';
import type { JsonObject } from '../../runtime/core/json.js';
import type { Report } from '../diagnostics.js';

interface SchemaFault {
  instancePath: string;
  message?: string;
  params?: { additionalProperty?: string; unevaluatedProperty?: string };
}

/** A fault fails every alternative above it, so only the deepest places, each once, say anything. */
function deepest(faults: SchemaFault[]): SchemaFault[] {
  const firstAt = new Map(faults.toReversed().map((fault) => [fault.instancePath, fault]));
  for (const { instancePath: path } of faults)
    for (let end = path.length; end > 0; ) {
      end = path.lastIndexOf('/', end - 1);
      firstAt.delete(path.slice(0, end));
    }
  return [...firstAt.values()].reverse();
}

/** Checks the document against the OpenAPI specification's own schema. */
export async function validateStrictly(document: JsonObject, report: Report): Promise<void> {
  if (String(document.openapi).startsWith('3.2')) {
    const message = 'Strict validation does not cover OpenAPI 3.2, and was skipped.';
    report({ severity: 'warning', code: 'strict-skipped', pointer: '/openapi', message, advice: 'Use a 3.2 linter.' });
    return;
  }
  try {
    // The validator dereferences in place.
    await SwaggerParser.validate(structuredClone(document) as never, { resolve: { external: false } });
  } catch (error) {
    const faults = (error as { details?: SchemaFault[] }).details ?? [{ instancePath: '', message: messageOf(error) }];
    for (const { instancePath: pointer, message, params } of deepest(faults)) {
      const key = params?.additionalProperty ?? params?.unevaluatedProperty;
      report({
        severity: 'error',
        code: 'invalid-openapi',
        pointer,
        message: `This breaks the OpenAPI specification: ${message}${key ? ` (${key})` : ''}.`,
        advice: 'Mend it in the contract or an overlay, or compile without --strict.',
      });
    }
  }
}
