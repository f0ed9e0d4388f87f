import { JSONPathEnvironment, type JSONValue } from 'json-p3';
import type { Key } from '../../contract/pointer.js';
import { LIMITS } from '../limits.js';
import type { Draft } from './draft.js';

export interface Match {
  path: Key[];
  value: unknown;
}

/** `$.paths['/orders/{id}']` at the start of a target, in either kind of quotes. */
const PATH_SELECTOR = /^\$(?:\.paths|\[\s*['"]paths['"]\s*\])\[\s*(?:'([^'\\]*)'|"([^"\\]*)")\s*\]/;

const jsonPath = new JSONPathEnvironment({ maxRecursionDepth: 2 * LIMITS.depth });

const evaluate = (draft: Draft, expression: string): Match[] =>
  jsonPath
    .query(expression, draft.document as JSONValue)
    .nodes.map(({ location, value }) => ({ path: location, value }));

export function addressedPath(target: string): string | undefined {
  const [, single, double] = PATH_SELECTOR.exec(target) ?? [];
  return single ?? double;
}

/** The nodes that an RFC 9535 expression selects. Throws when it is not valid. */
export function select(draft: Draft, target: string): Match[] {
  const matches = evaluate(draft, target);
  const path = addressedPath(target);
  if (matches.length > 0 || path === undefined) return matches;
  return draft.pathsLike(path).flatMap((known) =>
    evaluate(
      draft,
      target.replace(PATH_SELECTOR, () => `$.paths[${JSON.stringify(known)}]`),
    ),
  );
}
