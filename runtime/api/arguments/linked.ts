// A contract often leaves out the parameter that its next links carry, such as `$skiptoken`. Once the API has named
// one in a link, the operation takes it. A name that a caller makes up is still refused.
import type { Call, CallArguments, ToolDeclaration } from '../../core/declaration/tool.js';
import { isContainer, isObject, type JsonObject } from '../../core/json.js';
import { pick } from '../../schema/keywords.js';

const MAX_NAMES = 50;
const linkedNames = new WeakMap<ToolDeclaration, string[]>();

export function admitLinked(tool: ToolDeclaration, names: string[]): void {
  linkedNames.set(tool, [...new Set([...names, ...(linkedNames.get(tool) ?? [])])].slice(0, MAX_NAMES));
}

export const isLinked = (tool: ToolDeclaration, name: string): boolean =>
  linkedNames.get(tool)?.includes(name) === true;

/** The values that the tool's schema can judge, and the query values that only a link has named. */
export function splitLinked({ tool, args }: Call): [own: CallArguments, linked?: JsonObject] {
  const { query, ...rest } = args;
  if (!linkedNames.has(tool) || !isObject(query)) return [args];
  const linked = pick(query, (name) => isLinked(tool, name) && !isContainer(query[name]));
  if (Object.keys(linked).length === 0) return [args];
  const own = pick(query, (name) => !Object.hasOwn(linked, name));
  return ['query' in tool.input.shape || Object.keys(own).length > 0 ? { ...rest, query: own } : rest, linked];
}
