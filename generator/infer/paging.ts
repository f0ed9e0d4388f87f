// Infers how a listing is paged, from the names that APIs commonly use. Where they are not plain, it infers nothing.
import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { Paging } from '../../runtime/core/declaration/tool.js';
import { FIELDS, fold, PARAMETERS } from '../../runtime/paging/names.js';
import { defined } from '../contract/reader.js';
import { didYouMean } from '../diagnostics.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import type { Shape, Shapes } from '../normalise/shapes.js';
import { extensionPointer, parameterNames } from './values.js';

// A contract gives a field's type and the parameters beside it, so it can go by vaguer names than a reply can.
const CURSOR_PARAMETERS = [...PARAMETERS.cursor, 'page'];
const TOTALS = ['total', ...FIELDS.total];
const MORE = [...FIELDS.more, 'nextpage', 'next', 'nexturl'];
const CURSORS = [...FIELDS.cursor, 'cursor', 'after', 'marker', 'bookmark', 'nextpage', 'next'];
const LINKS = FIELDS.link.filter((name) => name !== 'nextpage');
const PAGING_NAMES = new Set(Object.values(PARAMETERS).flat());
/** Objects of a query or a body that hold the paging parameters. */
const HOLDERS = /^(page|paging|pagination|paginacao|pageable|options)$/;
const LARGEST_SIZE =
  /\b(?:max(?:imum)?(?: \w+){0,3}|m[aá]ximo(?: \w+){0,2}|between \d+ and|up to|at most):? \W?(\d[\d,]*)/i;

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

/** `prefix` is the wrapper that holds the list, if any. Of several lists, the one that has a total is paged. */
function itemsOf(fields: Named<Field>[], prefix = ''): Field | undefined {
  const lists = fields.filter(
    ([name, { path, shape }]) =>
      !path.includes('.', prefix.length) &&
      shape.types.has('array') &&
      !/^(links|errors|warnings|meta|.*metadata)$/.test(name),
  );
  const ofRecords = lists.filter(([, { shape }]) => shape.types.has('object') || shape.fields.size > 0);
  const [only, another] = ofRecords.length > 0 ? ofRecords : lists;
  const [counted, alsoCounted] = lists.filter(([name]) => fields.some(([other]) => other === `total${name}`));
  return firstNamed(FIELDS.items, lists) ?? (another ? (alsoCounted ? undefined : counted) : only)?.[1];
}

/** An envelope's fields and its list, which may be one level down, as in HAL's `_embedded`. */
function envelopeOf(root: Shape, shapes: Shapes): { fields: Named<Field>[]; items?: Field } {
  const fields = fieldsOf(root, shapes);
  const items = itemsOf(fields);
  const isWrapper: Test = (shape) => !shape.types.has('array') && shape.fields.size > 0 && !shape.fields.has('id');
  const wrapper = items || root.fields.has('id') ? undefined : firstNamed(FIELDS.wrapper, fields, isWrapper);
  if (!wrapper) return { fields, items };
  const inner = fieldsOf(wrapper.shape, shapes, `${wrapper.path}.`);
  return { fields: [...fields, ...inner], items: itemsOf(inner, `${wrapper.path}.`) };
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
  /** The headers of the reply. */
  headers: string[];
  common: Pick<Paging, 'in' | 'items' | 'total' | 'sizeParameter' | 'maxSize' | 'more'>;
}

/** With numbered pages, a link or a number for the next page serves as the flag. */
const moreOf = ({ common, field }: Listing): string | undefined =>
  common.more ?? field(MORE, (shape) => shape.fields.size === 0);

function byCursor({ parameter, field, headers, common }: Listing): Paging | undefined {
  const cursor = (parameter(CURSOR_PARAMETERS, isTextual) ?? parameter(['exclusivestartkey']))?.path;
  if (!cursor) return undefined;
  const next =
    field(CURSORS, isTextual) ??
    field(['nextcursor', 'nextmarker', 'lastevaluatedkey'], ({ types }) => !types.has('boolean'));
  if (cursor === 'page')
    return next?.endsWith('next_page') ? { style: 'cursor', parameter: cursor, next, ...common } : undefined;
  const header = next ? undefined : headers.find((name) => /continuation|cursor|(next|page)-?token/.test(name));
  if (next || header) return { style: 'cursor', parameter: cursor, next, header, ...common };
  // A reply may give the cursor only inside the next page's address.
  const address = field(LINKS, isTextual);
  return address ? { style: 'link', next: address, ...common } : undefined;
}

