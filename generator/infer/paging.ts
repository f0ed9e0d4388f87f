// Infers how a listing is paged, from the names that APIs commonly use. Where they are not plain, it infers nothing.
import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { Paging } from '../../runtime/core/declaration/tool.js';
import { defined } from '../contract/reader.js';
import { didYouMean } from '../diagnostics.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import type { Parameter } from '../normalise/parameters.js';
import type { Reply } from '../normalise/reply.js';
import type { Shape, Shapes } from '../normalise/shapes.js';
import { extensionPointer, parameterNames } from './values.js';

// Names are compared in lower case, with no punctuation. Earlier ones win.
const names = (text: string): string[] => text.split(' ');
const PARAMETERS = {
  size: names(
    'perpage pagesize limit maxresults size count pagelimit maxitems itemsperpage top take porpagina itensporpagina paginacaoitensporpagina limite',
  ),
  page: names('page pagenumber pagenum pageno pageindex pagina paginaatual paginacaopaginaatual'),
  offset: names('offset pageoffset skip startat startindex start'),
  cursor: names(
    'cursor pagetoken nexttoken nextpagetoken continuationtoken paginationtoken pagecursor startcursor nextcursor marker pageafter after page',
  ),
  lastItem: names('startingafter afterid after'),
};
const FIELDS = {
  items: names(
    'data results items entries records values value content elements list rows objects resultados itens dados',
  ),
  envelope: names('meta metadata pagination paging pageinfo page responsemetadata links cursors cursor paginacao'),
  total: names('total totalcount totalitems totalentries totalresults totalelements totalrecords totalsize'),
  totalPages: names('totalpages pagecount pages lastpage quantidadedepaginas totalpaginas'),
  more: names('hasmore hasnext hasnextpage more nextpage next nexturl'),
  cursor: names(
    'nextcursor nextpagetoken nexttoken nextmarker nextpagecursor continuationtoken endcursor cursor after nextpage next',
  ),
  link: names('next nexturl nextlink nextpageurl nextpageuri'),
};

const fold = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

interface Field {
  path: string;
  shape: Shape;
}

type Test = (shape: Shape) => boolean;

/** Under its folded name. */
type Named<T> = [name: string, value: T];

function firstNamed(wanted: string[], among: Named<Field>[], test: Test = () => true): Field | undefined {
  const fitting = among.filter(([name, { shape }]) => wanted.includes(name) && test(shape));
  return fitting.sort(([a], [b]) => wanted.indexOf(a) - wanted.indexOf(b))[0]?.[1];
}

/** A reply's fields, and those of its `meta` or `pagination`. */
function fieldsOf(shape: Shape, shapes: Shapes, prefix = ''): Named<Field>[] {
  const own = [...shape.fields].flatMap(([key, [schema = true]]): Named<Field>[] =>
    key.includes('.') ? [] : [[fold(key), { path: prefix + key, shape: shapes.of(schema) }]],
  );
  if (prefix.split('.').length > 2) return own;
  const envelopes = own.filter(([name, field]) => FIELDS.envelope.includes(name) && !field.shape.types.has('array'));
  return [...own, ...envelopes.flatMap(([, field]) => fieldsOf(field.shape, shapes, `${field.path}.`))];
}

function itemsOf(fields: Named<Field>[]): Field | undefined {
  const lists = fields.filter(
    ([name, { path, shape }]) =>
      !path.includes('.') && shape.types.has('array') && !/^(links|errors|warnings)$/.test(name),
  );
  const ofRecords = lists.filter(([, { shape }]) => shape.types.has('object') || shape.fields.size > 0);
  const [only, another] = ofRecords.length > 0 ? ofRecords : lists;
  return firstNamed(FIELDS.items, lists) ?? (another ? undefined : only?.[1]);
}

const isNumeric = ({ types }: Shape): boolean => types.has('integer') || types.has('number');
const isTextual = (shape: Shape): boolean => shape.types.has('string') && !isNumeric(shape);

const describes = ({ parts }: Shape, pattern: RegExp): boolean =>
  parts.some(({ description = '' }) => pattern.test(description));

/** What one listing offers. */
interface Listing {
  parameter(wanted: string[], test?: Test): Field | undefined;
  field(wanted: string[], test: Test): string | undefined;
  item: Shape;
  hasLinkHeader: boolean;
  common: Pick<Paging, 'items' | 'total' | 'sizeParameter' | 'more'>;
}

/** With numbered pages, a link or a number for the next page serves as the flag. */
const moreOf = ({ common, field }: Listing): string | undefined =>
  common.more ?? field(FIELDS.more, (shape) => shape.fields.size === 0);

function byCursor({ parameter, field, common }: Listing): Paging | undefined {
  const cursor = parameter(PARAMETERS.cursor, isTextual)?.path;
  const next = field(FIELDS.cursor, isTextual) ?? field(['nextcursor', 'nextmarker'], isNumeric);
  // A reply may give the cursor only inside the next page's address.
  const address = cursor && cursor !== 'page' && !next ? field(FIELDS.link, isTextual) : undefined;
  if (address) return { style: 'link', next: address, ...common };
  const isPageNumber = cursor === 'page' && !next?.endsWith('next_page');
  return cursor && next && !isPageNumber ? { style: 'cursor', parameter: cursor, next, ...common } : undefined;
}

