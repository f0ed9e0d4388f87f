import { isObject } from '../../runtime/core/json.js';
import type { Operation } from '../contract/operations.js';
import { pointerTo } from '../contract/pointer.js';
import { isTrue, type Node, type Reader } from '../contract/reader.js';
import type { OperationExtension, RootExtension } from './schema.js';

export interface Extensions {
  root: RootExtension;
  byOperation: Map<Operation, OperationExtension>;
}

/** A misspelt `x-mcp`, or one of its safety keys indented a level too little. Either would be ignored. */
const STRAY_KEY = /^(?:(?:x[-_]?)?(?:mcp|mpc)|risk|gate|disabled|repeatable|idempotencyHeader)$/i;

function reportStrayKeys(node: Node, reader: Reader, takesExtension: boolean): void {
  for (const key of Object.keys(node.value)) {
    if (!STRAY_KEY.test(key) || (key === 'x-mcp' && takesExtension)) continue;
    const advice = 'Settings go inside "x-mcp", on the root of the contract or on an operation.';
    reader.error('bad-extension', pointerTo(node.pointer, key), `"${key}" has no effect here.`, advice);
  }
}

/** The marks by which a contract keeps an operation out of its documentation and its SDKs. */
const isHidden = ({ value }: Node): boolean =>
  isTrue(value['x-internal']) ||
  isTrue(value['x-speakeasy-ignore']) ||
  (isObject(value['x-speakeasy-mcp']) && isTrue(value['x-speakeasy-mcp'].disabled));

export async function readExtensions(reader: Reader, operations: Operation[]): Promise<Extensions> {
  const extensions: Extensions = { root: {}, byOperation: new Map() };
  const nodes = [reader.root, ...operations.map(({ node }) => node)];
  for (const node of nodes) reportStrayKeys(node, reader, true);
  for (const { item } of operations) reportStrayKeys(item, reader, false);
  for (const operation of operations)
    if (isHidden(operation.node) || isHidden(operation.item)) extensions.byOperation.set(operation, { disabled: true });
  // zod takes longer to load than most contracts take to compile.
  if (!nodes.some(({ value }) => 'x-mcp' in value)) return extensions;

  const { rootExtension, operationExtension } = await import('./schema.js');
  const { check } = await import('./check.js');
  const read = <T>(schema: Parameters<typeof check<T>>[0], node: Node): T | undefined =>
    check(schema, node.value['x-mcp'] ?? {}, ({ pointer, message, advice }) =>
      reader.error('bad-extension', `${node.pointer}/x-mcp${pointer}`, `x-mcp: ${message}`, advice),
    );
  extensions.root = read(rootExtension, reader.root) ?? {};
  for (const operation of operations) {
    const declared = read(operationExtension, operation.node);
    extensions.byOperation.set(operation, { ...extensions.byOperation.get(operation), ...declared });
  }
  return extensions;
}
