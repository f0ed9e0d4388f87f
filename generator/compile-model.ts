import { listOperations } from './contract/operations.js';
import { Reader } from './contract/reader.js';
import type { Diagnostic } from './diagnostics.js';
import { buildTools } from './infer/tools.js';
import { loadGuides } from './load/api-folder.js';
import { type ContractOptions, loadContract } from './load/contract.js';
import { isUrl, shownLocation } from './load/source.js';
import type { ApiModel } from './model.js';
import { type ApiOptions, readApi } from './normalise/api.js';
import type { Context } from './normalise/context.js';
import { type Endpoint, readEndpoint } from './normalise/endpoint.js';
import { Shapes } from './normalise/shapes.js';
import { type Lock, nameOperations } from './normalise/tool-names.js';
import { createSchemaTable } from './schema/table.js';
import { readExtensions } from './x-mcp/read.js';

export type { Lock };

export interface CompileOptions extends ContractOptions, ApiOptions {
  /** A folder of Markdown files. */
  guides?: string;
  /** The tools of an earlier run, which keep their names. */
  lock?: Lock;
}

export interface CompiledModel {
  model: ApiModel;
  warnings: Diagnostic[];
  /** The local files that were read. */
  files: string[];
}

/** Throws a `CompileError` that holds all of the run's problems. */
export async function compileModel(options: CompileOptions): Promise<CompiledModel> {
  const { document, sources, problems, report } = await loadContract({
    ...options,
    name: options.name ?? options.defaultName,
  });
  const { guides, files: guideFiles } = options.guides ? await loadGuides(options.guides) : { guides: [], files: [] };

  const reader = new Reader(document, report);
  const operations = listOperations(reader);
  const extensions = await readExtensions(reader, operations);
  const api = readApi(reader, extensions.root, operations, { ...options, contract: shownLocation(options.contract) });
  const table = createSchemaTable(document, report);
  const context: Context = { reader, table, shapes: new Shapes(table.schemas), api, root: extensions.root };

  const endpoints: Endpoint[] = [];
  const disabled: ApiModel['disabled'] = [];
  for (const [operation, identity] of nameOperations(operations, {
    apiName: api.name,
    extensions,
    reader,
    lock: options.lock,
  })) {
    const extension = extensions.byOperation.get(operation) ?? {};
    if (extension.disabled)
      disabled.push({ operationId: identity.operationId, method: operation.method, path: operation.path });
    else endpoints.push(readEndpoint(operation, identity, extension, context));
  }

  const model: ApiModel = {
    api,
    tools: buildTools(endpoints, context).sort((a, b) => (a.name < b.name ? -1 : 1)),
    disabled: disabled.sort((a, b) => (a.operationId < b.operationId ? -1 : 1)),
    schemas: table.schemas,
    guides,
    synonyms: extensions.root.synonyms ?? [],
  };
  const files = [...sources.map(({ file }) => file).filter((file) => !isUrl(file)), ...guideFiles];
  return { model, warnings: problems.settle(), files };
}
