// Keeps count of a listing as it is read, and notices when its pages do not add up.
import { hash } from 'node:crypto';
import type { CallArguments } from '../core/declaration/tool.js';
import { isContainer, isObject, stringifyJson } from '../core/json.js';
import { Refusal } from '../core/result.js';
import type { Messages } from '../i18n/index.js';
import type { Page } from './page.js';

const ID_KEYS = ['id', 'uuid', 'uid', '_id', 'Id', 'ID', 'sid', 'gid', 'pk'];
/** Past this many, the oldest ids are forgotten. A listing that shifts repeats an item from close by. */
const MAX_IDS = 250_000;
const MAX_EMPTY_PAGES = 100;

/** A page that was read, to be compared with itself at the end. */
interface Sample {
  args: CallArguments;
  fingerprint: string;
}

/** The items' ids, where each has one of its own. */
function idsOf(items: unknown[]): string[] | undefined {
  const key = ID_KEYS.find((name) => isObject(items[0]) && name in items[0]);
  if (key === undefined) return undefined;
  const ids = items.map((item) => (isObject(item) ? item[key] : undefined));
  if (ids.some((id) => id === undefined || id === null || isContainer(id))) return undefined;
  const texts = ids.map(String);
  return new Set(texts).size === texts.length ? texts : undefined;
}

const identities = new WeakMap<unknown[], { ids?: string[]; fingerprint: string }>();

/** What tells a page's items from another's. */
export function identityOf(items: unknown[]): { ids?: string[]; fingerprint: string } {
  const known = identities.get(items);
  if (known) return known;
  const ids = idsOf(items);
  const identity = { ids, fingerprint: hash('sha1', ids?.join('\n') ?? stringifyJson(items), 'base64') };
  identities.set(items, identity);
  return identity;
}

export const changed = (message: string, say: Messages['api']): Refusal =>
  new Refusal('conflict', message, say.readListingAgain, { code: 'listing_changed' });

export class Tally {
  count = 0;
  pages = 0;
  /** The last page had fewer items than one before it. */
  endedShort = false;
  #largest = 0;
  #emptyInARow = 0;
  #ids = new Set<string>();
  #olderIds = new Set<string>();
  #hasIds = true;
  readonly #fingerprints = new Set<string>();
  readonly #samples: Sample[] = [];
  /** Pages are found by counting items, so a record that comes or goes moves all that follow it. */
  #countsItems = false;
  #total: number | undefined;
  readonly #firstTotal: number | undefined;
  readonly #isFromStart: boolean;

  constructor(
    first: Page,
    private readonly say: Messages['api'],
  ) {
    this.#firstTotal = first.signs.total;
    this.#isFromStart =
      !first.isPositioned ||
      (/page|offset/.test(first.paging.style) && first.isPositional && first.position === first.first);
  }

  /** As many items have come as the API said there are. */
  get isComplete(): boolean {
    return this.#isFromStart && this.#total !== undefined && this.count >= this.#total;
  }

  repeats({ items }: Page): boolean {
    return items.length > 0 && this.#fingerprints.has(identityOf(items).fingerprint);
  }

  add(page: Page): void {
    const { items, signs } = page;
    if (this.pages === 1) this.#countsItems = page.isPositional && page.paging.style !== 'last-item';
    // An empty page past the end often gives a total of 0.
    if (signs.total !== undefined && (items.length > 0 || signs.total > 0 || this.pages === 0)) {
      if (this.#countsItems && signs.total !== (this.#total ?? signs.total))
        throw changed(this.say.totalChanged(this.#total as number, signs.total), this.say);
      this.#total = signs.total;
    }
    this.#emptyInARow = items.length === 0 ? this.#emptyInARow + 1 : 0;
    if (this.#emptyInARow > MAX_EMPTY_PAGES) throw changed(this.say.listingRepeats, this.say);
    if (items.length > 0) this.#remember(page);
    this.endedShort = items.length < this.#largest;
    this.#largest = Math.max(this.#largest, items.length);
    this.count += items.length;
    this.pages++;
  }

  /** Under a cursor, records may come and go without moving the others, so the total may be the first or the last. */
  close(): void {
    const totals = [this.#firstTotal, this.#total].filter((total) => total !== undefined);
    if (totals.length === 0 || !this.#isFromStart) return;
    if (this.count < Math.min(...totals) || this.count > Math.max(...totals))
      throw changed(this.say.totalDiffers(this.count, Math.max(...totals)), this.say);
  }

  /** The pages to read once more: the first, and where no total would show a change, the 2nd, 4th, 8th and so on. */
  samples(): Sample[] {
    const earlier = this.#samples.filter((_, index) => 2 ** index < this.#fingerprints.size);
    if (!this.#countsItems || !this.#hasIds) return [];
    return this.#total === undefined ? earlier : earlier.slice(0, 1);
  }

  #remember({ items, call }: Page): void {
    const { ids, fingerprint } = identityOf(items);
    // Ids that repeat within the first page name no record.
    if (this.count === 0) this.#hasIds = ids !== undefined;
    const seen = (id: string): boolean => this.#ids.has(id) || this.#olderIds.has(id);
    if (this.#fingerprints.has(fingerprint) || (this.#hasIds && ids?.some(seen)))
      throw changed(this.say.listingRepeats, this.say);
    this.#fingerprints.add(fingerprint);
    if (this.#fingerprints.size === 2 ** this.#samples.length) this.#samples.push({ args: call.args, fingerprint });
    if (this.#ids.size > MAX_IDS / 2) [this.#olderIds, this.#ids] = [this.#ids, new Set()];
    for (const id of ids ?? []) this.#ids.add(id);
  }
}
