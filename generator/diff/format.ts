import { markdownCode, markdownText, oneLine } from '../emit/markdown.js';
import type { Change, DiffReport } from './diff.js';
import type { Severity } from './rules.js';

export const DIFF_FORMATS = ['text', 'markdown', 'json'] as const;
export type DiffFormat = (typeof DIFF_FORMATS)[number];

interface Style {
  text(text: string): string;
  code(text: string): string;
  heading(text: string, level: number): string;
  bullet: string;
}

const STYLES: Record<'text' | 'markdown', Style> = {
  text: {
    text: oneLine,
    code: oneLine,
    heading: (text, level) => (level === 3 ? text.toUpperCase() : level > 3 ? `  ${text}` : text),
    bullet: '    - ',
  },
  markdown: {
    text: markdownText,
    code: markdownCode,
    heading: (text, level) => `${'#'.repeat(level)} ${text}`,
    bullet: '- ',
  },
};

/** `lines` caps each rule's list, so that the report stays readable. */
const SECTIONS: Record<Severity, { title: string; lines: number }> = {
  safety: { title: 'Weakened safety', lines: Number.POSITIVE_INFINITY },
  breaking: { title: 'Breaking', lines: 20 },
  review: { title: 'To review', lines: 30 },
  compatible: { title: 'Compatible', lines: 15 },
  wording: { title: 'Wording that a model reads', lines: 10 },
};
const NAMES_SHOWN = 3;
const FIELDS_SHOWN = 12;
const DETAIL_SHOWN = 240;

/** Weakened safety is never cut, and nor is what names a write that a reviewer has not seen. */
const isUncut = ({ severity, rule }: Change): boolean =>
  severity === 'safety' || ['destructive-added', 'write-added', 'write-moved', 'risk-raised'].includes(rule);

function groupBy(changes: Change[], keyOf: (change: Change) => string): [Change, ...Change[]][] {
  const groups = new Map<string, [Change, ...Change[]]>();
  for (const change of changes) {
    const key = keyOf(change);
    if (!groups.get(key)?.push(change)) groups.set(key, [change]);
  }
  return [...groups.values()];
}

function listed(names: string[], most: number, { code }: Style): string {
  const rest = names.length - most;
  return names.slice(0, most).map(code).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** One line for the changes that differ only in their place. */
function lineFor(changes: [Change, ...Change[]], style: Style): string {
  const [{ detail = '' }] = changes;
  const cap = (most: number): number => (isUncut(changes[0]) ? Number.POSITIVE_INFINITY : most);
  const fields = changes.flatMap((change) => change.fields.slice(0, cap(1)));
  const tools = listed([...new Set(changes.flatMap((change) => change.tools))], cap(NAMES_SHOWN), style);
  const excerpt = detail.length > cap(DETAIL_SHOWN) ? `${detail.slice(0, DETAIL_SHOWN)}…` : detail;
  const subject = fields.length > 0 ? listed(fields, cap(detail ? NAMES_SHOWN : FIELDS_SHOWN), style) : tools;
  const where = fields.length > 0 && tools ? ` (in ${tools})` : '';
  return `${style.bullet}${[subject + where, style.text(excerpt)].filter(Boolean).join(': ')}`;
}

function section(severity: Severity, changes: Change[], style: Style): string[] {
  const { title, lines: limit } = SECTIONS[severity];
  const rules = groupBy(changes, ({ rule }) => rule).map((alike) => {
    const lines = groupBy(alike, ({ detail, tools }) => detail ?? tools.join());
    const most = isUncut(alike[0]) ? lines.length : limit;
    const rest = lines.length - most;
    return [
      style.heading(alike[0].title, 4),
      ...lines.slice(0, most).map((line) => lineFor(line, style)),
      ...(rest > 0 ? [`${style.bullet}and ${rest} more, which ${style.code('--format json')} lists`] : []),
    ].join('\n');
  });
  return [style.heading(`${title} (${changes.length})`, 3), ...rules];
}

export function formatDiff(report: DiffReport, format: DiffFormat): string {
  if (format === 'json') return `${JSON.stringify(report, null, 2)}\n`;
  const style = STYLES[format];
  const { api, from, to, bump, changes, warnings } = report;
  const warned = warnings.map(({ message, place }) => `${style.bullet}${style.text(message)} (${style.code(place)})`);
  const sections = groupBy(changes, ({ severity }) => severity);
  const counts = sections.map((group) => `${SECTIONS[group[0].severity].title}: ${group.length}.`);
  return `${[
    style.heading(style.text(`${api}: ${from} → ${to}`), 2),
    bump === 'none'
      ? 'No change that a user of the tools would feel.'
      : `Suggested version bump: ${bump}. ${counts.join(' ')}`,
    ...(warned.length > 0
      ? [style.heading(`Warnings about the overlay (${warned.length})`, 3), warned.join('\n')]
      : []),
    ...sections.flatMap((group) => section(group[0].severity, group, style)),
  ].join('\n\n')}\n`;
}