/** A cursor under a name that is usually an offset or an id: the reply gives the next one under that same name. */
function byNamesake({ parameter, field, common }: Listing): Paging | undefined {
  const cursor = parameter(['offset', 'startingafter'], isTextual)?.path;
  const next = cursor && field([fold(cursor.replace(/.*\./, ''))], isTextual);
  // Beside a total or a size, the reply only repeats what was asked.
  const isEcho = common.total || common.more || field(PARAMETERS.size, () => true);
  return next && (/next/i.test(next) || (next === 'offset' && !isEcho))
    ? { style: 'cursor', parameter: cursor, next, ...common }
    : undefined;
}

/** The number that a parameter counts from, where its default or else its minimum says so. */
const startOf = ({ parts }: Shape): string | undefined =>
  [...parts.map((part) => part.default), ...parts.map((part) => part.minimum)].find((each) => each != null)?.toString();

function byPage(listing: Listing): Paging | undefined {
  const page = listing.parameter(PARAMETERS.page, (shape) => isNumeric(shape) || !describes(shape, /cursor|token/i));
  if (!page) return undefined;
  const startsAtZero =
    startOf(page.shape) === '0' ||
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
  const offset = listing.parameter(PARAMETERS.offset, (shape) => isNumeric(shape) && !describes(shape, /time|date/i));
  if (!offset || (/^(start|from)$/.test(offset.path) && !listing.common.sizeParameter)) return undefined;
  if (offset.path === 'first' && listing.common.sizeParameter !== 'max') return undefined;
  const first = startOf(offset.shape) === '1' ? 1 : undefined;
  return { style: 'offset', parameter: offset.path, first, ...listing.common, more: moreOf(listing) };
}

function byLink({ field, common, headers }: Listing): Paging | undefined {
  const next = field(LINKS, (shape) => isTextual(shape) || shape.fields.has('href'));
  return headers.includes('link') || (next && common.sizeParameter) ? { style: 'link', next, ...common } : undefined;
}

function byLastItem({ parameter, item, common }: Listing): Paging | undefined {
  const after = parameter(PARAMETERS.lastItem, ({ parts }) => !parts.some(({ format }) => /^date/.test(format)));
  if (!after || !item.fields.has('id')) return undefined;
  // A bare `after` is as often a time to filter by, or a cursor that is no id.
  const takesId = common.sizeParameter && !describes(after.shape, /time|date|epoch|cursor|token/i);
  const isPlain = common.more || after.path !== 'after' || takesId;
  return isPlain ? { style: 'last-item', parameter: after.path, field: 'id', ...common } : undefined;
}

/** The parameters in one place, with the fields of a `page` or a `pagination` among them. */
function parametersIn(place: Paging['in'], { parameters, body }: Endpoint, shapes: Shapes): Named<Field>[] {
  const inBody = place === 'body' && body ? shapes.of(body.schema) : undefined;
  const own: [string, JsonSchema][] = inBody
    ? [...(inBody.types.has('array') ? [] : inBody.fields)].map(([name, [schema = true]]) => [name, schema])
    : parameters.filter(({ location }) => location === (place ?? 'query')).map(({ name, schema }) => [name, schema]);
  return own.flatMap(([path, schema]): Named<Field>[] => {
    const name = fold(path);
    const inner = HOLDERS.test(name) ? [...shapes.of(schema).fields] : [];
    if (inner.length === 0) return PAGING_NAMES.has(name) ? [[name, { path, shape: shapes.of(schema) }]] : [];
    return inner.map(([key, [member = true]]) => [
      PAGING_NAMES.has(name + fold(key)) ? name + fold(key) : fold(key),
      { path: `${path}.${key}`, shape: shapes.of(member) },
    ]);
  });
}

function largestOf({ parts }: Shape): number | undefined {
  const stated = parts.flatMap(
    ({ maximum, description = '' }) => maximum ?? LARGEST_SIZE.exec(description)?.[1]?.replaceAll(',', '') ?? [],
  );
  return stated.map(Number).find((size) => Number.isSafeInteger(size) && size > 1 && size < 2 ** 31 - 1);
}

