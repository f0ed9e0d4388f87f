import { unescape as percentDecode } from 'node:querystring';

/** One of the API's operations, enabled or not. */
export interface Route {
  method: string;
  path: string;
}

export const VARIABLE = /\{([^{}]+)\}/;

/** A template's segments, each as the literal pieces around its variables. */
type Segments = string[][];

const segmentsOf = (path: string): string[] => path.split(/[/\\]/).filter(Boolean);

const parse = (template: string): Segments =>
  segmentsOf(template.replace(/[?#].*/s, '')).map((segment) => segment.split(/\{[^{}]+\}/));

const literalLength = (segments: Segments): number => segments.flat().join('').length;

function fits(pieces: string[], segment: string): boolean {
  const [first = '', ...others] = pieces;
  const last = others.pop();
  if (last === undefined) return segment === first;
  const inner = segment.slice(first.length, segment.length - last.length);
  return (
    segment.startsWith(first) &&
    segment.endsWith(last) &&
    inner !== '' &&
    others.every((piece) => inner.includes(piece))
  );
}

/** A variable at `spanAt` takes all the segments that the rest of the template leaves over. */
function matches(segments: Segments, actual: string[], spanAt: number): boolean {
  const spans = (segments[spanAt]?.length ?? 0) > 1 && actual.length > segments.length;
  const end = spanAt + 1 + actual.length - segments.length;
  const given = spans
    ? [...actual.slice(0, spanAt), actual.slice(spanAt, end).join('/'), ...actual.slice(end)]
    : actual;
  return segments.length === given.length && segments.every((pieces, index) => fits(pieces, given[index] as string));
}

/**
 * Finds the other operation that a filled-in path would reach. A value may spell a literal segment (`/orders/bulk`
 * for `/orders/{id}`), and many servers decode `%2F` before they route (`/orders/7%2Frefund`).
 * Where our `spanning` variable takes several segments, so may the one that another operation has in its place.
 */
export function rivalFinder(
  own: Route,
  routes: readonly Route[],
  spanning?: string,
): (path: string) => Route | undefined {
  const ours = parse(own.path);
  const spanAt = spanning ? segmentsOf(own.path).findIndex((segment) => segment.includes(`{${spanning}}`)) : -1;
  const prefix = own.path.slice(0, own.path.indexOf('{'));
  const near = routes
    .filter(({ method, path }) => method.toUpperCase() === own.method && path.startsWith(prefix))
    .map((route) => ({ route, segments: parse(route.path) }))
    .filter(({ segments }) => segments.length > ours.length || literalLength(segments) > literalLength(ours));
  const isFixed = (pieces: string[] | undefined): boolean => pieces?.length === 1;
  const siblings = near.filter(
    ({ segments }) =>
      segments.length === ours.length &&
      ours.every((pieces, index) => !isFixed(pieces) || pieces.join('{}') === segments[index]?.join('{}')),
  );

  return (path) => {
    const hasSlashes = /%2f|%5c/i.test(path) || (spanAt >= 0 && segmentsOf(path).length > ours.length);
    const candidates = hasSlashes ? near : siblings;
    if (candidates.length === 0) return undefined;
    const actual = segmentsOf(percentDecode(path));
    return candidates.find(({ segments }) => matches(segments, actual, spanAt))?.route;
  };
}
