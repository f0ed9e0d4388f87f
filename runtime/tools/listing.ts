import type { Caller } from '../core/caller.js';
import type { CatalogTool, ListedTool } from '../core/declaration/catalog.js';
import { UsageError } from '../core/errors.js';
import { nearest } from '../core/nearest.js';
import type { GenericTool } from './generic-tools.js';
import type { Operations } from './operations.js';

const MAX_DEFAULT_TOOLS = 100;
const MAX_DEFAULT_BYTES = 100_000;

const listed = ({ name, description, inputSchema, annotations }: ListedTool): ListedTool => ({
  name,
  description,
  inputSchema,
  annotations,
});

/** Lets a group be written as its tag is: `Order Bumps` finds `order_bumps`. */
export const looseName = (name: string): string =>
  name
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

function pickedBy(word: string, tools: CatalogTool[]): CatalogTool[] {
  if (word === 'all') return tools;
  const picked = tools.filter(
    ({ group, name, operationId }) => name === word || operationId === word || looseName(group) === looseName(word),
  );
  if (picked.length > 0 || word === 'none') return picked;
  const groups = [...new Set(tools.map(({ group }) => group))];
  const near = nearest(word, new Set([...groups, ...tools.map(({ name }) => name)]));
  const advice = near.length > 0 ? `Did you mean ${near.join(', ')}?` : `The groups are: ${groups.join(', ')}.`;
  throw new UsageError(`--tools: there is no group or tool named "${word}". ${advice}`);
}

const fitsDefaultList = (generic: ListedTool[], typed: CatalogTool[]): boolean =>
  typed.length <= MAX_DEFAULT_TOOLS &&
  Buffer.byteLength(JSON.stringify([...generic, ...typed.map(listed)])) < MAX_DEFAULT_BYTES;

/** Gives what `tools/list` answers each caller. `selection` holds `all`, `none`, or names of groups and tools. */
export function createListing(
  operations: Operations,
  genericTools: GenericTool[],
  selection?: string[],
): (caller: Caller) => ListedTool[] {
  const { catalog, readOnly } = operations;
  const generic = genericTools.filter(({ forWrites }) => !(readOnly && forWrites)).map((tool) => tool.listed);
  const available = catalog.tools.filter(({ risk }) => !readOnly || risk === 'read');
  const picked = new Set(
    selection?.flatMap((word) => pickedBy(word, catalog.tools)) ??
      (fitsDefaultList(generic, available) ? available : []),
  );
  const typed = available.filter((tool) => picked.has(tool));
  return (caller) => [...generic, ...typed.filter((tool) => operations.allows(caller, tool)).map(listed)];
}
