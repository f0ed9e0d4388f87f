import type { Diagnostic } from '../diagnostics.js';
import type { ApiModel, ToolModel } from '../model.js';
import { apiChanges } from './api-changes.js';
import type { Finding } from './finding.js';
import { pairTools, routeOf } from './pairing.js';
import { RULES, type RuleId, SEVERITIES, type Severity } from './rules.js';
import { gateSummary } from './safety-changes.js';
import { schemaChanges } from './schema-walk.js';
import { toolChanges } from './tool-changes.js';

export interface Change {
  rule: RuleId;
  severity: Severity;
  title: string;
  /** Each place where this same change was made. */
  fields: string[];
  detail?: string;
  /** The tools that feel it. Empty for a change to the whole API. */
  tools: string[];
}

export interface DiffReport {
  api: string;
  from: string;
  to: string;
  bump: 'major' | 'minor' | 'patch' | 'none';
  /** A change breaks callers or weakens safety. */
  blocking: boolean;
  /** The most urgent first. */
  changes: Change[];
  /** Where the overlay may no longer fit the new contract. */
  warnings: { code: string; message: string; place: string }[];
}

interface Located {
  finding: Finding;
  tools: string[];
}

function presenceChanges(tools: ToolModel[], verb: 'added' | 'removed', switchedOff: ApiModel['disabled']): Located[] {
  const routes = new Set(switchedOff.map(routeOf));
  return tools.map(({ name, request, safety, summary }) => {
    const plain = `${safety.risk === 'read' ? 'tool' : safety.risk}-${verb}` as const;
    const switched = verb === 'added' ? 'tool-enabled' : 'tool-disabled';
    const detail = `${request.method} ${request.path} (${gateSummary(safety)}): ${summary}`;
    return { finding: { rule: routes.has(routeOf(request)) ? switched : plain, detail }, tools: [name] };
  });
}

function findAll(before: ApiModel, after: ApiModel): Located[] {
  const { pairs, removed, added } = pairTools(before, after);
  const schemasOf = (part: 'input' | 'output'): Located[] =>
    schemaChanges(
      pairs.map(([old, now]) => ({ tool: now.name, before: old[part] ?? true, after: now[part] ?? true })),
      part === 'input' ? 'input' : 'reply',
      [before.schemas, after.schemas],
    );
  return [
    ...apiChanges(before, after).map((finding) => ({ finding, tools: [] })),
    ...presenceChanges(removed, 'removed', after.disabled),
    ...presenceChanges(added, 'added', before.disabled),
    ...pairs.flatMap(([old, now]) =>
      toolChanges({ api: before.api, tool: old }, { api: after.api, tool: now }).map((finding) => ({
        finding,
        tools: [now.name],
      })),
    ),
    ...schemasOf('input'),
    ...schemasOf('output'),
  ];
}

/** Contracts that copy a schema in place of sharing it make one change many times, so a field goes by its last key. */
function judge(found: Located[]): Change[] {
  const groups = new Map<string, { finding: Finding; fields: Set<string>; tools: Set<string> }>();
  for (const { finding, tools } of found) {
    const key = JSON.stringify([finding.rule, finding.field?.split('.').at(-1), finding.detail]);
    const group = groups.get(key) ?? { finding, fields: new Set(), tools: new Set() };
    groups.set(key, group);
    if (finding.field) group.fields.add(finding.field);
    for (const tool of tools) group.tools.add(tool);
  }
  return [...groups.values()]
    .map(({ finding: { rule, detail }, fields, tools }) => ({
      rule,
      severity: RULES[rule].severity,
      title: RULES[rule].title,
      fields: [...fields].sort((a, b) => a.length - b.length),
      detail,
      tools: [...tools].sort(),
    }))
    .sort(
      (a, b) =>
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || RULES[a.rule].order - RULES[b.rule].order,
    );
}

function bumpFor(changes: Change[]): DiffReport['bump'] {
  const has = (...severities: Severity[]): boolean => changes.some(({ severity }) => severities.includes(severity));
  if (has('safety', 'breaking')) return 'major';
  if (has('review', 'compatible')) return 'minor';
  return has('wording') ? 'patch' : 'none';
}

const isOverlays = ({ place: { pointer = '' } }: Diagnostic): boolean => /^\/actions\/|\/x-mcp\//.test(pointer);

/** What a user of the tools would feel on going from one version of an API to another. */
export function diffModels(before: ApiModel, after: ApiModel, warnings: Diagnostic[] = []): DiffReport {
  const changes = judge(findAll(before, after));
  const bump = bumpFor(changes);
  return {
    api: after.api.title,
    from: before.api.version,
    to: after.api.version,
    bump,
    blocking: bump === 'major',
    changes,
    warnings: warnings.filter(isOverlays).map(({ code, message, place: { file, line } }) => ({
      code,
      message,
      place: line ? `${file}:${line}` : file,
    })),
  };
}
