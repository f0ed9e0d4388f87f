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

/**
 * Finds the other operation that a filled-in path would reach. A value may spell a literal segment (`/orders/bulk`
 * for `/orders/{id}`), and many servers decode `%2F` before they route (`/orders/7%2Frefund`).
 */
export function rivalFinder(own: Route, routes: readonly Route[]): (path: string) => Route | undefined {
  const ours = parse(own.path);
  const prefix = own.path.slice(0, own.path.indexOf('{'));
  const near = routes
    .filter(({ method, path }) => method.toUpperCase() === own.method && path.startsWith(prefix))
    .map((route) => ({ route, segments: parse(route.path) }))
    .filter(({ segments }) => literalLength(segments) > literalLength(ours));
  const isFixed = (pieces: string[] | undefined): boolean => pieces?.length === 1;
  const siblings = near.filter(
    ({ segments }) =>
      segments.length === ours.length &&
      ours.every((pieces, index) => !isFixed(pieces) || pieces.join('{}') === segments[index]?.join('{}')),
  );

  return (path) => {
    const candidates = /%2f|%5c/i.test(path) ? near : siblings;
    if (candidates.length === 0) return undefined;
    const actual = segmentsOf(percentDecode(path));
    return candidates.find(
      ({ segments }) =>
        segments.length === actual.length && segments.every((pieces, index) => fits(pieces, actual[index] as string)),
    )?.route;
  };
}
