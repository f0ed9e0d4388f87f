import type { ApiModel, ToolModel } from '../model.js';

export interface Pairing<T> {
  pairs: [before: T, after: T][];
  removed: T[];
  added: T[];
}

/** An operation's address, whatever its path parameters are called. */
export const routeOf = ({ method, path }: { method: string; path: string }): string =>
  `${method} ${path.replace(/\{[^}]*\}/g, '{}')}`;

/** Matches two lists by each key in turn, the surest first. */
export function pairUp<T>(before: T[], after: T[], keys: ((item: T, isNew: boolean) => unknown)[]): Pairing<T> {
  const pairs: [T, T][] = [];
  let [removed, added] = [before, after];
  for (const keyOf of keys) {
    const waiting = new Map<unknown, T[]>();
    for (const item of added) {
      const key = keyOf(item, true);
      if (key !== undefined) waiting.set(key, [...(waiting.get(key) ?? []), item]);
    }
    const taken = new Set<T>();
    removed = removed.filter((item) => {
      const match = waiting.get(keyOf(item, false))?.shift();
      if (match === undefined) return true;
      pairs.push([item, match]);
      taken.add(match);
      return false;
    });
    added = added.filter((item) => !taken.has(item));
  }
  return { pairs, removed, added };
}

export const pairTools = (before: ApiModel, after: ApiModel): Pairing<ToolModel> =>
  pairUp(before.tools, after.tools, [
    ({ request }) => `${request.method} ${request.path}`,
    ({ request }) => routeOf(request),
    ({ name }) => name,
  ]);
