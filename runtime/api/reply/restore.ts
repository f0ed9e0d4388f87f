// A model that reads a record, edits it and saves it sends our masks back. They must never reach the API.
import type { ApiSettings } from '../../core/declaration/api.js';
import type { Call, CallArguments } from '../../core/declaration/tool.js';
import { MASK } from '../../core/field-path.js';
import {
  canonicalJson,
  isContainer,
  isObject,
  type JsonObject,
  nestsDeeperThan,
  stringifyJson,
  tryParseJson,
} from '../../core/json.js';
import { Refusal } from '../../core/result.js';
import { MESSAGES } from '../../i18n/index.js';
import { holdsMask, Masker } from '../../masking/mask.js';
import { MAX_ARGUMENT_DEPTH } from '../limits.js';
import type { Reply } from './reply.js';

/** What each reply with a masked body really held. Nothing outside api/ can reach it. */
export const unmasked = new WeakMap<Reply, unknown>();

const IDENTIFIERS = ['id', 'uuid', 'name', 'key', 'Name', 'Key'];
const ENVELOPES = ['data', 'result', 'item', 'record', 'attributes'];
const BETWEEN_WORDS = /(?<=^|\s)\*{8}(?=[.,!?]?(\s|$))/g;

/** One value of the record: as it was shown, and as it is. */
interface Stored {
  shown: unknown;
  real: unknown;
}

const childOf = ({ shown, real }: Stored, key: string | number): Stored => ({
  shown: isContainer(shown) ? (shown as JsonObject)[key] : undefined,
  real: isContainer(real) ? (real as JsonObject)[key] : undefined,
});

const NOTHING: Stored = { shown: undefined, real: undefined };

/** Where all the candidates agree, the one that they are. */
const only = (candidates: Stored[]): Stored =>
  new Set(candidates.map(({ real }) => canonicalJson(real))).size === 1 ? (candidates[0] as Stored) : NOTHING;

/** An item is known by its name or by all its other values, and never by its place, which an edit may change. */
function storedItem(item: unknown, list: Stored): Stored {
  const items = Array.isArray(list.shown) ? list.shown.map((_, index) => childOf(list, index)) : [];
  const key = isObject(item)
    ? IDENTIFIERS.find((name) => item[name] !== undefined && !holdsMask(item[name]))
    : undefined;
  const identity = (value: unknown): string => canonicalJson(key && isObject(value) ? value[key] : value);
  const wanted = identity(item);
  return only(items.filter(({ shown }) => identity(shown) === wanted));
}

/** The record may come in an envelope that the body does not have. */
function storedField(record: Stored, key: string): Stored {
  if (!isObject(record.shown) || Object.hasOwn(record.shown, key)) return childOf(record, key);
  const keys = Object.keys(record.shown);
  const envelope = keys.length === 1 ? keys[0] : ENVELOPES.find((name) => keys.includes(name));
  return envelope === undefined ? NOTHING : storedField(childOf(record, envelope), key);
}

/** In a sentence, eight asterisks between words are the writer's own, unless they follow the name of a secret. */
function isProse(text: string): boolean {
  const filled = text.replace(BETWEEN_WORDS, 'a-probe-0123456789');
  return text.trim() !== MASK && !holdsMask(filled) && new Masker({}).mask('body', filled) === filled;
}

class Restorer {
  readonly secrets: string[] = [];
  readonly lost: string[] = [];

  restore(given: unknown, stored: Stored, path: string): unknown {
    if (!holdsMask(given)) return given;
    if (given === stored.shown ? stored.real !== MASK : isContainer(given) && this.#isUntouched(given, stored))
      return this.#put(stored);
    if (Array.isArray(given))
      return given.map((item, index) => this.restore(item, storedItem(item, stored), `${path}[${index}]`));
    if (!isObject(given)) return this.#restoreText(String(given), stored, path);
    const entries = Object.entries(given).map(([key, value], _, all) => {
      const field = storedField(stored, key);
      // The body may come in an envelope that the record does not have.
      const isEnvelope = field.shown === undefined && path === 'body' && all.length === 1 && isObject(value);
      return [key, this.restore(value, isEnvelope ? stored : field, `${path}.${key}`)];
    });
    return Object.fromEntries(entries);
  }

  #isUntouched(given: unknown, { shown, real }: Stored): boolean {
    return shown !== undefined && !holdsMask(real) && canonicalJson(given) === canonicalJson(shown);
  }

  /** JSON that is kept as text is edited field by field, like any other. */
  #restoreText(text: string, stored: Stored, path: string): string {
    const [given, shown, real] = [text, stored.shown, stored.real].map((each) =>
      typeof each === 'string' ? tryParseJson(each) : undefined,
    );
    const isJson = [given, shown, real].every(
      (each) => isContainer(each) && !nestsDeeperThan(each, MAX_ARGUMENT_DEPTH),
    );
    return isJson ? stringifyJson(this.restore(given, { shown, real }, path)) : this.#restoreLines(text, stored, path);
  }

  /** A line gets its secret back only if it is unchanged, so that an edit cannot move a password to another host. */
  #restoreLines(text: string, stored: Stored, path: string): string {
    const [shown = [], real = []] = [stored.shown, stored.real].map((each) =>
      typeof each === 'string' ? each.split('\n') : [],
    );
    const lines = shown.length === real.length ? shown.map((line, index) => ({ shown: line, real: real[index] })) : [];
    const hadSecrets = stored.shown !== stored.real;
    return text
      .split('\n')
      .map((line) => {
        if (!holdsMask(line)) return line;
        const known = only(lines.filter((each) => each.shown === line));
        if (known.real !== undefined && known.real !== MASK) return this.#put(known);
        const isRule = line.trim() === MASK && text.trim() !== MASK;
        if (hadSecrets || !(isRule || isProse(line))) this.lost.push(path);
        return line;
      })
      .join('\n');
  }

  #put({ shown, real }: Stored): unknown {
    if (isContainer(shown)) for (const key of Object.keys(shown)) this.#put(childOf({ shown, real }, key));
    else if (isContainer(real)) for (const inner of Object.values(real)) this.#put({ shown, real: inner });
    else if (shown !== real) this.secrets.push(String(real));
    return real;
  }
}

/**
 * The call's values with each mask replaced by the record's present value, and those values. It gives `undefined` for a
 * call with no mask, and throws a `Refusal` where one cannot be replaced.
 */
export async function withoutMasks(
  { args }: Call,
  readRecord: (() => Promise<Reply | undefined>) | undefined,
  api: ApiSettings,
): Promise<{ args: CallArguments; secrets: string[] } | undefined> {
  if (!holdsMask(args)) return undefined;
  const reply = holdsMask(args.body) ? await readRecord?.() : undefined;
  const record = reply && !reply.failure ? { shown: reply.data, real: unmasked.get(reply) ?? reply.data } : NOTHING;
  const restorer = new Restorer();
  const parts = Object.entries(args).map(([part, value]) => [
    part,
    restorer.restore(value, part === 'body' ? record : NOTHING, part),
  ]);
  if (restorer.lost.length === 0) return { args: Object.fromEntries(parts), secrets: restorer.secrets };
  const say = MESSAGES[api.language].api;
  const fields = [...new Set(restorer.lost)].slice(0, 10);
  throw new Refusal('validation', say.maskSent(fields), `${say.nothingSent} ${say.replaceMask}`, {
    code: 'masked_value',
  });
}
