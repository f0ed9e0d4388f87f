import type { JsonSchema, SearchData } from '../../runtime/declaration/catalog.js';
import { refName } from '../../runtime/schema/keywords.js';
import { stem, wordsOf } from '../../runtime/search/analyse.js';
import { SEARCH_FIELDS, type SearchField } from '../../runtime/search/fields.js';
import type { ApiModel, ToolModel } from '../model.js';

/** Further on, descriptions turn to permissions, limits and links. */
const DESCRIPTION_CHARACTERS = 400;
const MAX_NAMES = 40;

const ACTIONS: Record<string, string> = { POST: 'create', PUT: 'update', PATCH: 'update', DELETE: 'delete' };

/** What the method and the path's shape say that the operation does: all there is where it has no summary. */
function actionOf({ request, reply }: ToolModel): string {
  const onRecord = /\}\/?$/.test(request.path);
  if (request.method === 'GET') return onRecord && !reply?.paging ? 'get' : 'list get';
  return request.method === 'POST' && onRecord ? 'update' : (ACTIONS[request.method] ?? '');
}

/** The property names and choices in the top levels of a schema. */
function namesIn(schema: JsonSchema | undefined, schemas: ApiModel['schemas'], depth: number): string[] {
  if (typeof schema !== 'object' || depth < 0) return [];
  const same = [schema.$ref && schemas[refName(schema.$ref)], schema.items, ...(schema.allOf ?? [])];
  return [
    ...(schema.enum?.length <= 12 ? schema.enum.filter((choice: unknown) => typeof choice === 'string') : []),
    ...Object.keys(schema.properties ?? {}),
    ...same.flatMap((part) => namesIn(part, schemas, depth - 0.25)),
    ...Object.values<JsonSchema>(schema.properties ?? {}).flatMap((part) => namesIn(part, schemas, depth - 1)),
  ].slice(0, MAX_NAMES);
}

const proseOf = (markdown: string): string =>
  markdown
    .slice(0, DESCRIPTION_CHARACTERS * 3)
    .replace(/\]\([^)]*\)|https?:\S+|<[^<>]*>/g, ' ')
    .slice(0, DESCRIPTION_CHARACTERS);

function textsOf(tool: ToolModel, { schemas }: ApiModel): Record<SearchField, string> {
  const { query, body } = tool.input.properties ?? {};
  return {
    summary: tool.summary,
    name: tool.name,
    keywords: tool.keywords?.join(' ') ?? '',
    route: `${actionOf(tool)} ${tool.group} ${tool.request.path.replace(/\{[^}]*\}/g, ' ')} ${tool.operationId}`,
    description: proseOf(tool.description ?? ''),
    inputs: [query, body].flatMap((part) => namesIn(part, schemas, 1.5)).join(' '),
    outputs: tool.safety.risk === 'read' ? namesIn(tool.output, schemas, 0.75).join(' ') : '',
  };
}

/** Analyses each tool's texts now, so that the host has only to count terms. */
export function buildSearchData(model: ApiModel): SearchData {
  const stems = new Map<string, string>();
  const stemOnce = (word: string): string => {
    if (!stems.has(word)) stems.set(word, stem(word));
    return stems.get(word) as string;
  };
  const analyse = (text: string): string => [...new Set(wordsOf(text).map(stemOnce))].join(' ');

  const tools = model.tools.map((tool) => {
    const texts = textsOf(tool, model);
    return [tool.name, SEARCH_FIELDS.map(({ name }) => analyse(texts[name]))];
  });
  return { synonyms: model.synonyms, tools: Object.fromEntries(tools) };
}
