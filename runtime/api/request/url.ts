import type { Encoding, RequestMapping } from '../../core/declaration/request.js';
import type { CallArguments } from '../../core/declaration/tool.js';
import { reject } from '../arguments/problem.js';
import { type Route, rivalFinder, VARIABLE } from './routes.js';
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
): (args: CallArguments) => string {
  // A fragment only tells apart two operations on one path, and is never sent.
  const [pathTemplate = '', queryTemplate = ''] = mapping.path.replace(/#.*/s, '').split(/\?(.*)/s);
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
