// One reply of a listing: its items, whether more follow, and how to ask for them. What the reply itself says comes
// before what the compiler inferred from the contract.
import { admitLinked, splitLinked } from '../api/arguments/linked.js';
import type { Reply } from '../api/reply/reply.js';
import type { Call, CallArguments, FieldPath, Paging } from '../core/declaration/tool.js';
import { valueAt } from '../core/field-path.js';
import { isContainer, isObject, type JsonObject } from '../core/json.js';
import { fold, MAY_PAGE, PARAMETERS } from './names.js';
import {
  accepts,
  declaredIn,
  type LinkQuery,
  type Place,
  parameterNamed,
  parameterOf,
  queryOf,
  withChanges,
} from './parameters.js';
import { countOf, isBlank, isLink, itemsPathIn, lacksItems, type Signs, signsOf } from './signs.js';

/** How to go on. */
export interface Step {
  args: CallArguments;
  /** The one value to change, where that is enough by itself. */
  named: { next_page?: unknown; next_offset?: unknown; next_cursor?: unknown };
}

const UNDECLARED: Paging = { style: 'link' };
const PAGING_NAMES = Object.values(PARAMETERS).flat();

const isSizeName = (name: string): boolean => PARAMETERS.size.includes(fold(name));
const isCursorName = (name: string): boolean => PARAMETERS.cursor.includes(fold(name));

export class Page {
  readonly place: Place;
  readonly signs: Signs;
  /** What the link to the next page changes in the call. */
  readonly linked: LinkQuery | undefined;
  readonly #parameter: string | undefined;

  constructor(
    readonly reply: Reply,
    readonly call: Call,
    readonly paging: Paging,
    readonly items: unknown[],
    readonly itemsPath?: FieldPath,
  ) {
    this.place = paging.in ?? 'query';
    this.signs = signsOf(reply, paging, items.length, itemsPath);
    this.linked = this.signs.link === undefined ? undefined : queryOf(this.signs.link, call);
    this.#parameter = 'parameter' in paging ? paging.parameter : undefined;
  }

  get isDeclared(): boolean {
    return this.paging !== UNDECLARED;
  }

  /** No parameter could page the list, so it is all there is unless the reply says otherwise. */
  get isUnpaged(): boolean {
    const names = [...declaredIn(this.call, 'query'), ...declaredIn(this.call, 'body')];
    return !this.isDeclared && !names.some((name) => MAY_PAGE.test(fold(name)));
  }

