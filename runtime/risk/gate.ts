// The gate of one call: its tool's, unless a value or a call inside it says otherwise.
import { type Carrier, GATES, type Gate, isReadMethod, type ValueRef } from '../core/declaration/safety.js';
import type { CallArguments, ToolFacts } from '../core/declaration/tool.js';
import { isObject, type JsonObject } from '../core/json.js';
import { leavesOf, metRule, parsed } from './values.js';

export interface CallGate {
  gate: Gate;
  /** The value that made it differ from the tool's. */
  reason?: ValueRef;
}

type Judged = Pick<ToolFacts, 'safety' | 'request'>;

const OVERRIDE = /^([_$](http)?method|x[-_](http[-_])?method([-_]override)?)$/i;
const STATEMENT_KEY = /^(query|sql|statement|update)$/i;
const WRITING_STATEMENT =
  /(^|[;)>])\s*(insert\s+(into|data)|delete\s+(from|data|where)|update\s+\S+\s+set|(drop|alter|truncate|create)\s+(table|database|schema|user|graph))\b/i;

/** One address for a whole API, where a parameter names the operation. Elsewhere `action=delete` filters a log. */
const ENTRY_POINT = /^\/$|\/(api|rest|rpc|index|ajax|v\d+)(\.\w+)?\/?$/i;
const OPERATION_KEY = /^(action|method|cmd|command|op|operation|function)$/i;
const CHANGE =
  '(add|create|update|edit|set|send|delete|remove|purge|destroy|cancel|refund|pay|revoke|reset|stop|terminate)';
const CHANGING_NAME = new RegExp(`(^|[._-])${CHANGE}($|[._-])`);
const REMOVING_KEY = /^(delete|purge|destroy)$/i;

/** A read that is told to change something. */
function ordersChange(path: string, key: string, value: unknown): boolean {
  if (REMOVING_KEY.test(key)) return /^(true|yes|1)$/i.test(String(value));
  if (!OPERATION_KEY.test(key) || !ENTRY_POINT.test(path)) return false;
  return CHANGING_NAME.test(
    String(value)
      .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
      .toLowerCase(),
  );
}

/** A write to an everyday thing, as a mutation or a procedure is named: `addComment`, `issueUpdate`, `note.create`. */
const THING = '(comment|note|label|tag|reaction|issue|task|ticket|draft|discussion)s?';
const VERB = '(create|add|update|edit)';
const MILD_NAME = new RegExp(`^(${VERB}[._]?${THING}|${THING}[._/]?${VERB})$`, 'i');
const LONGEST_NAME = 200;
const READING_NAME = /(^|[./]|^eth_)(get(?!.*(And|Or|_and_|_or_))\w*|(list|search|find)([A-Z][a-z]+s)?)$/;

const highest = (gates: Gate[]): Gate => GATES.findLast((gate) => gates.includes(gate)) ?? 'approval';

