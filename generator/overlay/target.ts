import { exec, type JsonValue } from 'jsonpath-rfc9535';
import type { Key } from '../load/pointer.js';
import type { Draft } from './draft.js';

export interface Match {
  path: Key[];
  value: unknown;
}

/** `$.paths['/orders/{id}']` at the start of a target, in either kind of quotes. */
const PATH_SELECTOR = /^\$(?:\.paths|\[\s*['"]paths['"]\s*\])\[\s*(?:'([^'\\]*)'|"([^"\\]*)")\s*\]/;

/** The library gives keys as they are written in a normalised path. */
const unescapeKey = (key: Key): Key =>
  typeof key === 'string' && key.includes('\\')
    ? JSON.parse(`"${key.replace(/\\.|"/g, (found) => (found === "\\'" ? "'" : found === '"' ? '\\"' : found))}"`)
    : key;

function evaluate(draft: Draft, expression: string): Match[] {
  const matches: Match[] = [];
  exec(draft.document as JsonValue, expression, (value, path) => matches.push({ value, path: path.map(unescapeKey) }));
  return matches;
}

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
