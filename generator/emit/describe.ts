import type { Language } from '../../runtime/core/declaration/api.js';
import type { Gate } from '../../runtime/core/declaration/safety.js';
import { shorten } from '../../runtime/schema/outline.js';
import type { ToolModel } from '../model.js';

const SUMMARY_LENGTH = 300;
const REQUEST_LENGTH = 300;
const DETAIL_LENGTH = 240;

const NOTES: Record<Language, Record<Gate | 'deprecated', string>> = {
  en: {
    deprecated: 'Deprecated.',
    none: '',
    confirm: 'Only previews without confirm.',
    approval: 'Only previews without confirm; a person must approve.',
  },
  'pt-BR': {
    deprecated: 'Obsoleta.',
    none: '',
    confirm: 'Sem confirm, só mostra a prévia.',
    approval: 'Sem confirm, só mostra a prévia; uma pessoa precisa aprovar.',
  },
};

/** At most `length` characters, cut between words where the text has any. */
export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/\s+\S*$|[\uD800-\uDBFF]$/, '')}…`;

/** The start of the first paragraph that is prose, and not a heading, a callout or a table. */
export function leadOf(description = ''): string {
  const prose = description.split(/\n\s*\n/, 6).find((paragraph) => /^\s*(?:<p>)?[^\s>#|<]/.test(paragraph));
  return shorten(prose ?? '', DETAIL_LENGTH);
}

const asSentence = (text: string): string => (/[.!?:…]$/.test(text) ? text : `${text}.`);

/** What a model reads in `tools/list`. The whole description is in the reference. */
export function describeTool(tool: ToolModel, language: Language): string {
  const notes = NOTES[language];
  const summary = asSentence(clip(tool.summary, SUMMARY_LENGTH));
  const lead = leadOf(tool.description);
  const repeatsSummary = lead.toLowerCase().startsWith(summary.slice(0, -1).toLowerCase());
  return [
    tool.deprecated && notes.deprecated,
    !repeatsSummary && summary,
    lead && asSentence(lead),
    `(${clip(`${tool.request.method} ${tool.request.path}`, REQUEST_LENGTH)})`,
    notes[tool.safety.gate],
  ]
    .filter(Boolean)
    .join(' ');
}
