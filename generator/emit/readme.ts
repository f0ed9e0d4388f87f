import { toolFile } from '../../runtime/core/declaration/catalog.js';
import type { Gate, Safety } from '../../runtime/core/declaration/safety.js';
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

const GATE_NAMES: Record<Gate, string> = { none: 'none', confirm: 'confirm', approval: '**approval**' };
const NAMES_SHOWN = 6;

function listed(names: string[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map(markdownCode).join(', ');
  return names.length > NAMES_SHOWN ? `${shown} and more` : shown;
}

function gateRule({ gate, approveWhen, carries }: Safety): string {
  if (carries) return `${GATE_NAMES[gate]}, or that of the ${carries} call in it`;
  return GATE_NAMES[gate] + (approveWhen ? `; approval by ${listed(approveWhen.map(({ value }) => value))}` : '');
}

function maskRule({ secrets: { request = [], reply = [], reveal = [], whole } = {} }: Safety): string {
  const masked = whole ? 'every value' : listed([...request, ...reply.map((path) => `reply.${path}`)]);
  return [masked, reveal.length > 0 && `never ${listed(reveal)}`].filter(Boolean).join('; ');
}

function toolRow(tool: ToolModel): object {
  const { safety, review, request } = tool;
  const overruled = review?.doubt && review.declared ? `**Inferred as ${review.inferred}.** ` : '';
  return {
    name: tool.name,
    file: toolFile(tool),
    summary: markdownText(tool.summary) + (tool.deprecated ? ' (deprecated)' : ''),
    request: markdownCode(`${request.method} ${request.path}`),
    risk: safety.risk,
    gate: gateRule(safety),
    reason: overruled + markdownText(safety.reason),
    masked: maskRule(safety),
    scopes: safety.scopes.map(markdownCode).join(', '),
    retry: retryRule(safety),
    repeat: repeatRule(safety),
  };
}

/** In the order of a review. A tool is in the first that fits it. */
const SECTIONS: { title: string; advice: string; fits(tool: ToolModel): boolean }[] = [
  {
    title: 'Doubts',
    advice: 'Check each of these. Its risk rests on little evidence, or the overlay states less than is inferred.',
    fits: ({ review }) => review?.doubt === true,
  },
  {
    title: 'Writes that ask nobody',
    advice:
      'Raise any that moves money, loses data, stops a service, changes access, runs code or reaches many people.',
    fits: ({ safety }) => safety.risk !== 'read' && safety.gate !== 'approval',
  },
  {
    title: 'Writes that a person approves',
    advice: 'Lower one only if it does none of those things.',
    fits: ({ safety }) => safety.risk !== 'read',
  },
  { title: 'Reads', advice: 'These run at once. Raise any that changes something.', fits: () => true },
];

export function emitReadme({ api, tools, disabled }: ApiModel): string {
  const sections = SECTIONS.map((section) => ({ ...section, tools: [] as object[] }));
  for (const tool of tools.toSorted((a, b) => Number(a.group > b.group) - Number(a.group < b.group)))
    sections.find(({ fits }) => fits(tool))?.tools.push(toolRow(tool));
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
    sections,
    disabled: disabled.map(({ operationId, method, path }) => ({
      operationId: markdownCode(operationId),
      request: markdownCode(`${method} ${path}`),
    })),
  });
}
