// References to a call's values, such as `body.amount` and `path.0`, checked against the operation.
import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { ValueRef } from '../../runtime/core/declaration/safety.js';
import { type Key, pointerTo } from '../contract/pointer.js';
import { didYouMean } from '../diagnostics.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import { parameterKey } from '../normalise/parameters.js';
import { routeOf } from '../normalise/tool-names.js';

export const extensionPointer = ({ node }: Endpoint, ...keys: Key[]): string =>
  pointerTo(node.pointer, 'x-mcp', ...keys);

export const parameterNames = ({ parameters }: Endpoint, location: string): string[] =>
  parameters.filter((parameter) => parameter.location === location).map(({ name }) => name);

/** Only a warning: contracts often leave out fields that the API has. */
export function checkField(schemas: JsonSchema[], path: string, pointer: string, { reader, shapes }: Context): void {
  let holders = schemas.map((schema) => shapes.of(schema));
  for (const key of path.split('.')) {
    const known = holders.flatMap(({ fields }) => [...fields.keys()]);
    if (key === '**' || known.length === 0) return;
    if (!known.includes(key)) {
      const advice = didYouMean(key, known, 'Check the name against what the API really sends and takes.');
      reader.warn('unknown-field', pointer, `The contract does not describe the field "${path}".`, advice);
      return;
    }
    holders = holders.flatMap(({ fields }) => fields.get(key) ?? []).map((schema) => shapes.of(schema));
  }
}

/** Gives the reference with the parameter's wire name. */
export function resolveValue(ref: ValueRef, endpoint: Endpoint, pointer: string, context: Context): ValueRef {
  const [, part = '', rest = ''] = /^(\w+)\.(.*)$/s.exec(ref) ?? [];
  if (part === 'reply' || (part === 'body' && endpoint.body)) {
    checkField(
      part === 'body' && endpoint.body ? [endpoint.body.schema] : endpoint.reply.schemas,
      rest,
      pointer,
      context,
    );
    return ref;
  }
  const names = parameterNames(endpoint, part);
  const fold = (name: string): string => (part === 'headers' ? parameterKey(part, name) : name);
  const name =
    names.find((each) => fold(each) === fold(rest)) ??
    (part === 'path' && /^\d+$/.test(rest) ? names[Number(rest)] : undefined);
  if (name !== undefined) return `${part}.${name}`;
  if (names.some((each) => rest.startsWith(`${each}.`))) return ref;
  const message = `${routeOf(endpoint)} has no ${ref}.`;
  if (part === 'path')
    context.reader.error(
      'unknown-value',
      pointer,
      message,
      'Write path.0 for the first path parameter, whatever its name.',
    );
  else
    context.reader.warn(
      'unknown-field',
      pointer,
      message,
      didYouMean(rest, names, 'Add it to the contract with an overlay action.'),
    );
  return ref;
}

/** As `resolveValue`, for alternatives joined by `|`, which may also be a currency's code or a field of what `read` gives. */
export function resolveWithRecord(
  refs: string,
  endpoint: Endpoint,
  read: Endpoint | undefined,
  pointer: string,
  context: Context,
): string {
  const resolve = (ref: ValueRef): ValueRef => {
    if (/^[A-Z][A-Z\d]+$/.test(ref)) return ref;
    if (!/^record\b/.test(ref)) return resolveValue(ref, endpoint, pointer, context);
    const advice = 'Name the GET that gives the record in x-mcp.readBack.';
    if (!read)
      context.reader.error(
        'unknown-value',
        pointer,
        `${routeOf(endpoint)} reads no record, so it has no ${ref}.`,
        advice,
      );
    else if (ref !== 'record') checkField(read.reply.schemas, ref.slice('record.'.length), pointer, context);
    return ref;
  };
  return refs.split('|').map(resolve).join('|');
}
