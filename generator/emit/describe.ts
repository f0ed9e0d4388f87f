import type { Language } from '../../runtime/declaration/api.js';
import type { Gate } from '../../runtime/declaration/safety.js';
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

/** At most `length` characters, ending with a sentence where one ends late enough. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length);
  const sentenceEnd = start.lastIndexOf('. ');
  if (sentenceEnd > length / 4) return start.slice(0, sentenceEnd + 1);
  return `${start.slice(0, -1).replace(/\s+\S*$|[\uD800-\uDBFF]$/, '')}…`;
}

/** The first paragraph of prose, without the addresses and tags that cost a model much and tell it little. */
export function leadOf(description = ''): string {
  const paragraphs = description.slice(0, 4000).split(/\n\s*\n/);
  const prose = paragraphs.find((paragraph) => /^\s*(?:<p>)?[^\s>#|<]/.test(paragraph)) ?? '';
  const plain = prose
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/<\/?(?:p|a|b|i|br|em|code|strong|ul|li)\b[^<>]*>/g, '')
    .replace(/\s+/g, ' ');
  return clip(plain.trim(), DETAIL_LENGTH);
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
