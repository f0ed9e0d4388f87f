// Fills in a call's path and query, so that no value can lead to another operation.
import { unescape as percentDecode } from 'node:querystring';
import type { Encoding, RequestMapping } from '../../core/declaration/request.js';
import type { CallArguments } from '../../core/declaration/tool.js';
import { reject } from '../arguments/problems.js';
import {
  bySegment,
  encodingOf,
  escapeLiteral,
  expand,
  inMediaType,
  joinPairs,
  keepReservedInPath,
  type Pair,
  percentEncode,
  urlPairsOf,
} from './styles.js';

/** One of the API's operations, enabled or not. */
export interface Route {
  method: string;
  path: string;
}

const VARIABLE = /\{([^{}]+)\}/;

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
function rivalFinder(own: Route, routes: readonly Route[], spanning?: string): (path: string) => Route | undefined {
  const ours = parse(own.path);
  const spanAt = spanning ? segmentsOf(own.path).findIndex((segment) => segment.includes(`{${spanning}}`)) : -1;
  const prefix = own.path.slice(0, own.path.indexOf('{'));
  const near = routes
    .filter(({ method, path }) => method.toUpperCase() === own.method.toUpperCase() && path.startsWith(prefix))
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

/** Also between encoded slashes, since proxies decode those before they resolve dots. */
const DOT_SEGMENT = /(^|\/|%2f|%5c)(\.|%2e){1,2}($|\/|%2f|%5c|;|%3b)/i;
const BLANK = /^(%2f|%5c|%20|,)*$/i;

type Fill = (values: CallArguments['path']) => string;

function compileTemplate(template: string, { encodings }: RequestMapping): Fill {
  // Literals are at even places, and the names of variables at odd ones.
  const parts = template.split(VARIABLE).map((part, index) => (index % 2 ? part : escapeLiteral(part)));
  return (values = {}) =>
    parts.reduce((filled, part, index) => {
      if (index % 2 === 0) return filled + part;
      const encoding = encodingOf(encodings?.path, part);
      const inSegment = encoding.allowReserved ? keepReservedInPath : percentEncode;
      const encode = encoding.multiSegment ? bySegment(inSegment) : inSegment;
      const value = Object.hasOwn(values, part) ? values[part] : null;
      const bare = expand(part, value, {}, encode);
      if (BLANK.test(bare) || DOT_SEGMENT.test(bare)) reject(['path', part], (say) => say.pathValue);
      return filled + (Object.keys(encoding).length > 0 ? expand(part, value, encoding, encode) : bare);
    });
}

function queryPairs(query: CallArguments['query'], mapping: RequestMapping, fixed: Map<string, string>): Pair[] {
  const pairs: Pair[] = [];
  for (const [name, value] of Object.entries(query ?? {})) {
    const encoding = encodingOf(mapping.encodings?.query, name);
    // A query has no spelling for null; RFC 6570 leaves such a value out.
    if (value === undefined || (value === null && !encoding.mediaType)) continue;
    for (const pair of urlPairsOf(name, value, encoding)) {
      if (!fixed.has(pair[0])) pairs.push(pair);
      else if (fixed.get(pair[0]) !== pair[1]) reject(['query', name], (say) => say.reserved);
    }
  }
  return pairs;
}

/** OpenAPI 3.2 lets one parameter, in its media type, be the whole query. */
function wholeQuery(query: CallArguments['query'], name: string, { mediaType = 'text/plain' }: Encoding): string {
  const value = query?.[name];
  return value === undefined ? '' : percentEncode(inMediaType(value, mediaType));
}

/** Gives the function that writes a call's path and query. `credentialNames` are query keys that no caller may set. */
export function compileUrl(
  mapping: RequestMapping,
  routes: readonly Route[],
  credentialNames: string[],
  serverQuery = '',
): (args: CallArguments) => string {
  // A fragment only tells apart two operations on one path, and is never sent.
  const [pathTemplate = '', ownQuery] = mapping.path.replace(/#.*/s, '').split(/\?(.*)/s);
  const queryTemplate = [serverQuery, ownQuery].filter(Boolean).join('&');
  const fillPath = compileTemplate(pathTemplate.replace(/^\/?/, '/'), mapping);
  const fillQuery = compileTemplate(queryTemplate, mapping);
  const whole = Object.entries(mapping.encodings?.query ?? {}).find(([, { style }]) => style === 'querystring');
  const spanning = Object.entries(mapping.encodings?.path ?? {}).find(([, { multiSegment }]) => multiSegment)?.[0];
  const findRival = VARIABLE.test(pathTemplate) ? rivalFinder(mapping, routes, spanning) : undefined;
  const fixed = new Map<string, string>([
    ...Array.from(new URLSearchParams(queryTemplate), ([name, value]): Pair => [name, percentEncode(value)]),
    // No escaped value equals a space.
    ...credentialNames.map((name): Pair => [name, ' ']),
  ]);

  return (args) => {
    const path = fillPath(args.path);
    const rival = findRival?.(path);
    if (rival)
      reject(['path', Object.keys(args.path ?? {}).join(', ')], (say) =>
        say.otherEndpoint(`${mapping.method} ${rival.path}`),
      );
    const start = fillQuery(args.path);
    const given = whole ? wholeQuery(args.query, ...whole) : joinPairs(queryPairs(args.query, mapping, fixed));
    const query = start && given ? `${start}&${given}` : start || given;
    return query ? `${path}?${query}` : path;
  };
}
