// The top level of a tool's arguments. What lies inside `query`, `body` and the rest is checked by the tool's own schema.
import { z } from 'zod';
import type { CatalogTool } from '../core/declaration/catalog.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { isObject, type JsonObject, tryParseJson } from '../core/json.js';
import { nearest } from '../core/nearest.js';
import { Refusal } from '../core/result.js';
import type { Messages } from '../i18n/index.js';
import type { Controls } from '../writes/types.js';

/** Some clients send an object or a list as JSON text. */
export const structured = (value: unknown): unknown => (typeof value === 'string' ? tryParseJson(value) : value);

// Each `error` here is a key of `Messages['tools']['expected']`. A refinement, unlike a pattern, stays out of the tool list.
const matching = (pattern: RegExp, error: string): z.ZodString =>
  z.string({ error }).refine((value) => pattern.test(value), { error });

export const text = matching(/\S/, 'text');
export const key = matching(/^\P{Cc}{1,255}$/u, 'key');
export const flag = z.boolean({ error: 'flag' });
export const texts = z.preprocess(structured, z.array(matching(/\S/, 'texts'), { error: 'texts' }));
export const object = z.preprocess(
  structured,
  z.custom<JsonObject>(isObject, { error: 'object' }).meta({ type: 'object' }),
);

export const integer = (minimum: number, maximum?: number): z.ZodNumber =>
  z
    .number({ error: `integer ${minimum} ${maximum ?? ''}` })
    .refine((value) => Number.isInteger(value) && value >= minimum && value <= (maximum ?? value), {
      error: `integer ${minimum} ${maximum ?? ''}`,
    })
    .meta({ type: 'integer', minimum, maximum });

/** Passed on as it came, `null` included. */
const anything = z.unknown().optional();

export type Values<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export const quoted = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(', ');

/** Enough of a caller's word to recognise it by. */
export const excerpt = (word: string): string => word.slice(0, 100);

const MAX_PROBLEMS = 10;

interface Advice {
  messages: Messages['tools'];
  /** The names to advise, where the tool quietly takes others too. */
  advertised: readonly string[];
  /** The part of the request that has a member of this name. */
  partOf?(name: string): string | undefined;
}

function describeUnknown(name: string, { messages, advertised, partOf }: Advice): string {
  const part = partOf?.(name);
  const near = nearest(name, advertised);
  const advice = part ? messages.belongsIn(part) : near.length > 0 ? messages.didYouMean(quoted(near)) : '';
  return `${messages.unknownArgument(excerpt(name))} ${advice}`.trim();
}

function describe(issue: z.core.$ZodIssue, given: JsonObject, advice: Advice): string[] {
  const { missingArgument, badArgument, expected } = advice.messages;
  const name = issue.message === 'texts' ? String(issue.path[0]) : excerpt(issue.path.join('.'));
  if (!name && issue.code === 'unrecognized_keys')
    return issue.keys.slice(0, MAX_PROBLEMS).map((unknown) => describeUnknown(unknown, advice));
  if (issue.code === 'unrecognized_keys') return [advice.messages.unknownArgument(excerpt(`${name}.${issue.keys[0]}`))];
  if (!name) return [issue.message];
  if (issue.path.length === 1 && given[name] == null) return [missingArgument(name)];
  const [word = '', ...bounds] = issue.message.split(' ');
  if (!Object.hasOwn(expected, word)) return [`\`${name}\`: ${excerpt(issue.message)}.`];
  const wanted = expected[word as keyof typeof expected];
  return [badArgument(name, typeof wanted === 'string' ? wanted : wanted(...(bounds as [string, string])))];
}

