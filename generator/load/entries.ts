// Walks the text of a document, for what its parsed value cannot tell: lines and repeated keys.

/** Called for each member and array item, in the order written. `path` is reused between calls. */
export type EntryVisitor = (path: readonly string[], offset: number) => void;
/** A walk may end as soon as `isDone` says so. */
export type EntryWalk = (visit: EntryVisitor, isDone?: () => boolean) => void;

export interface Entry {
  path: string[];
  line: number;
}

/** Gives the line of each offset. Offsets must not decrease. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    return line;
  };
}

export function repeatedKeys(text: string, walk: EntryWalk): Entry[] {
  const lineAt = lineCounter(text);
  const repeated: Entry[] = [];
  const seenAtDepth: Set<string>[] = [];
  walk((path, offset) => {
    const key = path.at(-1) ?? '';
    const seen = seenAtDepth[path.length - 1] ?? new Set();
    seenAtDepth.length = path.length;
    seenAtDepth[path.length - 1] = seen;
    if (seen.has(key) && key !== '<<') repeated.push({ path: [...path], line: lineAt(offset) });
    seen.add(key);
  });
  return repeated;
}

interface Wanted {
  line?: number;
  children: Map<string, Wanted>;
}

/** The line of each path or, where the text lacks it, of its nearest ancestor. One walk serves them all. */
export function linesOf(text: string, walk: EntryWalk, paths: string[][]): number[] {
  const root: Wanted = { line: 1, children: new Map() };
  const trails = paths.map((path) => {
    let node = root;
    return path.map((key) => {
      const child: Wanted = node.children.get(key) ?? { children: new Map() };
      node.children.set(key, child);
      node = child;
      return child;
    });
  });
  const lineAt = lineCounter(text);
  const wantedAtDepth: (Wanted | undefined)[] = [root];
  const unseen = new Set(trails.flat());
  const visit: EntryVisitor = (path, offset) => {
    const node = wantedAtDepth[path.length - 1]?.children.get(path.at(-1) ?? '');
    wantedAtDepth[path.length] = node;
    if (!node) return;
    node.line = lineAt(offset);
    unseen.delete(node);
  };
  walk(visit, () => unseen.size === 0);
  return trails.map((trail) => trail.findLast(({ line }) => line)?.line ?? 1);
}
