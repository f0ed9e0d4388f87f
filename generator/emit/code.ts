import type { ToolModel } from '../model.js';
import { NOTICE } from '../output/notice.js';
import type { ZodEmitter } from '../zod/emitter.js';
import { docComment, stringLiteral } from '../zod/text.js';
import { leadOf } from './describe.js';
import { printLiteral } from './print.js';
import { render } from './template.js';

const MARGIN = '  ';

export const schemaFile = (name: string): string => `schemas/${name}.ts`;

const faceImport = (names: string[]): string[] =>
  names.length > 0 ? [`import { ${names.toSorted().join(', ')} } from 'opuntia/tool';`] : [];

const ZOD_IMPORT = "import { z } from 'zod';";

function toolComment({ request, description, deprecated }: ToolModel): string {
  const paragraphs = [`${request.method} ${request.path}`, leadOf(description), deprecated && 'Deprecated.'];
  return docComment(paragraphs.filter(Boolean).join('\n\n')).trimEnd();
}

export function emitTool(tool: ToolModel, reply: string | undefined, zod: ZodEmitter): string {
  const { code, refs, helpers } = zod.expression(tool.input);
  const schemaImports = [...new Set(reply ? [...refs, reply] : refs)]
    .sort()
    .map((name) => `import ${refs.includes(name) ? '' : 'type '}{ ${name} } from '../../schemas/${name}.js';`);
  const { risk, reason, gate, ...rest } = tool.safety;
  return render('generated/tool.ts', {
    header: `// ${NOTICE}`,
    imports: [...faceImport(['defineTool', ...helpers]), ZOD_IMPORT, ...schemaImports],
    comment: toolComment(tool),
    name: stringLiteral(tool.name),
    operationId: stringLiteral(tool.operationId),
    summary: stringLiteral(tool.summary),
    safety: printLiteral({ risk, reason, gate, ...rest }, MARGIN),
    followUp: tool.followUp && printLiteral(tool.followUp, MARGIN),
    input: code.replace(/\n(?=.)/g, `\n${MARGIN}`),
    request: printLiteral(tool.request, MARGIN),
    reply: tool.reply && printLiteral(tool.reply, MARGIN),
    output: reply ?? 'unknown',
  });
}

export function emitSchema(name: string, zod: ZodEmitter): string {
  const { code, refs, helpers } = zod.declaration(name);
  const others = refs.filter((ref) => ref !== name).sort();
  return render('generated/schema.ts', {
    header: `// ${NOTICE}`,
    imports: [...faceImport(helpers), ZOD_IMPORT, ...others.map((ref) => `import { ${ref} } from './${ref}.js';`)],
    declaration: code.trimEnd(),
  });
}
