import LinkHeader from 'http-link-header';
import { declaredKeys } from '../api/arguments/problems.js';
import type { PreparedCall } from '../api/client.js';
import type { Reply } from '../api/reply/reply.js';
import type { Paging } from '../core/declaration/tool.js';
import { valueAt } from '../core/field-path.js';
import { isContainer, isObject, type JsonObject } from '../core/json.js';

/** One reply of a listing. */
export interface Page {
  paging: Paging;
  call: PreparedCall;
  reply: Reply;
  body: unknown;
  items: unknown[];
}

/** How to go on: the query parameters to change, and the same under the name that the style has for it. */
export interface Step {
  changes: JsonObject;
  named: { next_page?: unknown; next_offset?: unknown; next_cursor?: unknown };
  undeclared?: string[];
}

const TOTAL_HEADERS = ['x-total-count', 'x-total', 'total'];

/** The `next` address of a `Link` header (RFC 8288). */
export function nextLink(header = ''): string | undefined {
  try {
    return LinkHeader.parse(header).rel('next')[0]?.uri;
  } catch {
    return undefined;
  }
}

function acceptsQuery({ tool, args }: PreparedCall, name: string, value: unknown): boolean {
  const issues = tool.input.safeParse({ ...args, query: { ...args.query, [name]: value } }).error?.issues ?? [];
  return !issues.some(({ path }) => path[0] === 'query' && path[1] === name);
}

/** A value from a reply, in the JSON type that the query parameter takes. A large integer stays as its digits. */
function asParameter(call: PreparedCall, name: string, value: unknown): unknown {
  const text = String(value);
  const number = Number(text);
  const exact = String(number) === text && Math.abs(number) <= Number.MAX_SAFE_INTEGER;
  const boolean = text === 'true' || text === 'false' ? [text === 'true'] : [];
  const forms = [...(typeof value === 'number' && exact ? [value] : []), text, ...(exact ? [number] : []), ...boolean];
  return forms.find((form) => acceptsQuery(call, name, form)) ?? text;
}

/** What a link changes in the call's query, and the names that it changes which the contract does not declare. */
function changesIn(link: string, call: PreparedCall): { changes: JsonObject; undeclared: string[] } {
  const current = new URL(call.request.url).searchParams;
  const next = URL.canParse(link, call.request.url) ? new URL(link, call.request.url).searchParams : current;
  const declared = declaredKeys(call.tool.input, ['query']);
  const changed = [...new Set(next.keys())].filter((name) => next.getAll(name).join() !== current.getAll(name).join());
  const known = changed.filter((name) => declared.includes(name));
  return {
    changes: Object.fromEntries(known.map((name) => [name, asParameter(call, name, next.get(name))])),
    undeclared: changed.filter((name) => !declared.includes(name)),
  };
}

function countOf(value: unknown): number | undefined {
  const count =
    value === null || value === '' || typeof value === 'boolean' || isContainer(value) ? NaN : Number(value);
  return Number.isSafeInteger(count) && count >= 0 ? count : undefined;
}

const at = ({ body }: Page, path: string | undefined): unknown => (path ? valueAt(body, path) : undefined);

const asked = ({ call }: Page, name: string | undefined): number | undefined =>
  name ? countOf(call.args.query?.[name]) : undefined;

const isBlank = (value: unknown): boolean => value === undefined || value === null || value === '' || value === false;

export const totalOf = (page: Page): number | undefined =>
  [at(page, page.paging.total), ...TOTAL_HEADERS.map((name) => page.reply.headers[name])]
    .map(countOf)
    .find((count) => count !== undefined);

function linkOf(page: Page): string | undefined {
  const given = page.paging.style === 'link' ? at(page, page.paging.next) : undefined;
  const link = isObject(given) ? given.href : given;
  return typeof link === 'string' && link ? link : nextLink(page.reply.headers.link);
}

/** How many pages come before this one. */
function pagesBefore(page: Page, { parameter, first = 1 }: Extract<Paging, { style: 'page' }>): number {
  return Math.max(0, (asked(page, parameter) ?? first) - first);
}

