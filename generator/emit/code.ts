import { type ApiDeclaration, type CatalogTool, toolFile } from '../../runtime/core/declaration/catalog.js';
import type { Paging } from '../../runtime/core/declaration/tool.js';
import type { ToolModel } from '../model.js';
import type { Emitted, ZodEmitter } from '../zod/emitter.js';
import { literal, print } from '../zod/print.js';
import { docComment, propertyKey, stringLiteral } from '../zod/text.js';
import { leadOf } from './describe.js';
import { NOTICE, render } from './template.js';

/** The value of a member of a tool's declaration. */
const member = (value: object): string => print(literal(value), 1);

export const schemaFile = (name: string): string => `schemas/${name}.ts`;

function importsFor({ helpers, callsZod, refs, typeRefs }: Emitted, schemasFolder: string): string[] {
  const importSchema = (name: string): string =>
    `import ${refs.includes(name) ? '' : 'type '}{ ${name} } from '${schemasFolder}/${name}.js';`;
  return [
    ...(helpers.length > 0 ? [`import { ${helpers.toSorted().join(', ')} } from 'opuntia/tool';`] : []),
    `import ${callsZod ? '' : 'type '}{ z } from 'zod';`,
    ...[...new Set([...refs, ...typeRefs])].sort().map(importSchema),
  ];
}

function toolComment({ request, description, deprecated }: ToolModel): string {
  const paragraphs = [`${request.method} ${request.path}`, leadOf(description), deprecated && 'Deprecated.'];
  return docComment(paragraphs.filter(Boolean).join('\n\n'));
}

export function emitTool(tool: ToolModel, reply: string | undefined, zod: ZodEmitter): string {
  const input = zod.expression(tool.input, 1);
  const typeRefs = reply ? [...input.typeRefs, reply] : input.typeRefs;
  const { risk, reason, gate, ...rest } = tool.safety;
  return render('generated/tool.ts', {
    header: `// ${NOTICE}`,
    imports: importsFor({ ...input, helpers: ['defineTool', ...input.helpers], typeRefs }, '../../schemas'),
    comment: toolComment(tool),
    name: stringLiteral(tool.name),
    operationId: stringLiteral(tool.operationId),
    summary: stringLiteral(tool.summary),
    safety: member({ risk, reason, gate, ...rest }),
    followUp: tool.followUp && member(tool.followUp),
    input: input.code,
    request: member(tool.request),
    reply: tool.reply && member(tool.reply),
    output: reply ?? 'unknown',
  });
}

export function emitSchema(name: string, zod: ZodEmitter): string {
  const emitted = zod.declaration(name);
  const others = (names: string[]): string[] => names.filter((other) => other !== name);
  return render('generated/schema.ts', {
    header: `// ${NOTICE}`,
    imports: importsFor({ ...emitted, refs: others(emitted.refs), typeRefs: others(emitted.typeRefs) }, '.'),
    declaration: emitted.code.trimEnd(),
  });
}

export const emitApi = (api: ApiDeclaration): string =>
  render('generated/api.ts', { header: `// ${NOTICE}`, settings: print(literal(api)) });

/** It lists every tool, so git is told to ignore it: two branches would both change it. */
export const EXTENSION_TYPES_FILE = 'tools.d.ts';

/** Tells `opuntia/extend` which tools an API has, so that a hand-written extend.ts is typed against them. */
export const emitExtensionTypes = (tools: { tool: CatalogTool; paging?: Paging }[]): string =>
  render('generated/tools.d.ts', {
    header: `// ${NOTICE}`,
    tools: tools.map(({ tool, paging }) => ({
      name: propertyKey(tool.name),
      module: stringLiteral(`./${toolFile(tool).replace(/\.ts$/, '.js')}`),
      // A tool that carries another call may be either, and `never` fits both.
      read: tool.carries ? 'never' : tool.risk === 'read',
      items: print(literal(paging?.items?.split('.') ?? [])),
      renamed: print(literal(Object.entries(tool.renamed ?? {}))),
    })),
  });
