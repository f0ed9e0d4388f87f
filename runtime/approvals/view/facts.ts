// The small parts that a write shows both in the list and on its own page.
import { html } from 'hono/html';
import type { Language } from '../../core/declaration/api.js';
import type { WriteView } from '../../writes/port.js';
import type { Messages, Standing } from '../messages.js';
import { type Icon, icon } from './icons.js';
import { type Html, visible } from './text.js';

export const LOOKS: Record<Standing, { tone: 'good' | 'bad' | 'caution' | 'quiet'; icon: Icon }> = {
  awaiting_approval: { tone: 'caution', icon: 'clock' },
  running: { tone: 'caution', icon: 'clock' },
  pending: { tone: 'caution', icon: 'clock' },
  unknown: { tone: 'caution', icon: 'question' },
  succeeded: { tone: 'good', icon: 'check' },
  declined: { tone: 'bad', icon: 'cross' },
  failed: { tone: 'bad', icon: 'cross' },
  rejected: { tone: 'quiet', icon: 'cross' },
  expired: { tone: 'quiet', icon: 'clock' },
};

/** A write that the API accepted is not done while its outcome is pending, or has failed. */
export function standingOf({ state, result }: WriteView): Standing {
  if (state !== 'succeeded') return state;
  return result?.outcome === 'pending' ? 'pending' : result?.outcome === 'failed' ? 'declined' : state;
}

export function badges(view: WriteView, words: Messages): Html {
  const standing = standingOf(view);
  const { tone, icon: name } = LOOKS[standing];
  const isRenamed = view.production && view.environment !== 'production';
  const environment = view.production
    ? html`<span class="badge production">${words.production}${isRenamed && html` · ${visible(view.environment)}`}</span>`
    : html`<span class="badge quiet">${visible(view.environment)}</span>`;
  return html`<p class="badges"><span class="badge ${tone}">${icon(name)}${words.standing[standing].title}</span>${environment}</p>`;
}

/** The server does not know the reader's time zone, so it names its own. */
export function timeOf(date: Date, language: Language): Html {
  const parts = { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit', timeZoneName: 'short' } as const;
  return html`<time datetime="${date.toISOString()}">${date.toLocaleString(language, parts)}</time>`;
}

export const secondsLeft = ({ expiresAt }: WriteView): number =>
  Math.max(0, Math.ceil(((expiresAt?.getTime() ?? 0) - Date.now()) / 1000));

export const timeLeft = (view: WriteView, words: Messages): string =>
  words.minutesLeft(Math.ceil(secondsLeft(view) / 60));