function byPage(listing: Listing): Paging | undefined {
  const page = listing.parameter(PARAMETERS.page, (shape) => isNumeric(shape) || !describes(shape, /cursor|token/i));
  if (!page) return undefined;
  const startsAtZero =
    page.shape.parts.some((part) => String(part.default) === '0') ||
    describes(page.shape, /\b(zero|0)[- ](based|indexed)|\b(start|begin)\w* (at|from|with) (zero|0)\b/i);
  const totalPages = listing.field(FIELDS.totalPages, isNumeric);
  return {
    style: 'page',
    parameter: page.path,
    first: startsAtZero ? 0 : undefined,
    totalPages,
    ...listing.common,
    more: moreOf(listing),
  };
}

function byOffset(listing: Listing): Paging | undefined {
  const offset = listing.parameter(
    PARAMETERS.offset,
    (shape) => isNumeric(shape) && !describes(shape, /time|date/i),
  )?.path;
  if (!offset || (offset === 'start' && !listing.common.sizeParameter)) return undefined;
  return { style: 'offset', parameter: offset, ...listing.common, more: moreOf(listing) };
}

function byLink({ field, common, hasLinkHeader }: Listing): Paging | undefined {
  const next = field(FIELDS.link, (shape) => isTextual(shape) || shape.fields.has('href'));
  return hasLinkHeader || (next && common.sizeParameter) ? { style: 'link', next, ...common } : undefined;
}

function byLastItem({ parameter, item, common }: Listing): Paging | undefined {
  const after = parameter(PARAMETERS.lastItem, ({ parts }) => !parts.some(({ format }) => /^date/.test(format)))?.path;
  const isPlain = after && (common.more || after !== 'after') && item.fields.has('id');
  return isPlain ? { style: 'last-item', parameter: after, field: 'id', ...common } : undefined;
}

export function inferPaging(parameters: Parameter[], reply: Reply, shapes: Shapes): Paging | undefined {
  const query = parameters
    .filter(({ location }) => location === 'query')
    .map(({ name, schema }): Named<Field> => [fold(name), { path: name, shape: shapes.of(schema) }]);
  if (query.length === 0 && !reply.hasLinkHeader) return undefined;
  const root = shapes.of(reply.schemas[0] ?? true);
  const isEnvelope = !root.types.has('array') && root.fields.size > 0;
  const fields = isEnvelope ? fieldsOf(root, shapes) : [];
  const items = itemsOf(fields);
  if (isEnvelope ? !items : !root.types.has('array') && root.types.size > 0) return undefined;

  const parameter: Listing['parameter'] = (wanted, test) => firstNamed(wanted, query, test);
  const field: Listing['field'] = (wanted, test) => firstNamed(wanted, fields, test)?.path;
  // A bare `count` may be that of this page, and would then end the listing early.
  const hasEnd = field([...FIELDS.totalPages, ...FIELDS.more, ...FIELDS.link], () => true) !== undefined;
  const common = {
    items: items?.path,
    total:
      field(FIELDS.total, isNumeric) ??
      field(['count'], (shape) => isNumeric(shape) && (hasEnd || describes(shape, /\btotal\b/i))),
    more: field(FIELDS.more, ({ types }) => types.has('boolean')),
    sizeParameter: parameter(PARAMETERS.size)?.path,
  };
  const listing = { parameter, field, common, item: items?.shape ?? root, hasLinkHeader: reply.hasLinkHeader };
  // Where both are offered with a total, the cursor usually comes only on request.
  const counted = common.total ? byOffset(listing) : undefined;
  const paging =
    counted ?? byCursor(listing) ?? byPage(listing) ?? byOffset(listing) ?? byLink(listing) ?? byLastItem(listing);
  return paging && defined(paging);
}

/** The API's paging applies where the operation has its parameter and, if the reply is described, its items. */
export function fitsPaging(
  paging: Paging,
  parameters: Parameter[],
  reply: JsonSchema | undefined,
  shapes: Shapes,
): boolean {
  const has = (name: string): boolean => parameters.some((each) => each.location === 'query' && each.name === name);
  if ('parameter' in paging && !has(paging.parameter)) return false;
  const root = shapes.of(reply ?? true);
  if (root.fields.size === 0 && !root.types.has('array')) return 'parameter' in paging;
  if (!paging.items) return root.types.has('array');
  return !root.types.has('array') && shapes.at(reply, paging.items).some(({ types }) => types.has('array'));
}

/** How the operation is paged, should it turn out to be a read. */
export function pagingOf(endpoint: Endpoint, { root, shapes, reader }: Context): Paging | undefined {
  const { extension, parameters, reply } = endpoint;
  const { paging: declared } = extension;
  const query = parameterNames(endpoint, 'query');
  if (declared && 'parameter' in declared && !query.includes(declared.parameter)) {
    const advice = didYouMean(declared.parameter, query, 'Declare it in x-mcp.query.');
    const pointer = extensionPointer(endpoint, 'paging', 'parameter');
    reader.error('unknown-value', pointer, `The operation has no query parameter "${declared.parameter}".`, advice);
  }
  if (declared !== undefined) return declared || undefined;
  if (!root.paging || !fitsPaging(root.paging, parameters, reply.schemas[0], shapes))
    return inferPaging(parameters, reply, shapes);
  return defined({ ...root.paging, sizeParameter: query.find((name) => name === root.paging?.sizeParameter) });
}