/** In doubt it says yes: one empty page costs less than items never seen. */
export function hasMore(page: Page): boolean {
  const { paging, items } = page;
  const flag = at(page, paging.more);
  if (flag !== undefined) return !isBlank(flag) && flag !== 0 && flag !== 'false';
  if (paging.style === 'cursor') return !isBlank(at(page, paging.next));
  if (paging.style === 'link' || /rel\s*=\s*"?(next|prev|first|last)/.test(page.reply.headers.link ?? ''))
    return linkOf(page) !== undefined;
  if (items.length === 0) return false;

  const total = totalOf(page);
  if (paging.style === 'offset' && total !== undefined)
    return (asked(page, paging.parameter) ?? 0) + items.length < total;
  if (paging.style !== 'page') return items.length !== total;
  const before = pagesBefore(page, paging);
  const pages = countOf(at(page, paging.totalPages));
  if (pages !== undefined) return before + 1 < pages;
  if (total === undefined) return true;
  const size = Math.max(asked(page, paging.sizeParameter) ?? 0, items.length);
  return (before + 1) * items.length < total && before * size + items.length !== total;
}

function linkStep(link: string | undefined, call: PreparedCall): Step | undefined {
  if (link === undefined) return undefined;
  const { changes, undeclared } = changesIn(link, call);
  return { changes, named: 'page' in changes ? { next_page: changes.page } : {}, undeclared };
}

function cursorStep(call: PreparedCall, parameter: string, cursor: unknown): Step | undefined {
  if (isBlank(cursor) || isContainer(cursor)) return undefined;
  const inLink = /^(https?:\/)?\/.*\?/.test(String(cursor))
    ? changesIn(String(cursor), call).changes[parameter]
    : undefined;
  const value = inLink ?? asParameter(call, parameter, cursor);
  return { changes: { [parameter]: value }, named: { next_cursor: value } };
}

/** The step to the page that has `before` pages before it, with a new page size if one is given. */
function pageStep(page: Page, paging: Extract<Paging, { style: 'page' }>, before: number, size?: number): Step {
  const { call } = page;
  const number = before + (paging.first ?? 1);
  const changes = { [paging.parameter]: asParameter(call, paging.parameter, number) };
  if (size === undefined || !paging.sizeParameter) return { changes, named: { next_page: number } };
  // With the caller's own page size, this number would skip items, so it is given only within the whole query.
  return { changes: { ...changes, [paging.sizeParameter]: asParameter(call, paging.sizeParameter, size) }, named: {} };
}

/** The step to the item after the first `count` of this page, where the style can say that. */
export function stepAfter(page: Page, count: number): Step | undefined {
  const { paging, call, items } = page;
  if (paging.style === 'offset') {
    const offset = (asked(page, paging.parameter) ?? 0) + count;
    return {
      changes: { [paging.parameter]: asParameter(call, paging.parameter, offset) },
      named: { next_offset: offset },
    };
  }
  if (paging.style === 'last-item') return cursorStep(call, paging.parameter, valueAt(items[count - 1], paging.field));
  if (count < items.length) return undefined;
  if (paging.style === 'page') return pageStep(page, paging, pagesBefore(page, paging) + 1);
  return paging.style === 'link'
    ? linkStep(linkOf(page), call)
    : cursorStep(call, paging.parameter, at(page, paging.next));
}

/**
 * For numbered pages: a smaller page size at which a page starts right after some of the first `count` items. It needs
 * to be sure where this page starts, and that the API obeys the size.
 */
export function resize(page: Page, count: number): { count: number; step: Step } | undefined {
  const { paging, call, items } = page;
  if (paging.style !== 'page' || !paging.sizeParameter) return undefined;
  const before = pagesBefore(page, paging);
  const size = asked(page, paging.sizeParameter);
  if (size !== undefined && size < items.length) return undefined;
  if (before > 0 && size !== items.length) return undefined;
  const start = before * items.length;
  const kept = count - ((start + count) % count);
  const step = pageStep(page, paging, (start + kept) / count, count);
  const accepted = Object.entries(step.changes).every(([name, value]) => acceptsQuery(call, name, value));
  return accepted ? { count: kept, step } : undefined;
}
