import type { PreparedCall, Sent } from '../api/port.js';
import type { Caller } from '../core/caller.js';
import type { Lookup } from '../core/declaration/safety.js';
import type { CallArguments, ToolDeclaration } from '../core/declaration/tool.js';
import { valueAt } from '../core/field-path.js';
import { Refusal } from '../core/result.js';
import { requireScopes } from '../hosting/callers/scopes.js';
import type { Setting } from './setting.js';

type Values = CallArguments & { reply?: unknown };

/** A look-up with its arguments filled in. */
export interface Read {
  tool: string;
  path?: Record<string, unknown>;
  query?: Record<string, unknown>;
}

const mapValues = <T>(from: Record<string, T>, map: (value: T) => unknown): Record<string, unknown> =>
  Object.fromEntries(Object.entries(from).map(([name, value]) => [name, map(value)]));

function mapArguments<T>(
  { path, query }: { path?: Record<string, T>; query?: Record<string, T> },
  map: (value: T) => unknown,
): CallArguments {
  return { ...(path && { path: mapValues(path, map) }), ...(query && { query: mapValues(query, map) }) };
}

/** Gives `undefined` when the write lacks a value that the look-up needs. */
export function fillLookup(lookup: Lookup | undefined, values: Values): Read | undefined {
  if (!lookup) return undefined;
  const { path, query } = mapArguments(lookup, (ref) => valueAt(values, ref));
  const complete = [path, query].flatMap((part) => Object.values(part ?? {})).every((value) => value != null);
  return complete ? { tool: lookup.tool, path, query } : undefined;
}

function prepareRead({ upstream }: Setting, tool: ToolDeclaration, read: Read): PreparedCall {
  try {
    return upstream.prepare(
      tool,
      mapArguments(read, (value) => value),
    );
  } catch {
    // Contracts often type one id as a number in a reply and as a string in a path.
    return upstream.prepare(tool, mapArguments(read, String));
  }
}

/** Makes a read on the caller's behalf, and within its scopes. It never throws a `Refusal`. */
export async function lookUp(setting: Setting, read: Read, caller: Caller, signal?: AbortSignal): Promise<Sent> {
  try {
    const tool = await setting.toolNamed(read.tool);
    if (tool?.safety.risk !== 'read') throw new Refusal('validation', setting.say.toolChanged, setting.say.nothingSent);
    requireScopes(setting.api, caller, tool.safety);
    return await setting.upstream.send(prepareRead(setting, tool, read), { credential: caller.credential, signal });
  } catch (error) {
    if (error instanceof Refusal) return { result: error.result, effect: 'none' };
    throw error;
  }
}
