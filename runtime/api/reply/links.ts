import type { JsonObject } from '../../core/json.js';
import { declaredKeys } from '../arguments/shape.js';
import type { PreparedCall } from '../port.js';

/** The `next` address of a `Link` header (RFC 8288). */
export function nextLink(header: string | undefined): string | undefined {
  for (const [, url, parameters = ''] of header?.matchAll(/<([^<>]*)>([^<]*)/g) ?? []) {
    const relations = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s,;]+))/i.exec(parameters);
    if ((relations?.[1] ?? relations?.[2])?.toLowerCase().split(' ').includes('next')) return url;
  }
  return undefined;
}

export function acceptsQuery({ tool, args }: PreparedCall, name: string, value: unknown): boolean {
  const issues = tool.input.safeParse({ ...args, query: { ...args.query, [name]: value } }).error?.issues ?? [];
  return !issues.some(({ path }) => path[0] === 'query' && path[1] === name);
}

/** A value from a reply, in the JSON type that the query parameter takes. A large integer stays as its digits. */
export function asParameter(call: PreparedCall, name: string, value: unknown): unknown {
  const text = String(value);
  const number = Number(text);
  const exact = String(number) === text && Math.abs(number) <= Number.MAX_SAFE_INTEGER;
  const boolean = text === 'true' || text === 'false' ? [text === 'true'] : [];
  const forms = [...(typeof value === 'number' && exact ? [value] : []), text, ...(exact ? [number] : []), ...boolean];
  return forms.find((form) => acceptsQuery(call, name, form)) ?? text;
}

/** What a link changes in the call's query, and the names that it changes which the contract does not declare. */
export function changesIn(link: string, call: PreparedCall): { changes: JsonObject; undeclared: string[] } {
  const current = new URL(call.request.url).searchParams;
  const next = URL.canParse(link, call.request.url) ? new URL(link, call.request.url).searchParams : current;
  const declared = declaredKeys(call.tool.input, ['query']);
  const changed = [...new Set(next.keys())].filter((name) => next.getAll(name).join() !== current.getAll(name).join());
  const known = changed.filter((name) => declared.includes(name));
  return {
    changes: Object.fromEntries(known.map((name) => [name, asParameter(call, name, next.get(name))])),
    undeclared: changed.filter((name) => !declared.includes(name)),
  };
}