  get askedSize(): number | undefined {
    return countOf(this.#asked(this.paging.sizeParameter));
  }

  /** The call named a page, an offset or a cursor to start from. */
  get isPositioned(): boolean {
    return !isBlank(this.#asked(this.#parameter)) || this.#askedByCursor;
  }

  /** The number of the first page, or the offset of the first item. */
  get first(): number {
    const { paging } = this;
    return ('first' in paging ? paging.first : undefined) ?? (paging.style === 'page' ? 1 : 0);
  }

  /** This page's number or offset. What a first page says of itself tells whether the API counts from 0 or from 1. */
  get position(): number {
    const { position } = this.signs;
    const asked = countOf(this.#asked(this.#parameter));
    if (asked !== undefined) return asked;
    return position !== undefined && position <= 1 && this.canStartAt(position) ? position : this.first;
  }

  /** The next page differs from this one only in the declared parameter, so any other page can be asked for too. */
  get isPositional(): boolean {
    const moved = Object.keys({ ...this.linked?.changes, ...this.linked?.undeclared });
    const byCursor =
      this.#cursor || this.#askedByCursor || moved.some((name) => name !== this.#parameter && isCursorName(name));
    return this.#parameter !== undefined && this.paging.style !== 'cursor' && !byCursor;
  }

  /** Whether the reply itself says that more follows, or that nothing does. */
  get saysMore(): boolean | undefined {
    const { more, link, nextNumber, namesNext, lastPage = 0, totalPages, cursor } = this.signs;
    if (more !== undefined) return more;
    if (link !== undefined || this.#cursor || (cursor !== undefined && !this.#parameter)) {
      // A cursor may lead past a page that a filter emptied. A link that only counts on would lead on for ever.
      return this.items.length > 0 || (this.isPositional ? this.position < lastPage : this.stepAfter() !== undefined);
    }
    if (nextNumber !== undefined) return true;
    if (namesNext || this.#askedByCursor || (this.isDeclared && /cursor|link/.test(this.paging.style))) return false;
    if (totalPages !== undefined) return this.position - this.first + 1 < totalPages;
    return this.isDeclared && this.items.length === 0 ? false : undefined;
  }

  /** In doubt it says yes: one empty page costs less than items never seen. */
  get hasMore(): boolean {
    const { paging, items, saysMore } = this;
    const { total } = this.signs;
    if (saysMore !== undefined) return saysMore;
    if (total === undefined) return this.isDeclared;
    const before = this.isPositioned && paging.style !== 'last-item' ? Math.max(0, this.position - this.first) : 0;
    if (paging.style !== 'page') return before + items.length < total;
    // A short page may be the last, or the API may have capped its size.
    return (before + 1) * items.length < total && before * (this.askedSize ?? 0) + items.length !== total;
  }

  canStartAt(position: number): boolean {
    const name = this.#parameter;
    return (
      name !== undefined && [position, String(position)].some((form) => accepts(this.call, this.place, name, form))
    );
  }

  /** The step to the item after the first `count` of this page, where the API can start there. */
  stepAfter(count = this.items.length): Step | undefined {
    const { paging, items, linked } = this;
    if (count < items.length && (paging.style === 'page' || !this.isPositional)) return undefined;
    if (count === items.length && (linked || this.#cursor))
      return (linked && this.#linkStep(linked)) ?? this.#step(this.#cursor ?? {});
    if (paging.style === 'offset') return this.stepTo(this.position + count);
    if (paging.style === 'page') return this.stepTo(this.signs.nextNumber ?? this.position + 1);
    if (paging.style !== 'last-item') return undefined;
    const [firstId, id] = [items[0], items[count - 1]].map((item) => valueAt(item, paging.field));
    // In a list that has the newest first, `since_id` leads back to its start.
    const leadsBack = !paging.more && /^(after|sinceid)$/.test(fold(paging.parameter)) && Number(id) < Number(firstId);
    return isBlank(id) || isContainer(id) || leadsBack ? undefined : this.stepTo(id);
  }

  /** The step to a page or an offset. With a new size, the number alone would skip items, so it is not named. */
  stepTo(position: unknown, size?: number): Step | undefined {
    const { sizeParameter } = this.paging;
    const changes = this.#parameter ? { [this.#parameter]: position } : {};
    if (size === undefined || !sizeParameter) return this.#step(changes);
    const args = withChanges(this.call, this.place, { ...changes, [sizeParameter]: size });
    return this.call.tool.input.safeParse(args).success ? { args, named: {} } : undefined;
  }

  /**
   * For numbered pages: a smaller page size at which a page starts right after some of the first `count` items. It needs
   * to be sure where this page starts, and that the API obeys the size.
   */
  resize(count: number): { count: number; step: Step } | undefined {
    const { paging, items, askedSize } = this;
    if (paging.style !== 'page' || !paging.sizeParameter || !this.isPositional) return undefined;
    const first = this.isPositioned ? this.first : this.position;
    const before = Math.max(0, this.position - first);
    if ((askedSize ?? Infinity) < items.length || (before > 0 && askedSize !== items.length)) return undefined;
    const start = before * items.length;
    const kept = count - (start % count);
    const step = this.stepTo(first + (start + kept) / count, count);
    return step && { count: kept, step };
  }

  get #cursorParameter(): string | undefined {
    if (this.paging.style === 'cursor') return this.#parameter;
    // `after` is as often a date to filter by.
    const name = parameterNamed(this.call, this.place, PARAMETERS.cursor);
    return name === 'after' ? undefined : name;
  }

  get #askedByCursor(): boolean {
    return !isBlank(this.#asked(this.#cursorParameter)) || splitLinked(this.call)[1] !== undefined;
  }

  /** The reply's cursor, under the parameter that takes it. */
  get #cursor(): JsonObject | undefined {
    const { cursor } = this.signs;
    const name = cursor === undefined ? undefined : this.#cursorParameter;
    if (name === undefined) return undefined;
    return { [name]: (isLink(cursor) && queryOf(cursor, this.call).changes[name]) || cursor };
  }

  /** Only a link's query is followed, so it can lead to no other address. What the contract lacks is sent if needed. */
  #linkStep({ changes, undeclared, names }: LinkQuery): Step | undefined {
    const parameter = this.#parameter;
    const moves = Object.keys(changes).filter((name) => !isSizeName(name));
    const pages = moves.some((name) => name === parameter || PAGING_NAMES.includes(fold(name)));
    const needed = Object.keys(undeclared).some((name) => !pages || isCursorName(name)) ? undeclared : undefined;
    if (needed) admitLinked(this.call.tool, Object.keys(needed));
    else if (moves.length === 0) return undefined;
    const dropped = parameter && this.place === 'query' && !names.includes(parameter) && { [parameter]: undefined };
    return this.#step({ ...dropped, ...changes, ...needed }, 'query');
  }

  /** No step leads back to this same page. */
  #step(changes: JsonObject, place = this.place): Step | undefined {
    const { call, paging } = this;
    const differs = (name: string): boolean =>
      isContainer(changes[name]) || String(changes[name]) !== String(parameterOf(call, place, name));
    const [name, another] = Object.keys(changes).filter((each) => differs(each) && !isSizeName(each));
    if (name === undefined) return undefined;
    const args = withChanges(call, place, changes);
    if (another !== undefined) return { args, named: {} };
    const value = parameterOf({ tool: call.tool, args }, place, name);
    const style = name === this.#parameter ? paging.style : fold(name);
    if (style === 'page') return { args, named: { next_page: countOf(value) ?? value } };
    return { args, named: style === 'offset' ? { next_offset: countOf(value) } : { next_cursor: value } };
  }

  #asked(name: string | undefined): unknown {
    return name ? parameterOf(this.call, this.place, name) : undefined;
  }
}

/** The reply as a page, if it holds a list. A bare array is one even where no paging is declared. */
export function pageOf(reply: Reply, call: Call, paging = call.tool.reply?.paging ?? UNDECLARED): Page | undefined {
  const { data, status } = reply;
  if (Array.isArray(data)) return new Page(reply, call, paging, data);
  if (status === 204 && paging !== UNDECLARED) return new Page(reply, call, paging, []);
  if (!isObject(data)) return undefined;
  for (const path of [paging.items, itemsPathIn(data)]) {
    const items = path && valueAt(data, path);
    if (Array.isArray(items)) return new Page(reply, call, paging, items, path);
  }
  return paging.items && lacksItems(data, paging.items) ? new Page(reply, call, paging, [], paging.items) : undefined;
}

/** Whether a reply is only one page of a longer listing. */
export const hasMore = (reply: Reply, call: Call): boolean => pageOf(reply, call)?.hasMore ?? false;
