// Lays out a generated folder. No file is shared between operations, so that changes to two of them never conflict.

import { hash } from 'node:crypto';
import type { DataFile, JsonSchema } from '../../runtime/core/declaration/catalog.js';
import { API_DATA_FILE, API_FILE, toolFile } from '../../runtime/core/declaration/catalog.js';
import { constraintsOf, refName } from '../../runtime/schema/keywords.js';
import type { ApiModel } from '../model.js';
import { identifier, shortHash } from '../names.js';
import { buildSearchData } from '../search/search-data.js';
import { ZodEmitter } from '../zod/emitter.js';
import { catalogTool, referenceOf } from './catalog.js';
import { emitApi, emitSchema, emitTool, schemaFile } from './code.js';
import { EXTENSION_TYPES_FILE, emitExtensionTypes } from './extension-types.js';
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

/**
 * The text of each file of a generated folder, by its path. The same model gives the same bytes.
 * `extension` is the path of the API's extend.ts from that folder.
 */
export function emit(model: ApiModel, extension?: string): Map<string, string> {
  const { schemas, replies } = nameReplies(model);
  const zod = new ZodEmitter(schemas);
  const { tools: terms, ...search } = buildSearchData(model);
  const files = new Map([
    [README_FILE, emitReadme(model)],
    ['.gitattributes', GIT_ATTRIBUTES],
  ]);

  function add(path: string, code: [path: string, text: string][], data: Omit<DataFile, 'sha256' | 'code'>): void {
    for (const [file, text] of code) files.set(file, text);
    const texts = code.map(([, text]) => text);
    files.set(path, withChecksum(printMembers({ code: code.map(([file]) => file), ...data }), texts));
  }
  const schemaCode = (name: string): [string, string] => [schemaFile(name), emitSchema(name, zod)];

  add(API_DATA_FILE, [[API_FILE, emitApi({ ...model.api, extension })]], { guides: model.guides, search });
  const listed: Parameters<typeof emitExtensionTypes>[0] = [];
  for (const tool of model.tools) {
    const entry = catalogTool(tool, model);
    listed.push({ tool: entry, paging: tool.reply?.paging });
    const reply = replies.get(tool.name);
    const ownReply = reply && !Object.hasOwn(model.schemas, reply) ? [schemaCode(reply)] : [];
    add(`data/tools/${tool.name}.json`, [[toolFile(tool), emitTool(tool, reply, zod)], ...ownReply], {
      tool: entry,
      reference: referenceOf(tool, model),
      search: terms[tool.name],
    });
  }
  for (const [name, schema] of Object.entries(model.schemas))
    add(`data/schemas/${name}.json`, [schemaCode(name)], { schemas: { [name]: schema } });
  for (const disabled of model.disabled) {
    const { operationId } = disabled;
    add(`data/disabled/${identifier(operationId, 'op') ?? 'op'}-${shortHash(operationId)}.json`, [], { disabled });
  }
  if (extension)
    files.set(EXTENSION_TYPES_FILE, emitExtensionTypes(listed)).set('.gitignore', `/${EXTENSION_TYPES_FILE}\n`);
  return files;
}
