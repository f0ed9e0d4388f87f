// The text of an approval form. Some clients show only its first three lines, and some render it as Markdown.
import { stringifyJson } from '../core/json.js';
import { MESSAGES } from '../i18n/index.js';
import type { Effect } from './describe.js';
import { formatCount, formatTime, formatTotals, type Locale, type Money } from './format.js';
import { codeBlock, escapeMarkdown, shortened, visible, wrap } from './text.js';

const COLUMNS = 76;
const FIRST_LINES = 3;
const MAX_FACT_LENGTH = 120;

/** An earlier write that had, or may have had, the same effect. */
export interface Duplicate {
  kind: 'identical' | 'similar';
  state: string;
  at: Date;
  /** Absent for another caller's write. */
  operationId?: string;
}

interface Surroundings {
  production: boolean;
  environment: string;
  approvalUrl?: string;
}

export interface WriteQuestion extends Surroundings {
  effect: Effect;
  request: { method: string; url: string; headers?: Record<string, string>; body?: unknown };
  duplicate?: Duplicate;
  recordProblem?: 'missing' | 'unreadable';
  /** The person is being asked again, because the record is no longer as they saw it. */
  recordChanged?: boolean;
  /** Why a person is asked, where a rule or a hook says so. */
  reason?: string;
}

export interface PlanQuestion extends Surroundings {
  count: number;
  totals: Money[];
  /** The sentences of its first writes. */
  sample: string[];
  duplicates: number;
}

/** Only an identical write that is known to have succeeded makes a certain duplicate. */
function duplicateLabel({ kind, state }: Pick<Duplicate, 'kind' | 'state'>, locale: Locale): string {
  const { duplicate } = MESSAGES[locale.language].effects;
  return kind === 'identical' && state === 'succeeded' ? duplicate.certain : duplicate.possible;
}

/** Says when the other write was, and how it ended. */
export function earlierWrite({ kind, state, at, operationId }: Duplicate, locale: Locale): string {
  const { duplicate } = MESSAGES[locale.language].effects;
  const write = duplicate[kind] + (operationId ? ` (${operationId})` : '');
  if (state === 'awaiting_approval' || state === 'queued') return duplicate.unsent(write);
  return (state === 'succeeded' ? duplicate.succeeded : duplicate.inDoubt)(write, formatTime(at, locale));
}

export const duplicateWarning = (earlier: Duplicate, locale: Locale): string =>
  `${duplicateLabel(earlier, locale)}: ${earlierWrite(earlier, locale)}`;

export function planSentence({ count, totals }: Pick<PlanQuestion, 'count' | 'totals'>, locale: Locale): string {
  return MESSAGES[locale.language].effects.plan(count, formatCount(count, locale), formatTotals(totals, locale));
}

const paragraph = (text: string): string => wrap(visible(text), COLUMNS).map(escapeMarkdown).join('\n');

/** The warnings take the first line. The amount joins them unless the sentence gets to it in time. */
function opening(warnings: (string | false | undefined)[], sentence: string, amount: string): string {
  const flags = warnings.filter(Boolean);
  const lines = wrap(visible(sentence), COLUMNS);
  const inView = lines.slice(0, FIRST_LINES - Math.min(flags.length, 1));
  if (!inView.some((line) => line.includes(amount))) flags.push(amount);
  return [...(flags.length > 0 ? wrap(flags.join(' · '), COLUMNS) : []), ...lines].map(escapeMarkdown).join('\n');
}

function closing({ environment, approvalUrl }: Surroundings, locale: Locale): string {
  const words = MESSAGES[locale.language].effects;
  const page = approvalUrl ? `\n${words.onThePage} ${approvalUrl}` : '';
  return paragraph(`${words.environment}: ${environment}`) + page;
}

/** The record's facts may be cut. The request never is. */
export function formText(question: WriteQuestion, locale: Locale): string {
  const { effect, request, duplicate, production, recordProblem, recordChanged, reason } = question;
  const words = MESSAGES[locale.language].effects;
  const warnings = [
    duplicate && duplicateLabel(duplicate, locale),
    production && words.production,
    recordChanged ? words.recordFlags.changed : recordProblem && words.recordFlags[recordProblem],
  ];
  const facts = Object.entries(effect.shown).map(([field, value]) => shortened(`${field}: ${value}`, MAX_FACT_LENGTH));
  const sent = [
    `${request.method} ${request.url}`,
    ...Object.entries(request.headers ?? {}).map(([name, value]) => `${name}: ${value}`),
    ...(request.body === undefined ? [] : [stringifyJson(request.body)]),
  ];
  const notes = [
    duplicate && `${duplicateWarning(duplicate, locale)} ${words.duplicate.again}`,
    recordChanged && words.record.changed,
    recordProblem && words.record[recordProblem],
    reason,
  ];
  return [
    opening(warnings, effect.sentence, formatTotals(effect.amount ? [effect.amount] : [], locale)),
    ...notes.flatMap((note) => (note ? paragraph(note) : [])),
    `${words.request}\n${codeBlock(sent)}`,
    ...(facts.length > 0 ? [`${words.facts}\n${codeBlock(facts)}`] : []),
    closing(question, locale),
  ].join('\n\n');
}

export function planFormText(question: PlanQuestion, locale: Locale): string {
  const { count, sample, duplicates, production } = question;
  const words = MESSAGES[locale.language].effects;
  const warnings = [duplicates > 0 && words.duplicate.inPlan(duplicates), production && words.production];
  const rest = count > sample.length ? [words.andMore(count - sample.length).trim()] : [];
  return [
    opening(warnings, `${planSentence(question, locale)} ${words.firstOfPlan} ${sample[0] ?? ''}`, ''),
    ...(duplicates > 0 ? [paragraph(words.duplicate.leftOut)] : []),
    codeBlock([...sample, ...rest]),
    closing(question, locale),
  ].join('\n\n');
}