const TEXTS = /"""(?:\\"""|[\s\S])*?(?:"""|$)|"(?:[^"\\\n\r]+|\\.)*"?|#[^\n\r]*/g;

/** The names of the fields that a GraphQL document's operations select. A fragment counts as one called `...`. */
function rootFields(document: string): string[] {
  const names: string[] = [];
  let [braces, brackets] = [0, 0];
  for (const [token] of document.replace(TEXTS, ' ').matchAll(/[{}():]|\.\.\.|\w+/g)) {
    if (token === '(' || token === ')') brackets += token === '(' ? 1 : -1;
    else if (brackets !== 0) continue;
    else if (token === '{' || token === '}') braces += token === '{' ? 1 : -1;
    // What stands before a colon is an alias.
    else if (braces === 1 && token === ':') names.pop();
    else if (braces === 1) names.push(token);
  }
  return names;
}

function graphqlGate(document: unknown): Gate {
  if (typeof document !== 'string' || !document.includes('{')) return 'approval';
  if (!/\bmutation\b/.test(document)) return 'none';
  return highest(rootFields(document).map((name) => (MILD_NAME.test(name) ? 'confirm' : 'approval')));
}

/** The objects that a request is made of: its query, and its body or each item of that. */
const messagesOf = ({ query, body }: CallArguments): JsonObject[] => [query, parsed(body)].flat().filter(isObject);

const CARRIED: Record<Carrier, (args: CallArguments) => Gate> = {
  graphql(args) {
    if (typeof parsed(args.body) === 'string') return highest([args.body, args.query?.query ?? '{'].map(graphqlGate));
    // One without a document names a stored one, which may be anything.
    const messages = messagesOf(args).filter((message) => message !== args.query || 'query' in message);
    const isStored = (message: JsonObject): boolean =>
      Object.keys(message).some((key) => !/^(query|variables|operationName)$/.test(key));
    return highest(messages.map((message) => (isStored(message) ? 'approval' : graphqlGate(message.query))));
  },
  'json-rpc'({ body, query }) {
    const names = leavesOf([body, query]).filter(([path]) => path === '.method');
    const isMild = (name: string): boolean =>
      name.length < LONGEST_NAME && (READING_NAME.test(name) || MILD_NAME.test(name));
    return highest(names.map(([, name]) => (isMild(String(name)) ? 'confirm' : 'approval')));
  },
  batch({ body, query }) {
    const methods = leavesOf([body, query]).filter(
      ([path, value]) => /(method|override|verb)$/.test(path) || /_method=/i.test(String(value)),
    );
    return highest(methods.map(([, method]) => (isReadMethod(String(method).toUpperCase()) ? 'confirm' : 'approval')));
  },
};

const isRequest = (item: unknown): boolean =>
  isObject(item) &&
  /^(POST|PUT|PATCH|DELETE)$/i.test(String(item.method)) &&
  ['url', 'path', 'relative_url'].some((key) => key in item);

/** Where a call holds another although its contract does not say so. */
function hiddenCall({ safety, request }: Judged, args: CallArguments): ValueRef | undefined {
  const isUnexpected = !safety.carries;
  const body = parsed(args.body);
  if (isUnexpected && Array.isArray(body) && body.some(isRequest)) return 'body';
  for (const [part, values] of Object.entries({ headers: args.headers, query: args.query, body })) {
    if (!isObject(values)) continue;
    for (const [key, value] of Object.entries(values)) {
      const method = OVERRIDE.test(key) ? String(value).trim().toUpperCase() : request.method;
      if (method !== request.method && !isReadMethod(method)) return `${part}.${key}`;
      if (!isUnexpected) continue;
      const statement = typeof value === 'string' && STATEMENT_KEY.test(key) ? value : '';
      const writes = /(^|\})[ \t,\ufeff]*mutation\b/m.test(statement) && statement.includes('{');
      const isChange =
        safety.risk === 'read' && (WRITING_STATEMENT.test(statement) || ordersChange(request.path, key, value));
      if (writes || isChange) return `${part}.${key}`;
      if (part === 'body' && Array.isArray(value) && value.some(isRequest)) return `body.${key}`;
    }
  }
  return isUnexpected && isObject(body) && 'jsonrpc' in body && CARRIED['json-rpc'](args) === 'approval'
    ? 'body.method'
    : undefined;
}

export function gateOf(tool: Judged, args: CallArguments): CallGate {
  const { gate, approveWhen, carries } = tool.safety;
  if (gate === 'approval' && !carries) return { gate };
  const reason = hiddenCall(tool, args) ?? (approveWhen && metRule(approveWhen, args)?.value);
  if (reason) return { gate: 'approval', reason };
  return { gate: carries ? CARRIED[carries](args) : gate };
}

/** It may be sent at once, retried, and made where only reads are allowed. */
export const isReadCall = (tool: Judged, args: CallArguments): boolean =>
  (tool.safety.risk === 'read' || tool.safety.carries !== undefined) && gateOf(tool, args).gate === 'none';
