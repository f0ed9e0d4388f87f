import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { Paging, ReplyMapping } from '../../runtime/core/declaration/tool.js';
import type { Operation } from '../contract/operations.js';
import { defined, type Node, type Reader, unlessEmpty } from '../contract/reader.js';
import type { Context } from './context.js';
import type { Endpoint } from './endpoint.js';
import { essenceOf, formatOf, isWildcard } from './media.js';
import type { Shapes } from './shapes.js';

export interface Reply {
  /** The JSON schema of each successful reply, lowest status first. */
  schemas: JsonSchema[];
  /** Their examples, which often show fields that the schemas lack. */
  examples: unknown[];
  accept?: string;
  /** The headers that they declare, in lower case. */
  headers: string[];
  expects?: ReplyMapping['expects'];
  /** The 3xx statuses that the operation declares. */
  redirects: number[];
}

/** These are about the connection, or are read by the host itself, and would only lengthen each result. */
const UNSHOWN_HEADERS =
  /^(link|date|vary|server|connection|set-cookie|cache-control|content-(type|length|encoding))$|rate-?limit|^access-control-/;
const SEQUENCE = /ndjson|jsonl|json-seq|stream\+json|event-stream/;

function successes(statuses: string[]): string[] {
  // Beside other statuses, `default` describes the errors.
  return statuses.length === 1 && statuses[0] === 'default'
    ? statuses
    : statuses.filter((status) => /^2(\d\d|XX)$/i.test(status));
}

const isJson = (mediaType: string): boolean => formatOf(mediaType) === 'json' || isWildcard(mediaType);
const isPlainJson = (mediaType: string): boolean =>
  essenceOf(mediaType) === 'application/json' || mediaType.includes('*');

/** A parameter other than the charset, such as `v=2.0`, chooses the version of the reply. */
const isUnversioned = (mediaType: string): boolean =>
  isPlainJson(mediaType) && !/;\s*(?!charset|q=)\S/i.test(mediaType);

function acceptOf(mediaTypes: string[]): string | undefined {
  const json = mediaTypes.filter(isJson);
  if (mediaTypes.length === 0 || json.some(isUnversioned)) return undefined;
  return json.find(isPlainJson) ?? json[0] ?? [...new Set(mediaTypes)].join(', ');
}

/** A stream reaches the caller as an array of its lines or events. */
function sequenceOf([mediaType, { value, pointer }]: [string, Node], { table, shapes }: Context): JsonSchema[] {
  const key = value.itemSchema ? 'itemSchema' : 'schema';
  if (!SEQUENCE.test(mediaType) || !value[key] || (key === 'schema' && /event-stream/.test(mediaType))) return [];
  const schema = table.add(value[key], `${pointer}/${key}`, 'reply');
  return [key === 'schema' && shapes.of(schema).types.has('array') ? schema : { type: 'array', items: schema }];
}

/** Text may be a string's own spelling, and contracts often give `{}` for a reply that is empty. */
function expectedOf(schemas: JsonSchema[], statuses: string[], shapes: Shapes): Reply['expects'] {
  const all = schemas.map((schema) => shapes.of(schema));
  const isStructured = all.every(({ types, fields }) => fields.size > 0 || types.has('array') || types.has('object'));
  if (statuses.length === 0 || !isStructured || all.length < statuses.filter((status) => status !== '204').length)
    return undefined;
  return statuses.includes('200') && all.every(({ fields, types }) => fields.size > 0 || types.has('array'))
    ? 'json'
    : 'json-or-empty';
}

function examplesOf(media: Node, reader: Reader): unknown[] {
  const named = reader.entries(reader.child(media, 'examples'));
  return [media.value.example, ...named.map(([, { value }]) => value.value ?? value.dataValue)];
}

export function readReply(operation: Operation, context: Context): Reply {
  const { reader: strict, table, shapes } = context;
  const reader = strict.lenient();
  const declared = reader.child(operation.node, 'responses');
  const statuses = Object.keys(declared?.value ?? {});
  const responses = successes(statuses).flatMap((status) => reader.child(declared, status) ?? []);
  const contents = responses.map((response) => reader.entries(reader.child(response, 'content')));
  const bodies = contents.flatMap((offered) => {
    const json = offered.filter(
      ([mediaType, { value }]) => isJson(mediaType) && (value.schema ?? value.example ?? value.examples),
    );
    const [, media] = json.find(([mediaType]) => isPlainJson(mediaType)) ?? json[0] ?? [];
    return media ? [media] : [];
  });
  const described = bodies.some(({ value }) => value.schema) ? bodies.filter(({ value }) => value.schema) : bodies;
  const json = described.map(({ value, pointer }) => table.add(value.schema ?? {}, `${pointer}/schema`, 'reply'));
  const schemas = json.length > 0 ? json : contents.flat().flatMap((media) => sequenceOf(media, context));
  return defined({
    schemas: schemas.length > 1 ? [...new Map(schemas.map((each) => [JSON.stringify(each), each])).values()] : schemas,
    examples: bodies.flatMap((media) => examplesOf(media, strict.silent())),
    accept: acceptOf(contents.flat().map(([mediaType]) => mediaType)),
    headers: [
      ...new Set(responses.flatMap(({ value }) => Object.keys(value.headers ?? {}).map((name) => name.toLowerCase()))),
    ],
    expects: expectedOf(json, successes(statuses), shapes),
    redirects: statuses.filter((status) => /^30[1-4]$/.test(status)).map(Number),
  });
}

/** What the host needs to read the operation's replies. */
export function replyMappingOf(
  { extension, reply }: Endpoint,
  paging: Paging | undefined,
  isWrite: boolean,
): ReplyMapping | undefined {
  return unlessEmpty(
    defined({
      paging,
      expects: isWrite ? reply.expects : undefined,
      redirects: isWrite ? unlessEmpty(reply.redirects) : undefined,
      refusalStatuses: extension.refusalStatuses,
      errorWhen: extension.errors?.when,
      headers: unlessEmpty(reply.headers.filter((name) => !UNSHOWN_HEADERS.test(name))),
    }),
  );
}
