import type { Catalog, CatalogTool, ListedTool, Reference } from '../../runtime/core/declaration/catalog.js';
import type { Safety } from '../../runtime/core/declaration/safety.js';
import type { ApiModel, ToolModel } from '../model.js';
import { exampleOf } from '../schema/example.js';
import { describeTool } from './describe.js';
import { typedInput } from './typed-input.js';

/** The protocol gives the other hints no meaning on a read. */
const annotationsOf = ({ risk, repeatable }: Safety): ListedTool['annotations'] =>
  risk === 'read'
    ? { readOnlyHint: true }
    : { readOnlyHint: false, destructiveHint: risk === 'destructive', idempotentHint: repeatable };

function catalogTool(tool: ToolModel, { api, schemas }: ApiModel): CatalogTool {
  const { name, operationId, group, summary, request, safety } = tool;
  return {
    name,
    operationId,
    method: request.method,
    path: request.path,
    group,
    summary,
    risk: safety.risk,
    gate: safety.gate,
    scopes: safety.scopes,
    annotations: annotationsOf(safety),
    description: describeTool(tool, api.language),
    ...typedInput(tool, schemas),
  };
}

export const buildCatalog = (model: ApiModel): Catalog => ({
  format: 1,
  api: model.api,
  contractHash: model.contractHash,
  guides: model.guides.map(({ topic, title }) => ({ topic, title })),
  disabled: model.disabled,
  tools: model.tools.map((tool) => catalogTool(tool, model)),
});

export const buildReference = ({ tools, schemas, guides }: ApiModel): Reference => ({
  tools: Object.fromEntries(
    tools.map(({ name, description, input, output }) => [
      name,
      { description, input, output, example: exampleOf(input, schemas) as object },
    ]),
  ),
  // By name, so that a schema stays where it is when the operation that first used it goes.
  schemas: Object.fromEntries(Object.entries(schemas).sort(([a], [b]) => (a < b ? -1 : 1))),
  guides: Object.fromEntries(guides.map(({ topic, text }) => [topic, text])),
});
