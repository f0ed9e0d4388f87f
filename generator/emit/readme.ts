import { toolFile } from '../../runtime/core/declaration/catalog.js';
import type { Safety } from '../../runtime/core/declaration/safety.js';
import type { ApiModel, ToolModel } from '../model.js';
import { settingsTable } from '../settings.js';
import { markdownCode, markdownText } from './markdown.js';
import { NOTICE, render } from './template.js';

function retryRule({ risk, idempotency }: Safety): string {
  if (risk === 'read') return 'yes';
  return idempotency?.honoured ? `with the same ${markdownCode(idempotency.header)}` : 'never';
}

function repeatRule({ risk, repeatable }: Safety): string {
  if (risk === 'read') return '';
  return repeatable ? 'sent' : 'stopped';
}

function toolRow(tool: ToolModel): object {
  const { risk, gate, scopes } = tool.safety;
  return {
    name: tool.name,
    file: toolFile(tool),
    summary: markdownText(tool.summary) + (tool.deprecated ? ' (deprecated)' : ''),
    request: markdownCode(`${tool.request.method} ${tool.request.path}`),
    risk: risk === 'destructive' ? `**${risk}**` : risk,
    gate,
    scopes: scopes.map(markdownCode).join(', '),
    retry: retryRule(tool.safety),
    repeat: repeatRule(tool.safety),
  };
}

export function emitReadme({ api, tools, disabled }: ApiModel): string {
  const rows = new Map<string, object[]>(
    [...new Set(tools.map(({ group }) => group))].sort().map((name) => [name, []]),
  );
  for (const tool of tools) rows.get(tool.group)?.push(toolRow(tool));
  return render('generated/README.md', {
    notice: NOTICE,
    title: markdownText(api.title),
    version: markdownCode(api.version),
    environments: Object.entries(api.environments).map(([name, { baseUrl, production }]) => ({
      name: markdownCode(name),
      address: baseUrl === undefined ? 'Not published: set the base URL' : markdownCode(baseUrl),
      production: production ? 'yes' : 'no',
    })),
    settings: settingsTable(api),
    groups: [...rows].map(([name, groupTools]) => ({ name: markdownCode(name), tools: groupTools })),
    disabled: disabled.map(({ operationId, method, path }) => ({
      operationId: markdownCode(operationId),
      request: markdownCode(`${method} ${path}`),
    })),
  });
}