function inferPaging(place: Paging['in'], endpoint: Endpoint, shapes: Shapes): Paging | undefined {
  const { reply } = endpoint;
  const query = parametersIn(place, endpoint, shapes);
  if (query.length === 0 && (place || !reply.headers.includes('link'))) return undefined;
  const root = shapes.of(reply.schemas[0] ?? true);
  const isEnvelope = !root.types.has('array') && root.fields.size > 0;
  const { fields, items } = isEnvelope ? envelopeOf(root, shapes) : { fields: [] };
  if (isEnvelope ? !items : !root.types.has('array') && root.types.size > 0) return undefined;

  const parameter: Listing['parameter'] = (wanted, test) => firstNamed(wanted, query, test);
  const field: Listing['field'] = (wanted, test) => firstNamed(wanted, fields, test)?.path;
  // A bare `count` may be that of this page, and would then end the listing early.
  const hasEnd = field([...FIELDS.totalPages, ...MORE, ...LINKS], () => true) !== undefined;
  const size = parameter(PARAMETERS.size);
  const common = {
    in: place,
    items: items?.path,
    total:
      field(TOTALS, isNumeric) ??
      field(['count'], (shape) => isNumeric(shape) && (hasEnd || describes(shape, /\btotal\b/i))),
    more: field(MORE, ({ types }) => types.has('boolean')),
    sizeParameter: size?.path,
    maxSize: size && largestOf(size.shape),
  };
  const listing = { parameter, field, common, item: items?.shape ?? root, headers: reply.headers };
  // Where both are offered with a total, the cursor usually comes only on request.
  const counted = common.total && !field(LINKS, isTextual) ? byOffset(listing) : undefined;
  const paging =
    counted ??
    byCursor(listing) ??
    byNamesake(listing) ??
    byPage(listing) ??
    byOffset(listing) ??
    byLink(listing) ??
    byLastItem(listing);
  return paging && defined(paging);
}

/** The API's paging applies where the operation has its parameter and, if the reply is described, its items. */
function fitsPaging(paging: Paging, names: string[], reply: JsonSchema | undefined, shapes: Shapes): boolean {
  if ('parameter' in paging && !names.includes(paging.parameter)) return false;
  const root = shapes.of(reply ?? true);
  if (root.fields.size === 0 && !root.types.has('array')) return 'parameter' in paging;
  if (!paging.items) return root.types.has('array');
  return !root.types.has('array') && shapes.at(reply, paging.items).some(({ types }) => types.has('array'));
}

function namesIn(place: Paging['in'], endpoint: Endpoint, shapes: Shapes): string[] {
  const own =
    place === 'body'
      ? [...shapes.of(endpoint.body?.schema ?? true).fields.keys()]
      : parameterNames(endpoint, place ?? 'query');
  return [...own, ...parametersIn(place, endpoint, shapes).map(([, { path }]) => path)];
}

/** How the operation is paged, should it turn out to be a read. */
export function pagingOf(endpoint: Endpoint, { root, shapes, reader }: Context): Paging | undefined {
  const { paging: declared } = endpoint.extension;
  // A body may take fields that the contract does not describe.
  if (declared && 'parameter' in declared && declared.in !== 'body') {
    const names = namesIn(declared.in, endpoint, shapes);
    const message = `The operation has no ${declared.in ? 'header' : 'query parameter'} "${declared.parameter}".`;
    const advice = didYouMean(declared.parameter, names, 'Declare it in x-mcp.query.');
    if (!names.includes(declared.parameter))
      reader.error('unknown-value', extensionPointer(endpoint, 'paging', 'parameter'), message, advice);
  }
  if (declared !== undefined) return declared || undefined;
  const usual = root.paging;
  const names = usual ? namesIn(usual.in, endpoint, shapes) : [];
  if (usual && fitsPaging(usual, names, endpoint.reply.schemas[0], shapes))
    return defined({ ...usual, sizeParameter: names.find((name) => name === usual.sizeParameter) });
  return (
    inferPaging(undefined, endpoint, shapes) ??
    inferPaging('body', endpoint, shapes) ??
    inferPaging('headers', endpoint, shapes)
  );
}
