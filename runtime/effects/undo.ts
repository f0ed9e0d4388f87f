// The call that would put back what an update replaces.
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import { MASK } from '../core/field-path.js';
import { isContainer, isObject, type JsonObject, stringifyJson, tryParseJson } from '../core/json.js';
import { changesOf, unwrapped } from './record.js';

export interface Undo {
  /** The record's earlier value of each field that the update changes. */
  before: JsonObject;
  /** Absent where nothing can be put back. */
  args?: CallArguments;
  /** Fields that the update set and `args` leaves alone, since their earlier values are hidden or not in the record. */
  notUndone: string[];
}

/** An undo is kept for as long as its write, so a whole document is not. */
const MAX_LENGTH = 64_000;

/** Whether the record must be read before this write is sent, so that the write can be undone. */
const isUndoable = ({ followUp, request, safety }: ToolDeclaration, { body }: CallArguments): boolean =>
  followUp?.readBack !== undefined &&
  isObject(body) &&
  (/^(PUT|PATCH)$/.test(request.method) || safety.effect?.includes('{changes}') === true);

const hasMask = (value: unknown): boolean => stringifyJson(value).includes(MASK);

/** An API may give as `"197.00"` what it takes as a number, and as `{ id }` what it takes as an id. */
function spelledLike(sent: unknown, earlier: unknown): unknown {
  if (sent === null || sent === undefined || earlier === null) return earlier;
  if (Array.isArray(sent) && Array.isArray(earlier)) return earlier.map((item) => spelledLike(sent[0], item));
  if (isContainer(sent)) return earlier;
  if (isObject(earlier)) return 'id' in earlier ? spelledLike(sent, earlier.id) : earlier;
  if (typeof sent === 'string') return Array.isArray(earlier) ? earlier : String(earlier);
  return typeof earlier === 'string' ? (tryParseJson(earlier) ?? earlier) : earlier;
}

/** The arguments and the record must have been masked. Gives `undefined` for a write that replaces nothing. */
export function undoOf(tool: ToolDeclaration, args: CallArguments, record: unknown): Undo | undefined {
  if (!isUndoable(tool, args) || !isObject(record)) return undefined;
  const changes = new Map(changesOf(args.body, unwrapped(record)).map((change) => [change.field, change]));
  const before: [string, unknown][] = [];
  const notUndone: string[] = [];

  // Fields that do not change stay, since the API may require them.
  function restore(sent: JsonObject, prefix: string): JsonObject {
    const entries = Object.entries(sent).flatMap(([key, value]): [string, unknown][] => {
      const field = prefix + key;
      const change = changes.get(field);
      if (!change && isObject(value)) return [[key, restore(value, `${field}.`)]];
      if (!change && !hasMask(value)) return [[key, value]];
      if (change?.from === undefined || hasMask(change.from)) {
        notUndone.push(field);
        return [];
      }
      before.push([field, change.from]);
      return [[key, spelledLike(value, change.from)]];
    });
    return Object.fromEntries(entries);
  }

  // The changes of a body such as `{ offer: { ... } }` are named from inside its wrapper.
  const sent = args.body as JsonObject;
  const [wrapper = '', ...others] = Object.keys(sent);
  const inner = sent[wrapper];
  const isOwn = (field: string): boolean => field === wrapper || field.startsWith(`${wrapper}.`);
  const isWrapped = others.length === 0 && isObject(inner) && ![...changes.keys()].some(isOwn);
  const body = isWrapped ? { [wrapper]: restore(inner, '') } : restore(sent, '');
  if (before.length + notUndone.length === 0) return undefined;

  // A condition on the record's old version, or the first call's key, would make the API refuse or replay the undo.
  const keyHeader = tool.safety.idempotency?.header.toLowerCase();
  const headers = Object.entries(args.headers ?? {}).filter(
    ([name]) => !/^if-/i.test(name) && name.toLowerCase() !== keyHeader,
  );
  const call = { ...args, headers: headers.length > 0 ? Object.fromEntries(headers) : undefined, body };
  const undo = {
    before: Object.fromEntries(before),
    notUndone,
    ...(before.length > 0 && !hasMask(call) && { args: call }),
  };
  return stringifyJson(undo).length <= MAX_LENGTH ? undo : { before: {}, notUndone: [...changes.keys()].slice(0, 50) };
}