/** The parser throws a `Refusal` that names every problem. `whole` is for a schema with rules across its members. */
export function argumentParser<Shape extends z.ZodRawShape>(
  shape: Shape,
  advice: Advice,
  whole?: z.ZodType,
): (given: JsonObject) => Values<Shape> {
  let schema = whole;
  // Strict clients send a null for each omission.
  const isOmitted = ([name, value]: [string, unknown]): boolean =>
    value === null && Object.hasOwn(shape, name) && !z.safeParse(shape[name] as z.ZodType, null).success;
  return (given) => {
    schema ??= z.strictObject(shape);
    const present = Object.values(given).includes(null)
      ? Object.fromEntries(Object.entries(given).filter((entry) => !isOmitted(entry)))
      : given;
    const { data, error } = schema.safeParse(present);
    if (!error) return data as Values<Shape>;
    const problems = new Set(error.issues.slice(0, MAX_PROBLEMS).flatMap((issue) => describe(issue, given, advice)));
    const nextStep = advice.messages.mendArguments(quoted(advice.advertised));
    throw new Refusal('validation', [...problems].join(' '), nextStep);
  };
}

/** What `<name>_call` and the typed tools have in common. */
export const OPERATION_ARGUMENTS = {
  query: object.optional(),
  headers: object.optional(),
  cookies: object.optional(),
  body: anything.meta({ type: 'object' }),
  fields: texts.optional(),
  confirm: flag.optional(),
  idempotency_key: key.optional(),
  requestId: key.optional(),
  expectedVersion: matching(/^[0-9a-f]{64}$/, 'version').optional(),
  repeatOf: key.optional(),
};

type OperationValues = Values<typeof OPERATION_ARGUMENTS>;

/** A call to one operation, whichever tool carried it. */
export interface OperationCall {
  tool: CatalogTool;
  args: CallArguments;
  controls: Controls;
}

/** `idempotency_key` and `requestId` are one value under two names. */
export function requestIdOf(
  { requestId, idempotency_key }: OperationValues,
  messages: Messages['tools'],
): string | undefined {
  if (requestId && idempotency_key && requestId !== idempotency_key)
    throw new Refusal('validation', ...messages.twoKeys);
  return requestId ?? idempotency_key;
}

export function operationCall(
  tool: CatalogTool,
  path: JsonObject | undefined,
  values: OperationValues,
  messages: Messages['tools'],
): OperationCall {
  const { query, headers, cookies, body, confirm, expectedVersion, repeatOf, fields } = values;
  const args: CallArguments = {};
  if (path) args.path = path;
  if (query) args.query = query;
  if (headers) args.headers = headers;
  if (cookies) args.cookies = cookies;
  if (body !== undefined && (body !== null || tool.inputSchema.properties?.body)) args.body = body;
  const requestId = requestIdOf(values, messages);
  return {
    tool,
    args,
    controls: {
      confirmed: confirm,
      requestId,
      idempotencyKey: values.idempotency_key,
      expectedVersion,
      repeatOf,
      fields,
    },
  };
}

const PARTS = ['query', 'headers', 'cookies', 'body'];

/** Parses one typed tool's arguments, where path parameters stand at the top level. */
export function typedParser(tool: CatalogTool, messages: Messages['tools']): (given: JsonObject) => OperationCall {
  const { properties = {} } = tool.inputSchema;
  const renamed = new Map(Object.entries(tool.renamed ?? {}));
  const advertised = Object.keys(properties);
  const pathNames = advertised.filter(
    (name) => renamed.has(name) || name === 'idempotency_key' || !Object.hasOwn(OPERATION_ARGUMENTS, name),
  );
  const partOf = (name: string): string | undefined =>
    PARTS.find((part) => Object.hasOwn(properties[part]?.properties ?? {}, name));
  const parse = argumentParser(OPERATION_ARGUMENTS, { messages, advertised, partOf });

  return (given) => {
    const path: [string, unknown][] = [];
    const others: [string, unknown][] = [];
    for (const [name, value] of Object.entries(given)) {
      if (pathNames.includes(name)) path.push([renamed.get(name) ?? name, value]);
      else others.push([name, value]);
    }
    const values = parse(Object.fromEntries(others));
    const call = operationCall(tool, pathNames.length > 0 ? Object.fromEntries(path) : undefined, values, messages);
    // Only a preview gives a version, so on a typed tool it stands for the confirmation.
    if (values.expectedVersion !== undefined) call.controls.confirmed ??= true;
    return call;
  };
}
