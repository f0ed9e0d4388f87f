import type { CatalogTool, ListedTool, ToolReference } from '../../runtime/core/declaration/catalog.js';
import type { Safety } from '../../runtime/core/declaration/safety.js';
import type { ApiModel, ToolModel } from '../model.js';
import { exampleOf } from '../schema/example.js';
import { describeTool } from './describe.js';
import { printMembers } from './json.js';
import { typedInput } from './typed-input.js';

/** The protocol gives the other hints no meaning on a read. A client repeats an idempotent call by itself, so a guess earns no hint. */
const annotationsOf = ({ risk, repeatableDeclared }: Safety): ListedTool['annotations'] =>
  risk === 'read'
    ? { readOnlyHint: true }
    : { readOnlyHint: false, destructiveHint: risk === 'destructive', idempotentHint: repeatableDeclared === true };

export function catalogTool(tool: ToolModel, { api, schemas }: ApiModel): CatalogTool {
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
    mayAsk: (safety.gate !== 'approval' && Boolean(safety.approveWhen?.length || safety.carries)) || undefined,
    carries: safety.carries && true,
    scopes: safety.scopes,
    amount: safety.amount,
    annotations: annotationsOf(safety),
    description: describeTool(tool, api.language),
    ...typedInput(tool, schemas, api.language),
  };
}

const referenceOf = ({ description, input, output, reply }: ToolModel, { schemas }: ApiModel): ToolReference => ({
  description,
  input,
  output,
  paging: reply?.paging,
  example: exampleOf(input, schemas) as object,
});

export const toolDataFile = (name: string): string => `data/tools/${name}.json`;
export const schemaDataFile = (name: string): string => `data/schemas/${name}.json`;

/** The members that each tool and schema has in its data file, by that file's path. */
export function printData(model: ApiModel): Map<string, string[]> {
  const printed = new Map<string, string[]>();
  for (const tool of model.tools)
    printed.set(
      toolDataFile(tool.name),
      printMembers({ tool: catalogTool(tool, model), reference: referenceOf(tool, model) }),
    );
  for (const [name, schema] of Object.entries(model.schemas))
    printed.set(schemaDataFile(name), printMembers({ schemas: { [name]: schema } }));
  return printed;
}
