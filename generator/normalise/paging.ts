// Infers how a listing is paged, from the names that APIs commonly use. Where they are not plain, it infers nothing.
import type { JsonSchema } from '../../runtime/declaration/catalog.js';
import type { Paging } from '../../runtime/declaration/tool.js';
import type { Parameter } from './parameters.js';
import { defined } from './reader.js';
import type { Reply } from './reply.js';
import type { Shape, Shapes } from './shapes.js';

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
  total: names('total totalcount totalitems totalentries totalresults totalelements totalrecords totalsize count'),
  totalPages: names('totalpages pagecount pages lastpage quantidadedepaginas totalpaginas'),
  more: names('hasmore hasnext hasnextpage more nextpage next nexturl'),
  cursor: names(
    'nextcursor nextpagetoken nexttoken nextmarker nextpagecursor continuationtoken endcursor cursor after nextpage next',
  ),
  link: names('next nexturl nextlink odatanextlink nextpageurl nextpageuri'),
};

const fold = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

function firstNamed<T>(wanted: string[], found: [name: string, value: T][]): T | undefined {
  const folded = found.map(([name, value]) => [fold(name), value] as const);
  return wanted.map((want) => folded.find(([name]) => name === want)?.[1]).find((value) => value !== undefined);
}

interface Field {
  path: string;
  shape: Shape;
}

/** A reply's fields, and those of its `meta` or `pagination`, each under its own key. */
function fieldsOf(shape: Shape, shapes: Shapes, prefix = ''): [string, Field][] {
  const own = [...shape.fields].flatMap(([key, [schema = true]]): [string, Field][] =>
    key.includes('.') ? [] : [[key, { path: prefix + key, shape: shapes.of(schema) }]],
  );
  const envelopes = own.filter(
    ([key, field]) => FIELDS.envelope.includes(fold(key)) && !field.shape.types.has('array'),
  );
  const isShallow = prefix.split('.').length <= 2;
  return [
    ...own,
    ...(isShallow ? envelopes.flatMap(([, field]) => fieldsOf(field.shape, shapes, `${field.path}.`)) : []),
  ];
}

function itemsOf(fields: [string, Field][]): Field | undefined {
  const lists = fields.filter(
    ([key, { path, shape }]) => key === path && shape.types.has('array') && !/^(_?links|errors|warnings)$/.test(key),
  );
  const ofRecords = lists.filter(([, { shape }]) => shape.types.has('object') || shape.fields.size > 0);
  const [only, another] = ofRecords.length > 0 ? ofRecords : lists;
  return firstNamed(FIELDS.items, lists) ?? (another ? undefined : only?.[1]);
}

const isNumeric = ({ types }: Shape): boolean => types.has('integer') || types.has('number');
const isTextual = (shape: Shape): boolean => shape.types.has('string') && !isNumeric(shape);

function startsAtZero({ parts }: Shape): boolean {
  return parts.some((part) => part.default === 0 || /\b(zero|0)[- ](based|indexed)/i.test(part.description ?? ''));
}

export function inferPaging(parameters: Parameter[], reply: Reply, shapes: Shapes): Paging | undefined {
  const query = parameters
    .filter(({ location }) => location === 'query')
    .map(({ name, schema }): [string, Field] => [name, { path: name, shape: shapes.of(schema) }]);
  const root = shapes.of(reply.schemas[0] ?? true);
  const isEnvelope = !root.types.has('array') && root.fields.size > 0;
  const fields = isEnvelope ? fieldsOf(root, shapes) : [];
  const items = itemsOf(fields);
  if (isEnvelope ? !items : !root.types.has('array') && root.types.size > 0) return undefined;

  const pick = (wanted: string[], among: [string, Field][], test: (shape: Shape) => boolean): Field | undefined =>
    firstNamed(
      wanted,
      among.filter(([, { shape }]) => test(shape)),
    );
  const parameter = (wanted: string[], test: (shape: Shape) => boolean = () => true): Field | undefined =>
    pick(wanted, query, test);
  const field = (wanted: string[], test: (shape: Shape) => boolean): string | undefined =>
    pick(wanted, fields, test)?.path;
  const flag = field(FIELDS.more, ({ types }) => types.has('boolean'));
  const common = {
    items: items?.path,
    total: field(FIELDS.total, isNumeric),
    sizeParameter: parameter(PARAMETERS.size)?.path,
  };

  const cursor = parameter(PARAMETERS.cursor, isTextual);
  const next = field(FIELDS.cursor, isTextual);
  const isPageAsText = cursor && fold(cursor.path) === 'page' && fold(next?.split('.').at(-1) ?? '') !== 'nextpage';
  if (cursor && next && !isPageAsText)
    return defined({ style: 'cursor', parameter: cursor.path, next, ...common, more: flag });

  const more = flag ?? field(FIELDS.more, (shape) => shape.fields.size === 0);
  const page = parameter(PARAMETERS.page, (shape) => isNumeric(shape) || !/cursor|token/i.test(describe(shape)));
  if (page) {
    const first = startsAtZero(page.shape) ? 0 : undefined;
    return defined({
      style: 'page',
      parameter: page.path,
      first,
      totalPages: field(FIELDS.totalPages, isNumeric),
      ...common,
      more,
    });
  }
  const offset = parameter(PARAMETERS.offset, isNumeric) ?? parameter(['offset']);
  if (offset && (fold(offset.path) !== 'start' || common.sizeParameter))
    return defined({ style: 'offset', parameter: offset.path, ...common, more });

  const link = field(FIELDS.link, (shape) => isTextual(shape) || shape.fields.has('href'));
  if (reply.hasLinkHeader || (link && common.sizeParameter))
    return defined({ style: 'link', next: link, ...common, more: flag });
  const after = parameter(PARAMETERS.lastItem, (shape) => !shape.parts.some(({ format }) => /^date/.test(format)));
  if (after && (flag || fold(after.path) !== 'after') && (items?.shape ?? root).fields.has('id'))
    return defined({ style: 'last-item', parameter: after.path, field: 'id', ...common, more: flag });
  return undefined;
}

const describe = ({ parts }: Shape): string => parts.map(({ description = '' }) => description).join(' ');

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
