// Other tools have an `x-mcp` of their own. A contract that was written for one of them must still compile.
import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { METHODS } from '../contract/operations.js';
import { type Node, Reader } from '../contract/reader.js';
import type { Report } from '../diagnostics.js';

/** Keys that any tool's extension may have, so that they do not show whose it is. */
const COMMON_KEYS = /^(name|group|disabled|keywords|instructions|language|scopes|auth|headers|query)$/;

/** What another tool was told to leave out is left out here too. */
const hides = (mark: unknown): boolean =>
  mark === false ||
  (isObject(mark) &&
    (['enabled', 'expose', 'exposed', 'include'].some((key) => mark[key] === false) ||
      ['disabled', 'exclude', 'excluded', 'hidden', 'ignore'].some((key) => mark[key] === true)));

/**
 * Takes each `x-mcp` that is another tool's out of a contract. It runs before the overlay, which is always ours, and
 * which could not be merged into another shape.
 */
export async function dropForeignExtensions(document: JsonObject, report: Report): Promise<void> {
  const reader = new Reader(document, () => {});
  const items = ['paths', 'x-ms-paths'].flatMap((key) => reader.entries(reader.child(reader.root, key)));
  const operationsOf = (item: Node): Node[] =>
    Object.keys(item.value).flatMap((key) => (METHODS.has(key.toLowerCase()) && reader.child(item, key)) || []);
  const isMarked = ({ value }: Node): boolean => 'x-mcp' in value;
  const operations = items.flatMap(([, item]) => operationsOf(item)).filter(isMarked);
  const markedItems = items.map(([, item]) => item).filter(isMarked);
  if (!isMarked(reader.root) && operations.length + markedItems.length === 0) return;

  const { rootExtension, operationExtension } = await import('./schema.js');
  const ownKeys = Object.keys({ ...rootExtension.shape, ...operationExtension.shape });
  // A slip in one of our own keys is an error later on. Ignoring it would lose a safety rule.
  const isOurs = (key: string): boolean =>
    !COMMON_KEYS.test(key) &&
    ownKeys.some(
      (own) => distance(own.toLowerCase(), key.toLowerCase()) <= (COMMON_KEYS.test(own) ? 1 : 2) && key[0] === own[0],
    );

  /** Gives whether it hid what it stood on. */
  function drop({ value, pointer }: Node, schema?: z.ZodType): boolean {
    const mark = value['x-mcp'] ?? {};
    if (schema?.safeParse(mark).success || (isObject(mark) && Object.keys(mark).some(isOurs))) return false;
    // An overlay that removes it must still find something to remove.
    if (schema) value['x-mcp'] = {};
    else delete value['x-mcp'];
    if (mark !== false || pointer === '') {
      const message = `This x-mcp has another tool's shape, and is ignored${hides(mark) && pointer ? ' but for hiding the operation' : ''}.`;
      const advice = 'State what you need in the overlay. docs/overlay.md has the keys.';
      report({ severity: 'warning', code: 'foreign-extension', pointer: `${pointer}/x-mcp`, message, advice });
    }
    return hides(mark);
  }

  drop(reader.root, rootExtension);
  const hidden = [
    ...operations.filter((node) => drop(node, operationExtension)),
    ...markedItems.filter((item) => drop(item)).flatMap(operationsOf),
  ];
  for (const { value } of hidden) value['x-mcp'] = { disabled: true, ...(value['x-mcp'] as JsonObject | undefined) };
}
