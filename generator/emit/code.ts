import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import type { ToolModel } from '../model.js';
import type { Emitted, ZodEmitter } from '../zod/emitter.js';
import { docComment, stringLiteral } from '../zod/text.js';
import { leadOf } from './describe.js';
import { printLiteral } from './print.js';
import { NOTICE, render } from './template.js';

const MARGIN = '  ';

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
  const input = zod.expression(tool.input);
  const typeRefs = reply ? [...input.typeRefs, reply] : input.typeRefs;
  const { risk, reason, gate, ...rest } = tool.safety;
  return render('generated/tool.ts', {
    header: `// ${NOTICE}`,
    imports: importsFor({ ...input, helpers: ['defineTool', ...input.helpers], typeRefs }, '../../schemas'),
    comment: toolComment(tool),
    name: stringLiteral(tool.name),
    operationId: stringLiteral(tool.operationId),
    summary: stringLiteral(tool.summary),
    safety: printLiteral({ risk, reason, gate, ...rest }, MARGIN),
    followUp: tool.followUp && printLiteral(tool.followUp, MARGIN),
    input: input.code.replace(/\n(?=.)/g, `\n${MARGIN}`),
    request: printLiteral(tool.request, MARGIN),
    reply: tool.reply && printLiteral(tool.reply, MARGIN),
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

export const emitApi = (api: ApiSettings): string =>
  render('generated/api.ts', { header: `// ${NOTICE}`, settings: printLiteral(api) });
