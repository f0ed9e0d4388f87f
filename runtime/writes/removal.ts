// Which later write takes away what an earlier one made, so that to make it again is no repeat.
import { unescape as unescapeUri } from 'node:querystring';
import type { PreparedCall, ShownRequest } from '../api/client.js';
import { isContainer } from '../core/json.js';
import { unwrapped } from '../effects/record.js';

type Request = Pick<ShownRequest, 'method' | 'url'>;

const segmentsOf = ({ url }: Request): string[] =>
  new URL(url).pathname.split('/').flatMap((segment) => (segment ? unescapeUri(segment) : []));

const SWITCHES = [
  ...'pin lock publish archive block follow star subscribe mute assign suspend hide ban watch link freeze'
    .split(' ')
    .map((verb) => [verb, `un${verb}`]),
  ...'enable/disable activate/deactivate pause/resume close/reopen start/stop attach/detach'
    .split(' ')
    .map((pair) => pair.split('/')),
];
/** Actions on one record, each of which takes back the other. */
const OPPOSITES = new Map(SWITCHES.flatMap((pair) => [pair, pair.toReversed()] as [string, string][]));

export const isDelete = ({ method, url }: Request): boolean =>
  method === 'DELETE' || /\/(delete|remove|destroy)\/?(\?|$)/i.test(url);

/** The path of what a request deletes or takes back, if it does. */
export function removedBy(request: Request): string[] | undefined {
  if (request.method === 'DELETE') return segmentsOf(request);
  if (isDelete(request)) return segmentsOf(request).slice(0, -1);
  const opposite = OPPOSITES.get(/^[^?]*\/(\w+)\/?(\?|$)/.exec(request.url)?.[1] ?? '');
  return opposite ? segmentsOf(request).with(-1, opposite) : undefined;
}

const MAX_NAMES = 24;
const ID_FIELDS = ['id', 'uuid', 'uid', 'sid'];
const NAME_FIELDS = ['number', 'iid', 'key', 'slug', 'name'];

const scalarsOf = (value: unknown): string[] =>
  isContainer(value) ? Object.values(value).flatMap(scalarsOf) : value == null ? [] : [String(value)];

/** What a successful write made, by the names that a later delete could give it. */
export class Made {
  /** The last segment of any path that deletes it. */
  readonly names: string[];
  readonly #path: string[];
  readonly #ids: string[];
  readonly #sent: string[];

  constructor({ request, args }: PreparedCall, reply: unknown, location: unknown) {
    const record = unwrapped(reply);
    const given = (fields: string[]): string[] =>
      scalarsOf(fields.map((field) => record[field]).filter((value) => !isContainer(value)));
    this.#path = segmentsOf(request);
    this.#ids = [...given(ID_FIELDS), ...(typeof location === 'string' ? location.split('/').slice(-1) : [])];
    this.#sent = scalarsOf([args.body, [...new URL(request.url).searchParams.values()]]);
    // A number in the body, such as a quantity, may equal the id of any other record.
    const isOnlyValue = this.#ids.length === 0 && isContainer(args.body) && Object.keys(args.body).length === 1;
    const sent = scalarsOf(args.body).filter((value) => isOnlyValue || Number.isNaN(Number(value)));
    const names = [...this.#path.slice(-1), ...this.#ids, ...given(NAME_FIELDS), ...sent];
    this.names = [...new Set(names)].slice(0, MAX_NAMES);
  }

  isDeletedBy(request: ShownRequest): boolean {
    const path = removedBy(request) ?? [];
    const isOurs = (segments: string[]): boolean => segments.join('/') === this.#path.join('/');
    if (isOurs(path)) {
      const picked = scalarsOf([request.body, [...new URL(request.url).searchParams.values()]]);
      // One shared value is not enough: two members of one list share the list.
      return picked.every((value) => /^(true|false)$/.test(value) || [...this.names, ...this.#sent].includes(value));
    }
    const [name = '', collection, ...parents] = path.toReversed();
    if (isOurs(path.slice(0, -1))) return this.names.includes(name);
    // `POST /issues/1/comments` makes what `DELETE /issues/comments/55` deletes.
    const isAbove = parents.every((segment) => this.#path.includes(segment));
    return isAbove && collection === this.#path.at(-1) && this.#ids.includes(name);
  }
}
