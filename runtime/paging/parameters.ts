// Reads and changes the parameters by which a call asks for a page.
import { isLinked, splitLinked } from '../api/arguments/linked.js';
import { declaredKeys } from '../api/arguments/problems.js';
import type { Call, CallArguments, Paging } from '../core/declaration/tool.js';
import { MASK } from '../core/field-path.js';
import { isObject, type JsonObject } from '../core/json.js';
import { fold } from './names.js';

export type Place = NonNullable<Paging['in']> | 'query';

export const declaredIn = ({ tool }: Call, place: Place): string[] => declaredKeys(tool.input, [place]);

/** The declared parameter that has one of these usual names. */
export function parameterNamed(call: Call, place: Place, wanted: string[]): string | undefined {
  const declared = declaredIn(call, place);
  return wanted.map((name) => declared.find((key) => fold(key) === name)).find(Boolean);
}

/** `page[size]` and `paging.size` name a field of an object, unless a parameter has that very name. */
const keysOf = (call: Call, place: Place, name: string): string[] =>
  isLinked(call.tool, name) || declaredIn(call, place).includes(name) ? [name] : name.split(/[.[\]]+/).filter(Boolean);

export const parameterOf = (call: Call, place: Place, name: string): unknown =>
  keysOf(call, place, name).reduce<unknown>(
    (value, key) => (isObject(value) ? value[key] : undefined),
    call.args[place],
  );

function withValue(holder: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const copy: JsonObject = { ...(isObject(holder) && holder), [key]: undefined };
  copy[key] = withValue(isObject(holder) ? holder[key] : undefined, rest, value);
  if (copy[key] === undefined) delete copy[key];
  return copy;
}

function withParameter(call: Call, place: Place, name: string, value: unknown): CallArguments {
  return { ...call.args, [place]: withValue(call.args[place], keysOf(call, place, name), value) };
}

export function accepts(call: Call, place: Place, name: string, value: unknown): boolean {
  const [args] = splitLinked({ tool: call.tool, args: withParameter(call, place, name, value) });
  const issues = call.tool.input.safeParse(args).error?.issues ?? [];
  const [key] = keysOf(call, place, name);
  return !issues.some(({ path }) => path[0] === place && (path.length === 1 || path[1] === key));
}

/** A value from a reply, in the JSON type that the parameter takes. A large integer stays as its digits. */
export function asParameter(call: Call, place: Place, name: string, value: unknown): unknown {
  if (typeof value === 'object' && accepts(call, place, name, value) && place === 'body') return value;
  const text = String(value);
  const number = Number(text);
  const numbers = String(number) === text && Math.abs(number) <= Number.MAX_SAFE_INTEGER ? [number] : [];
  const flags = text === 'true' || text === 'false' ? [text === 'true'] : [];
  const forms = [...(typeof value === 'number' ? numbers : []), text, ...numbers, ...flags, text.split(',')];
  return forms.find((form) => accepts(call, place, name, form)) ?? text;
}

/** The call's arguments with these parameters changed. `undefined` leaves one out. */
export function withChanges(call: Call, place: Place, changes: JsonObject): CallArguments {
  return Object.entries(changes).reduce((args, [name, value]) => {
    const changed = { tool: call.tool, args };
    return withParameter(changed, place, name, value === undefined ? value : asParameter(changed, place, name, value));
  }, call.args);
}

export interface LinkQuery {
  /** What differs from the call's query. */
  changes: JsonObject;
  /** The same, for names that the contract does not declare. */
  undeclared: JsonObject;
  names: string[];
}

export function queryOf(link: string, call: Call): LinkQuery {
  const query = new URLSearchParams(/\?([^#]*)/s.exec(link)?.[1]);
  const declared = declaredIn(call, 'query');
  const names = [...new Set(query.keys())];
  const found: LinkQuery = { changes: {}, undeclared: {}, names };
  for (const name of names) {
    const value = query.getAll(name).join();
    // A mask stands where the link repeats a secret of the call, or its credential.
    if (value.includes(MASK) || value === String(parameterOf(call, 'query', name) ?? '')) continue;
    const isDeclared = declared.includes(keysOf(call, 'query', name)[0] ?? '');
    if (!isDeclared) found.undeclared[name] = value;
    // A list or an object of the call may be spelled another way in the link, and is the same filter.
    else if (typeof parameterOf(call, 'query', name.replace(/\[\d*\].*/, '')) !== 'object') found.changes[name] = value;
  }
  return found;
}
