// Lays out a generated folder. No file is shared between operations, so that changes to two of them never conflict.
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import {
  API_DATA_FILE,
  API_FILE,
  type DataFile,
  type JsonSchema,
  toolFile,
} from '../../runtime/core/declaration/catalog.js';
import { engineFile } from '../../runtime/core/package-files.js';
import { constraintsOf, refName } from '../../runtime/schema/keywords.js';
import type { ApiModel } from '../model.js';
import { identifier, shortHash } from '../names.js';
import { buildSearchData } from '../search/search-data.js';
import { ZodEmitter } from '../zod/emitter.js';
import { catalogTool, printData, schemaDataFile, toolDataFile } from './catalog.js';
import { EXTENSION_TYPES_FILE, emitApi, emitExtensionTypes, emitSchema, emitTool, schemaFile } from './code.js';
import { printMembers } from './json.js';
import { emitReadme } from './readme.js';

export const README_FILE = 'README.md';

/** The README's table is the one place where operations meet. */
const GIT_ATTRIBUTES = `# Two branches that change neighbouring rows keep both.\n${README_FILE} merge=union\n`;

/** A data file opens with a hash of the rest of itself and of the code that it lists. */
export function withChecksum(members: string, code: (string | undefined)[]): string {
  return `{\n\t"sha256":"${hash('sha256', [members, ...code].join('\0'))}",\n${members}`;
}

const pascalCase = (name: string): string => name.replace(/(?:^|_+)(.?)/g, (_, first: string) => first.toUpperCase());

const referencedName = (schema: JsonSchema): string | undefined =>
  typeof schema === 'object' && constraintsOf(schema).join() === '$ref' ? refName(schema.$ref) : undefined;

/** With a name, a reply's schema has a file of its own, which programs can import and a call never loads. */
function nameReplies(model: ApiModel): { schemas: ApiModel['schemas']; replies: Map<string, string> } {
  const schemas = { ...model.schemas };
  const taken = new Set(Object.keys(schemas).map((name) => name.toLowerCase()));
  const replies = new Map<string, string>();
  for (const { name: tool, output } of model.tools) {
    if (output === undefined) continue;
    let name = referencedName(output);
    if (!name) {
      const base = `${pascalCase(tool)}Reply`;
      name = base;
      for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${base}${count}`;
      taken.add(name.toLowerCase());
      schemas[name] = output;
    }
    replies.set(tool, name);
  }
  return { schemas, replies };
}

/** A data file before it has its checksum, and what `printData` adds to it. */
interface Unit {
  path: string;
  code: [path: string, text: string][];
  data?: Partial<DataFile>;
}

function emitUnits(model: ApiModel, extension?: string): Unit[] {
  const { schemas, replies } = nameReplies(model);
  const zod = new ZodEmitter(schemas);
  const { tools: terms, ...search } = buildSearchData(model);
  const schemaCode = (name: string): [string, string] => [schemaFile(name), emitSchema(name, zod)];
  return [
    {
      path: API_DATA_FILE,
      code: [[API_FILE, emitApi({ ...model.api, extension })]],
      data: { guides: model.guides, search },
    },
    ...model.tools.map((tool): Unit => {
      const reply = replies.get(tool.name);
      const ownReply = reply && !Object.hasOwn(model.schemas, reply) ? [schemaCode(reply)] : [];
      const code: Unit['code'] = [[toolFile(tool), emitTool(tool, reply, zod)], ...ownReply];
      return { path: toolDataFile(tool.name), code, data: { search: terms[tool.name] } };
    }),
    ...Object.keys(model.schemas).map((name) => ({ path: schemaDataFile(name), code: [schemaCode(name)] })),
    ...model.disabled.map((disabled) => {
      const name = `${identifier(disabled.operationId, 'op') ?? 'op'}-${shortHash(disabled.operationId)}`;
      return { path: `data/disabled/${name}.json`, code: [], data: { disabled } };
    }),
  ];
}

/** Below this many tools, a thread takes longer to start than it saves. */
const TOOLS_FOR_A_THREAD = 300;

async function dataOf(model: ApiModel): Promise<Map<string, string[]>> {
  if (model.tools.length < TOOLS_FOR_A_THREAD || availableParallelism() < 2) return printData(model);
  // The model is plain data, and JSON carries it several times faster than a structured clone.
  const worker = new Worker(engineFile('emit-worker.js'), { workerData: JSON.stringify(model), execArgv: [] });
  const [data] = await once(worker, 'message');
  return data;
}

/**
 * The text of each file of a generated folder, by its path. The same model gives the same bytes.
 * `extension` is the path of the API's extend.ts from that folder.
 */
export async function emit(model: ApiModel, extension?: string): Promise<Map<string, string>> {
  const [printed, units, readme] = await Promise.all([dataOf(model), emitUnits(model, extension), emitReadme(model)]);
  const files = new Map([
    [README_FILE, readme],
    ['.gitattributes', GIT_ATTRIBUTES],
  ]);
  for (const { path, code, data } of units) {
    const members = [
      ...printMembers({ code: code.map(([file]) => file) }),
      ...(printed.get(path) ?? []),
      ...printMembers(data ?? {}),
    ];
    for (const [file, text] of code) files.set(file, text);
    const texts = code.map(([, text]) => text);
    files.set(path, withChecksum(`\t${members.join(',\n\t')}\n}\n`, texts));
  }
  if (extension) {
    const tools = model.tools.map((tool) => ({ tool: catalogTool(tool, model), paging: tool.reply?.paging }));
    files.set(EXTENSION_TYPES_FILE, emitExtensionTypes(tools)).set('.gitignore', `/${EXTENSION_TYPES_FILE}\n`);
  }
  return files;
}
