// What a reply says of its place in a listing, at the declared paths and under the usual names.
import LinkHeader from 'http-link-header';
import type { Reply } from '../api/reply/reply.js';
import type { FieldPath, Paging } from '../core/declaration/tool.js';
import { valueAt } from '../core/field-path.js';
import { isContainer, isObject, type JsonObject } from '../core/json.js';
import { FIELDS, fold } from './names.js';

export interface Signs {
  /** How many items the whole listing has. */
  total?: number;
  totalPages?: number;
  /** A flag that says whether more follows. */
  more?: boolean;
  isIncomplete: boolean;
  /** The next page's address. */
  link?: string;
  cursor?: unknown;
  nextNumber?: number;
  /** This page's own number or offset. */
  position?: number;
  /** The reply has a place for the next page, such as `"next": null`, so an empty one means the end. */
  namesNext: boolean;
  /** A field that we cannot follow may mean that there is more: a vague count, or an unknown kind of cursor. */
  hints: { count?: number; onward: boolean };
  /** The number in the link to the last page. */
  lastPage?: number;
}

/** A field of the reply beside its items, under its folded name. */
type Field = [name: string, value: unknown];

const TOTAL_HEADERS = ['x-total-count', 'x-total', 'total', 'total-count', 'x-wp-total'];
const ABOUT_PAGING = new Set([...Object.values(FIELDS).flat(), 'kind', 'etag', 'total', 'count']);
const ONWARD = /^(?!.*(sync|prev|delta|start)).*(next|cursor|continu|marker|bookmark|scroll|more|truncated)/;
const MAX_ENVELOPE_KEYS = 200;

export const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || value === '' || value === false;

export const isLink = (value: unknown): value is string =>
  typeof value === 'string' && /^https?:\/\/|^\/[^?]*\?|^\/\w+\/.*[.-]|^[\w/.-]*\?.+=/.test(value);

export function countOf(value: unknown): number | undefined {
  const count = isBlank(value) || value === true || isContainer(value) ? NaN : Number(value);
  return Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

/** An `href` is the next page's only inside `next`, or beside `"rel": "next"`. */
function fieldsOf(holder: unknown, within = '', depth = 0): Field[] {
  if (Array.isArray(holder) && within === 'links')
    return fieldsOf(
      holder.find((link) => link?.rel === 'next'),
      'next',
      depth,
    );
  if (!isObject(holder) || depth > 2) return [];
  const keys = Object.keys(holder).slice(0, MAX_ENVELOPE_KEYS);
  const own = keys.map((key): Field => [fold(key), holder[key]]);
  const inner = own.flatMap(([name, value]) =>
    FIELDS.envelope.includes(name) ? fieldsOf(value, name, depth + 1) : [],
  );
  if (!within.startsWith('next')) return [...own, ...inner];
  return own.flatMap(([name, value]): Field[] => (/^(href|url|uri|link)$/.test(name) ? [['nexturl', value]] : []));
}

function linksOf(header: string | undefined): LinkHeader | undefined {
  try {
    return header ? LinkHeader.parse(header) : undefined;
  } catch {
    return undefined;
  }
}

export function signsOf({ data, headers }: Reply, paging: Paging, count: number, itemsPath = ''): Signs {
  const wrapper = itemsPath.includes('.') ? valueAt(data, itemsPath.replace(/\.[^.]*$/, '')) : undefined;
  const inHeaders = fieldsOf(headers).filter(([name]) => FIELDS.cursor.includes(name));
  const fields = [...fieldsOf(data), ...fieldsOf(wrapper), ...inHeaders];
  const said = (names: string[]): unknown[] =>
    fields.filter(([name]) => names.includes(name)).map(([, value]) => value);
  const at = (path: FieldPath | undefined): unknown => (path && isObject(data) ? valueAt(data, path) : undefined);
  const firstCount = (...values: unknown[]): number | undefined => values.map(countOf).find((n) => n !== undefined);
  const isFlag = (value: unknown): value is boolean => typeof value === 'boolean';

  const links = linksOf(headers.link);
  const more = at(paging.more);
  const next = 'next' in paging ? at(paging.next) : undefined;
  const address = paging.style === 'link' ? (isObject(next) ? next.href : next) : undefined;
  const cursors = paging.style === 'cursor' ? [next, headers[paging.header ?? '']] : [];
  const declaredFlag = isBlank(more) && more !== false ? undefined : !/^(false|0)$/.test(String(more));
  const flags = [
    ...said(FIELDS.more).filter(isFlag),
    ...said(FIELDS.last)
      .filter(isFlag)
      .map((last) => !last),
  ];
  const byNumber = paging.style === 'page';
  const total = firstCount(at(paging.total), ...said(FIELDS.total), ...TOTAL_HEADERS.map((name) => headers[name]));
  return {
    // An API that was not asked to count may give 0.
    total: total === 0 && count > 0 ? undefined : total,
    isIncomplete: said(FIELDS.incomplete).includes(true),
    totalPages: byNumber ? firstCount(at(paging.totalPages), headers['x-total-pages']) : undefined,
    more: isLink(more) ? flags[0] : (declaredFlag ?? flags[0]),
    link:
      (typeof address === 'string' && address) ||
      [more, ...said(FIELDS.link)].find(isLink) ||
      links?.rel('next')[0]?.uri,
    cursor: [...cursors, ...said(FIELDS.cursor)].find((value) => !isBlank(value) && value !== 0),
    nextNumber: (byNumber && firstCount(...said(['nextpage']), headers['x-next-page'])) || undefined,
    position: firstCount(...said(byNumber ? FIELDS.page : 'parameter' in paging ? [fold(paging.parameter)] : [])),
    namesNext:
      more !== undefined ||
      said([...FIELDS.link, ...(byNumber || paging.style === 'offset' ? [] : FIELDS.cursor)]).some(isBlank) ||
      links?.refs.some(({ rel }) => /^(prev|first|last)/.test(rel)) === true,
    hints: {
      count: firstCount(...said(['total', 'count'])),
      onward: fields.some(
        ([name, value]) => ONWARD.test(name) && !isBlank(value) && !isContainer(value) && Number(value) !== 0,
      ),
    },
    lastPage: countOf(/[?&]page=(\d+)/.exec(links?.rel('last')[0]?.uri ?? '')?.[1]),
  };
}

/** Where an envelope keeps its list: under a usual name, or as its only one. What has an id is a record. */
export function itemsPathIn(body: JsonObject, depth = 0): FieldPath | undefined {
  if ('id' in body) return undefined;
  const keys = Object.keys(body);
  if (keys.length > MAX_ENVELOPE_KEYS) return undefined;
  const lists = keys.filter((key) => Array.isArray(body[key]) && !/^_?(links|errors|warnings)$/.test(key));
  const wrapper = keys.find((key) => isObject(body[key]) && FIELDS.wrapper.includes(fold(key)));
  if (lists.length === 0 && wrapper && depth === 0) {
    const inner = itemsPathIn(body[wrapper] as JsonObject, 1);
    return inner && `${wrapper}.${inner}`;
  }
  const usual = FIELDS.items.map((name) => lists.find((key) => fold(key) === name)).find(Boolean);
  return usual ?? (lists.length === 1 ? lists[0] : undefined);
}

/** Some APIs give null for an empty list, or leave it out. */
export const lacksItems = (body: JsonObject, path: FieldPath): boolean =>
  valueAt(body, path) === null ||
  (valueAt(body, path) === undefined && Object.keys(body).every((key) => ABOUT_PAGING.has(fold(key))));
