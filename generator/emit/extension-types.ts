// Tells `opuntia/extend` which tools an API has, so that a hand-written extend.ts is typed against them.
import { type CatalogTool, toolFile } from '../../runtime/core/declaration/catalog.js';
import type { Paging } from '../../runtime/core/declaration/tool.js';
import { literal, print } from '../zod/print.js';
import { propertyKey, stringLiteral } from '../zod/text.js';
import { NOTICE, render } from './template.js';

/** It lists every tool, so git is told to ignore it: two branches would both change it. */
export const EXTENSION_TYPES_FILE = 'tools.d.ts';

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
