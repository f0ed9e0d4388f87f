import { isHttpToken } from '../../runtime/api/request/styles.js';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { replaceVariables, routeShape } from './path-template.js';
import { pointerTo } from './pointer.js';
import { asList, asText, type Node, type Reader } from './reader.js';

export const METHODS = new Set(['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query']);

export interface Operation {
  /** In capitals, unless it is one of 3.2's additional operations, whose case counts. */
  method: string;
  path: string;
  /** The contract's `operationId`, which may be missing or shared. */
  givenId?: string;
  /** The variables that the template lets take several segments. */
  spanning: string[];
  /** Another operation has this method and this path, but for the names of its variables. */
  sharesRoute: boolean;
  node: Node;
  item: Node;
}

/** `{+name}` and `{name=**}` at Google, `{key+}` at Amazon, `{*path}` and `<path:name>` in web frameworks. */
const SPANNING = /\{(?:\+|\*)([\w.-]+)\}|\{([\w.-]+)(?:\+|=[^{}]*(?:\/|\*\*)[^{}]*)\}|<path:(\w+)>/g;

/** Mends the templates of other frameworks: `/:id`, `<int:id>`, `{{id}}`, `{id:\d+}`, `{+path}` and `{?page,size}`. */
function readPath(given: string, item: Node, reader: Reader): string {
  const path = given
    .trim()
    .replace(/^\/?/, '/')
    .replace(/\{\{([\w.-]+)\}\}|(?<=\/)\$\{([\w.-]+)\}|<(?:\w+:)?(\w+)>/g, '{$1$2$3}')
    .replace(/\{[?&][^{}]*\}/g, '')
    .replace(/\{[+*]?([\w.-]+)(?:[+*?]|[:=](?:[^{}]|\{[^{}]*\})*)?\}/g, '{$1}')
    .replace(/\/:([A-Za-z_]\w*)(?:\?$|(?=[/.]|$))/g, '/{$1}');
  if (/[{}]/.test(replaceVariables(path, () => ''))) {
    const message = `The path ${given} has a brace that marks no parameter, and is sent as written.`;
    reader.warn('odd-path', item.pointer, message, 'Write each parameter as {name}.');
  }
  // A mark for several segments is meant, and writing the path without it would lose the slashes.
  if (path !== given.replace(SPANNING, '{$1$2$3}'))
    reader.warn('odd-path', item.pointer, `The path ${given} is read as ${path}.`, 'Write it so in the contract.');
  return path;
}

const isOperationLike = (key: string, value: JsonObject): boolean =>
  key === 'x-amazon-apigateway-any-method' ||
  ['responses', 'operationId', 'summary', 'requestBody'].some((member) => member in value);

function methodsOf(item: Node, reader: Reader): [string, Node][] {
  const methods = reader.entries(reader.child(item, 'additionalOperations'));
  for (const [key, value] of Object.entries(item.value)) {
    const pointer = pointerTo(item.pointer, key);
    if (METHODS.has(key.toLowerCase())) {
      // PHP writes an empty object as `[]`.
      const node = asList(value).length === 0 ? { value: {}, pointer } : reader.child(item, key);
      if (node) methods.push([key, node]);
    } else if (isObject(value) && isOperationLike(key, value)) {
      const advice = 'Put it under an HTTP method, or under additionalOperations.';
      reader.warn('skipped-operation', pointer, `"${key}" is no HTTP method, so this operation has no tool.`, advice);
    }
  }
  return methods.filter(([method, { pointer }]) => {
    if (!isHttpToken(method)) reader.error('bad-method', pointer, `"${method}" is no HTTP method.`, 'Rename it.');
    return isHttpToken(method);
  });
}

export function listOperations(reader: Reader): Operation[] {
  const items = ['paths', 'x-ms-paths'].flatMap((key) => reader.entries(reader.child(reader.root, key)));
  const operations = items.flatMap(([given, written]) => {
    // A whole address in place of a path names the operation's own server.
    const [, origin, rest = given] = /^(https?:\/\/[^/]+)(.*)/is.exec(given) ?? [];
    const item = origin ? { ...written, value: { ...written.value, servers: [{ url: origin }] } } : written;
    const path = readPath(rest, item, reader);
    return methodsOf(item, reader).map(([method, node]) => ({
      method: METHODS.has(method.toLowerCase()) ? method.toUpperCase() : method,
      path,
      givenId: asText(node.value.operationId),
      spanning: Array.from(rest.matchAll(SPANNING), ([, ...names]) => names.join('')),
      node,
      item,
    }));
  });
  if (operations.length === 0) {
    const advice = 'Operations go under "paths". Webhooks and callbacks are calls to you, and make no tools.';
    reader.warn('no-operations', '/paths', 'The contract has no operations.', advice);
  }
  const counts = new Map<string, number>();
  for (const route of operations.map(routeShape)) counts.set(route, (counts.get(route) ?? 0) + 1);
  return operations.map((operation) => ({ ...operation, sharesRoute: counts.get(routeShape(operation)) !== 1 }));
}
