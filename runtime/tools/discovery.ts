// The tools that explain the API. None needs a credential, and each shows only what its caller may run.
import type { Caller } from '../core/caller.js';
import type { CatalogTool, JsonSchemaObject, Reference } from '../core/declaration/catalog.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { Refusal, type Success } from '../core/result.js';
import { outline } from '../schema/outline.js';
import { excerpt } from './arguments.js';
import { looseName } from './listing.js';
import { type Operations, outlineOf } from './operations.js';

const DEFAULT_SEARCH_LIMIT = 8;
const PAGE_SIZE = 100;
/** In characters of JSON. With the description and the example, a result stays under what clients cut. */
const SCHEMA_BUDGETS = { input: 14_000, output: 6_000 };

export async function searchApi(
  operations: Operations,
  caller: Caller,
  { query, limit = DEFAULT_SEARCH_LIMIT }: { query: string; limit?: number },
): Promise<Success> {
  const results = (await operations.search(query, limit, caller)).map(outlineOf);
  const next_step = results.length > 0 ? undefined : operations.messages.noResults(operations.catalog.api.name);
  return { ok: true, results, next_step };
}

function groupsOf(tools: CatalogTool[]): { group: string; operations: number }[] {
  const counts = new Map<string, number>();
  for (const { group } of tools) counts.set(group, (counts.get(group) ?? 0) + 1);
  return Array.from(counts, ([group, operations]) => ({ group, operations }));
}

export function listEndpoints(
  operations: Operations,
  caller: Caller,
  { group, page = 1 }: { group?: string; page?: number },
): Success {
  const allowed = operations.allowedFor(caller).sort((a, b) => Number(a.group > b.group) - Number(a.group < b.group));
  const wanted = group && looseName(excerpt(group));
  const tools = group ? allowed.filter((tool) => looseName(tool.group) === wanted) : allowed;
  if (group && tools.length === 0) {
    throw new Refusal('not_found', ...operations.messages.unknownGroup(excerpt(group)), { groups: groupsOf(allowed) });
  }
  const shown = tools.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const has_more = page * PAGE_SIZE < tools.length;
  return {
    ok: true,
    groups: group || page > 1 ? undefined : groupsOf(allowed),
    endpoints: shown.map((tool) => ({ ...outlineOf(tool), group: group ? undefined : tool.group })),
    pagination: { total: tools.length, page_size: shown.length, has_more, next_page: has_more ? page + 1 : null },
  };
}

const asCallName = (part: string): string => (part === 'path' ? 'path_params' : part);

const asCallArguments = (parts: object): object =>
  Object.fromEntries(Object.entries(parts).map(([part, value]) => [asCallName(part), value]));

const asCallSchema = (input: JsonSchemaObject): JsonSchemaObject => ({
  ...input,
  properties: asCallArguments(input.properties ?? {}),
  ...(input.required && { required: input.required.map(asCallName) }),
});

function safetyOf({ safety, followUp }: ToolDeclaration): object {
  const { risk, reason, gate, repeatable, scopes, effect, requireVersion, idempotency } = safety;
  const retried = risk === 'read' || idempotency?.honoured === true;
  const asynchronous = followUp?.outcome && followUp.outcome.pending.length > 0 ? true : undefined;
  const readBack = (followUp?.outcome?.poll ?? followUp?.readBack)?.tool;
  return { risk, reason, gate, repeatable, scopes, effect, requireVersion, retried, asynchronous, readBack };
}

export async function getEndpoint(
  operations: Operations,
  caller: Caller,
  id: string,
  loadReference: () => Promise<Reference>,
): Promise<Success> {
  const tool = await operations.find(id, caller);
  const { operationId, name, method, path, group, summary } = tool;
  operations.requireAllowed(caller, operationId, tool);
  const [declaration, { tools, schemas }] = await Promise.all([operations.declaration(tool), loadReference()]);
  const reference = tools[name];
  if (!reference) throw new Error(`The reference has no entry for ${name}.`);
  const { description, input, output, example } = reference;
  return {
    ok: true,
    operation_id: operationId,
    tool: name,
    method,
    path,
    group,
    summary,
    description: description ?? (tool.description === summary ? undefined : tool.description),
    safety: safetyOf(declaration),
    input_schema: outline(asCallSchema(input), schemas, SCHEMA_BUDGETS.input),
    output_schema: output === undefined ? undefined : outline(output, schemas, SCHEMA_BUDGETS.output),
    example: asCallArguments(example),
  };
}

export async function getGuide(
  { catalog: { guides }, messages }: Operations,
  topic: string | undefined,
  loadReference: () => Promise<Reference>,
): Promise<Success> {
  if (topic === undefined) return { ok: true, guides };
  const wanted = looseName(excerpt(topic));
  const guide = guides.find((guide) => [guide.topic, guide.title].some((name) => looseName(name) === wanted));
  if (!guide) throw new Refusal('not_found', ...messages.unknownGuide(excerpt(topic)), { guides });
  return { ok: true, ...guide, text: (await loadReference()).guides[guide.topic] };
}
