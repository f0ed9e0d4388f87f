import type { JsonSchema, SearchData } from '../../runtime/core/declaration/catalog.js';
import { refName } from '../../runtime/schema/keywords.js';
import { SEARCH_FIELDS, type SearchField } from '../../runtime/search/term-index.js';
import { type Purpose, stem, wordsOf } from '../../runtime/search/words.js';
import { memoise } from '../memoise.js';
import type { ApiModel, ToolModel } from '../model.js';
import { linkReader } from './links.js';

/** Further on, descriptions turn to permissions, limits and links. */
const DESCRIPTION_CHARACTERS = 400;
const MAX_NAMES = 40;

/** What the method and the path's shape say that the operation does: all there is where it has no summary. */
function purposeOf({ request: { method, path }, safety }: ToolModel): Purpose {
  if (safety.risk === 'read') return 'read';
  if (method === 'DELETE') return 'delete';
  return method !== 'POST' || /\}\/?$/.test(path) ? 'update' : 'create';
}

const verbsOf = (tool: ToolModel): string =>
  purposeOf(tool) !== 'read' ? purposeOf(tool) : /\}\/?$/.test(tool.request.path) ? 'get' : 'list get';

/** Of two tools that fit alike, people mostly want the one nearer the root, and seldom a deprecated one. */
const obscurityOf = ({ request, deprecated }: ToolModel): number =>
  request.path.split(/[/.]/).filter((segment) => segment && !segment.includes('{')).length + (deprecated ? 2 : 0);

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
    route: `${verbsOf(tool)} ${tool.group} ${tool.request.path.replace(/\{[^}]*\}/g, ' ')} ${tool.operationId}`,
    description: proseOf(tool.description ?? ''),
    // "Archive the project" often has no operation of its own: it is one field of an update.
    settings: purposeOf(tool) === 'update' ? namesIn(body, schemas, 0.75).join(' ') : '',
    inputs: [query, body].flatMap((part) => namesIn(part, schemas, 1.5)).join(' '),
    outputs: tool.safety.risk === 'read' ? namesIn(tool.output, schemas, 0.75).join(' ') : '',
  };
}

/** Analyses each tool's texts now, so that the host has only to count terms. */
export function buildSearchData(model: ApiModel): SearchData {
  const stemOnce = memoise(stem);
  const analyse = memoise((text) => [...new Set(wordsOf(text).map(stemOnce))].join(' '));

  const linksOf = linkReader(model.schemas);
  const tools = model.tools.map((tool) => {
    const texts = textsOf(tool, model);
    const { role, needs, gives, mentions } = linksOf(tool);
    const links = [needs, gives, mentions].map((kinds) => analyse(kinds.join(' ')));
    return [
      tool.name,
      [
        `${purposeOf(tool)} ${obscurityOf(tool)} ${role}`,
        ...links,
        ...SEARCH_FIELDS.map(({ name }) => analyse(texts[name])),
      ],
    ];
  });
  return { synonyms: model.synonyms, tools: Object.fromEntries(tools) };
}
