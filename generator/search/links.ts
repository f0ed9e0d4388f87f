// The contract's own links between operations: which kinds of record a tool needs the id of, and which it gives.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { asObject, refName } from '../../runtime/schema/keywords.js';
import type { Role } from '../../runtime/search/term-index.js';
import { isVariable, segmentsOf, topicSegments } from '../contract/path-template.js';
import { memoise } from '../memoise.js';
import type { ApiModel, ToolModel } from '../model.js';
import { splitWords } from '../names.js';

/** Each kind is a noun, such as "order". */
export interface Links {
  role: Role;
  needs: string[];
  /** What the operation is about. */
  gives: string[];
  /** What its reply refers to by id. */
  mentions: string[];
}

const ID_WORD = /^(ids?|uuids?|guids?|sid|pk|uris?|slug|number|name|key)$/;
const REFERENCE = /(^|_|[a-z](?=[A-Z]))(ids?|uris?)$/i;
const TEXT_QUERY = /^(q|query|search|term|keywords?|text|search_?(term|text|query))$/i;
const SELF = /^(me|self|my|myself|whoami|userinfo)$/i;
const MAX_KINDS = 24;

/** "order" for `order_id`, and nothing for `id`. */
const kindOf = memoise((name) =>
  splitWords(name.replace(/(?<=^user)name$/i, '')).findLast((word) => !ID_WORD.test(word)),
);

const parametersIn = ({ input }: ToolModel, part: string): JsonSchemaObject => input.properties?.[part] ?? {};

/** A shared schema is met hundreds of times. */
function oncePerSchema<T>(work: (schema: JsonSchema) => T): (schema: JsonSchema) => T {
  const known = new Map<unknown, T>();
  return (schema) => {
    const key = asObject(schema).$ref ?? schema;
    if (!known.has(key)) known.set(key, work(schema));
    return known.get(key) as T;
  };
}

export function linkReader(schemas: ApiModel['schemas']): (tool: ToolModel) => Links {
  const partsOf = (schema: JsonSchema | undefined, depth = 4): JsonSchemaObject[] => {
    if (typeof schema !== 'object' || depth === 0) return [];
    if (!(schema.$ref || schema.items || schema.allOf || schema.oneOf || schema.anyOf)) return [schema];
    const { $ref, items, allOf = [], oneOf = [], anyOf = [] } = schema;
    const inner = [$ref && schemas[refName($ref)], items, ...allOf, ...oneOf, ...anyOf];
    return [schema, ...inner.flatMap((part) => partsOf(part, depth - 1))];
  };
  const fieldsOf = (schema: JsonSchema | undefined): [string, JsonSchema][] =>
    partsOf(schema).flatMap(({ properties = {} }) => Object.entries<JsonSchema>(properties));
  const choicesOf = (schema: JsonSchema | undefined): string[] =>
    partsOf(schema).flatMap((part) => part.enum?.filter((choice: unknown) => typeof choice === 'string') ?? []);

  const isRecord = oncePerSchema((schema) => partsOf(schema).some(({ properties }) => properties?.id));
  const mentionsIn = oncePerSchema((schema) =>
    fieldsOf(schema)
      .flatMap(([name, field]) => (REFERENCE.test(name) || isRecord(field) ? (kindOf(name) ?? []) : []))
      .slice(0, MAX_KINDS),
  );

  return (tool) => {
    const { request, safety, output, summary } = tool;
    const segments = segmentsOf(request.path);
    const [path, query] = [parametersIn(tool, 'path'), parametersIn(tool, 'query')];
    const topic = topicSegments(request.path).flatMap((segment) => segment.split('.'));
    const ownKind = (): string | undefined => kindOf(topic.findLast((each) => !SELF.test(each)) ?? '');

    const inPath = segments.flatMap((segment, at) => {
      const name = segment.slice(1, segment.indexOf('}'));
      const isChosen = choicesOf(path.properties?.[name]).length > 0;
      return isVariable(segment) && !isChosen ? (kindOf(name) ?? kindOf(segments[at - 1] ?? '') ?? []) : [];
    });
    const isRead = safety.risk === 'read';
    const sent = isRead
      ? (query.required ?? [])
      : [...Object.keys(query.properties ?? {}), ...fieldsOf(tool.input.properties?.body).map(([name]) => name)];
    const elsewhere = sent.flatMap((name: string) => (REFERENCE.test(name) ? (kindOf(name) ?? ownKind() ?? []) : []));
    const needs = [...inPath, ...elsewhere.slice(0, 3)];

    const creates = request.method === 'POST' && !isVariable(segments.at(-1));
    if (!isRead) return { role: 'other', needs, gives: creates ? [ownKind() ?? ''] : [], mentions: [] };

    const takesText = Object.keys(query.properties ?? {}).some((name) => TEXT_QUERY.test(name));
    const isSearch = /search|find|lookup|busca|pesquis/i.test(`${request.path} ${summary}`);
    const isOwn = topic.some((each) => SELF.test(each)) || /\b(current|authenticated) user\b/i.test(summary);
    const isSelf = isOwn && inPath.length === 0 && topic.every((each) => SELF.test(each) || /^users?$/.test(each));
    const role: Role = isSelf
      ? 'self'
      : isSearch && (takesText || request.method === 'POST')
        ? 'finder'
        : isOwn
          ? 'own'
          : 'other';

    // A search or a listing of several kinds names them as the choices of its `type`.
    const types = [path, query].flatMap(({ properties = {} }) =>
      Object.keys(properties).flatMap((name) => (/type$/i.test(name) ? choicesOf(properties[name]) : [])),
    );
    const afterIds = segments.slice(segments.findLastIndex((each) => isVariable(each) && inPath.length > 0) + 1);
    const about = topicSegments(afterIds.join('/')).flatMap((segment) => splitWords(segment));
    const gives = isSelf ? ['user'] : [...about, ...(inPath.length === 0 ? types.slice(0, MAX_KINDS) : [])];
    return { role, needs, gives, mentions: output ? mentionsIn(output) : [] };
  };
}
