// What a write and a plan show alike: their state, their environment, their time left and who asked.
import { html } from 'hono/html';
import { type Duplicate, earlierWrite } from '../effects/form.js';
import { formatTime } from '../effects/format.js';
import type { Notice } from '../i18n/shapes.js';
import type { PlanListing } from '../plans/types.js';
import type { WriteListing } from '../writes/types.js';
import { pathOf } from './address.js';
import { type Frame, type Html, type Icon, icon, visible } from './html.js';

export type Waiting = WriteListing | PlanListing;

export const idOf = (each: Waiting): string => ('operationId' in each ? each.operationId : each.planId);

export interface Look extends Notice {
  tone: 'good' | 'bad' | 'caution' | 'quiet';
  icon: Icon;
}

/** A write's state, with a success split by how far the API has got with it. */
export type Standing = WriteListing['state'] | 'pending' | 'declined';

export const TONES: Record<Standing, Pick<Look, 'tone' | 'icon'>> = {
  awaiting_approval: { tone: 'caution', icon: 'clock' },
  queued: { tone: 'quiet', icon: 'clock' },
  running: { tone: 'caution', icon: 'clock' },
  pending: { tone: 'caution', icon: 'clock' },
  unknown: { tone: 'caution', icon: 'question' },
  succeeded: { tone: 'good', icon: 'check' },
  declined: { tone: 'bad', icon: 'cross' },
  failed: { tone: 'bad', icon: 'cross' },
  rejected: { tone: 'quiet', icon: 'cross' },
  skipped: { tone: 'quiet', icon: 'cross' },
  expired: { tone: 'quiet', icon: 'clock' },
};

const OUTCOMES = { succeeded: 'succeeded', pending: 'pending', failed: 'declined', unreadable: 'unknown' } as const;

/** A write that the API accepted is not done while its outcome is pending, failed or unreadable. */
export function standingOf({ state, outcome }: WriteListing): Standing {
  return state === 'succeeded' && outcome ? OUTCOMES[outcome] : state;
}

export const lookOf = ({ words }: Frame, standing: Standing): Look => ({
  ...TONES[standing],
  ...words.standing[standing],
});

export const badge = ({ tone, icon: name, title }: Omit<Look, 'text'>): Html =>
  html`<span class="badge ${tone}">${icon(name)}${title}</span>`;

export const duplicateBadge = ({ words }: Frame): Html =>
  badge({ tone: 'bad', icon: 'warning', title: words.duplicate.mark });

export function environmentBadge({ words }: Frame, { production, environment }: Waiting): Html {
  if (!production) return html`<span class="badge quiet">${visible(environment)}</span>`;
  return html`<span class="badge production">${words.production}${environment !== 'production' && html` · ${visible(environment)}`}</span>`;
}

export const callout = ({ tone, icon: name }: Pick<Look, 'tone' | 'icon'>, title: string, more?: Html | false): Html =>
  html`<div class="callout ${tone}" role="${name === 'warning' ? 'alert' : 'status'}">${icon(name)}<div><strong>${visible(title)}</strong>${more}</div></div>`;

export const warning = (text: string | false | undefined): Html | undefined =>
  text ? callout({ tone: 'caution', icon: 'warning' }, text) : undefined;

export const timeOf = ({ locale }: Frame, date: Date): Html =>
  html`<time datetime="${date.toISOString()}">${formatTime(date, locale)}</time>`;

const minutesTo = (end: Date | undefined, start = Date.now()): number =>
  Math.max(0, Math.ceil(((end?.getTime() ?? 0) - start) / 60_000));

export const timeLeft = ({ words }: Frame, { expiresAt }: Waiting): string => words.minutesLeft(minutesTo(expiresAt));

export const timer = (frame: Frame, asked: Waiting): Html =>
  html`<label data-live="timer">${timeLeft(frame, asked)}
    <progress max="${minutesTo(asked.expiresAt, asked.createdAt.getTime())}" value="${minutesTo(asked.expiresAt)}"></progress></label>`;

export function particulars(frame: Frame, asked: Waiting): Html {
  const { callerLabel, createdAt, approvedBy } = asked;
  const { words } = frame;
  const rows = [
    [words.askedBy, visible(callerLabel)],
    [words.askedAt, timeOf(frame, createdAt)],
    [words.tool, 'tool' in asked && html`<code>${visible(asked.tool)}</code>`],
    [words.approvedBy, approvedBy && visible(approvedBy)],
  ];
  return html`<dl class="particulars">${rows.map(([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

/** What surrounds one write or plan on its page. */
export interface Visit {
  csrf: string;
  /** The ids of the others that wait for this person, oldest first. */
  others: string[];
  /** Says that the decision just made had no effect. */
  notice?: string;
}

export const nextButton = ({ words }: Frame, { others }: Visit): Html =>
  html`<div class="next" data-live="next">${others.length > 0 && html`<a class="button" href="${pathOf(others[0])}">${words.next(others.length)}${icon('arrow')}</a>`}</div>`;

/** A person is given a link to the earlier write, and has no use for its id. */
export const duplicateText = ({ locale }: Frame, duplicate: Duplicate): string =>
  earlierWrite({ ...duplicate, operationId: undefined }, locale).replace(/^./, (first) => first.toUpperCase());
