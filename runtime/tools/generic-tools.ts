// The tools that every API gets, whatever its size: their arguments, and how they are listed.
import type { Catalog, ListedTool } from '../core/declaration/catalog.js';
import { anything, flag, integer, key, object, required, type Shape, text, texts, version } from './arguments.js';
import { descriptionsOf } from './descriptions.js';

/** What `<name>_call` and the typed tools have in common. */
export const OPERATION_ARGUMENTS = {
  query: object,
  headers: object,
  cookies: object,
  body: anything,
  fields: texts,
  confirm: flag,
  idempotency_key: key,
  requestId: key,
  expectedVersion: version,
  repeatOf: key,
};

export const ARGUMENTS = {
  search_api: { query: required(text), limit: integer(1, 25) },
  list_endpoints: { group: text, page: integer(1) },
  get_endpoint: { operation_id: required(text) },
  get_guide: { topic: text },
  whoami: {},
  call: { operation_id: required(text), path_params: object, ...OPERATION_ARGUMENTS },
  preview: { tool: required(text), arguments: object },
  operation: { operationId: key, requestId: key, idempotency_key: key, wait_seconds: integer(0) },
} satisfies Record<string, Shape>;

export type GenericKind = keyof typeof ARGUMENTS;

export interface GenericTool {
  kind: GenericKind;
  listed: ListedTool;
  /** Of no use where nothing may be written. */
  forWrites: boolean;
}

const WRITE_CONTROLS = ['confirm', 'idempotency_key', 'expectedVersion', 'repeatOf'];

function inputSchemaOf(shape: Shape, unlisted: string[], notes: Record<string, string>): ListedTool['inputSchema'] {
  const entries = Object.entries(shape).filter(([name]) => !unlisted.includes(name));
  const needed = entries.filter(([, kind]) => kind.required).map(([name]) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(
      entries.map(([name, { schema }]) => [name, { ...schema, description: notes[name] }]),
    ),
    ...(needed.length > 0 && { required: needed }),
  };
}

export function genericTools({ api, guides, tools }: Catalog, readOnly: boolean): GenericTool[] {
  const words = descriptionsOf(api);
  const define = (kind: GenericKind, unlisted: string[] = [], notes = {}): GenericTool => {
    const forWrites = kind === 'preview' || kind === 'operation';
    const listed = {
      name: `${forWrites ? 'mcp' : api.name}_${kind}`,
      description: words.tools[kind],
      inputSchema: inputSchemaOf(ARGUMENTS[kind], unlisted, { ...words.arguments, ...notes }),
      annotations: { readOnlyHint: true },
    };
    return { kind, listed, forWrites };
  };

  const hasCookies = tools.some(({ takesCookies }) => takesCookies);
  const call = define('call', ['requestId', ...(hasCookies ? [] : ['cookies']), ...(readOnly ? WRITE_CONTROLS : [])]);
  if (readOnly) call.listed.description = words.tools.readOnlyCall;
  else if (tools.some(({ risk }) => risk !== 'read')) {
    const destructiveHint = tools.some(({ risk }) => risk === 'destructive');
    call.listed.annotations = { readOnlyHint: false, destructiveHint, idempotentHint: false };
  }

  return [
    define('search_api', [], { query: words.arguments.intent }),
    define('list_endpoints'),
    define('get_endpoint'),
    ...(guides.length > 0 ? [define('get_guide', [], { topic: guides.map(({ topic }) => topic).join(', ') })] : []),
    define('whoami'),
    call,
    define('preview'),
    define('operation', ['idempotency_key']),
  ];
}
