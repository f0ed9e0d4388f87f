// A write on its own page and in the list: what it does, exactly what it sends, and what the person can do about it.
import { html } from 'hono/html';
import type { ShownRequest } from '../api/client.js';
import { formatTime } from '../effects/format.js';
import type { WriteListing, WriteView } from '../writes/types.js';
import { pathOf, ROOT } from './address.js';
import { card, type Frame, form, type Html, type Icon, icon, jsonBlock, type Screen, visible } from './html.js';
import type { Messages, Standing } from './messages.js';

const LOOKS: Record<Standing, { tone: 'good' | 'bad' | 'caution' | 'quiet'; icon: Icon }> = {
  awaiting_approval: { tone: 'caution', icon: 'clock' },
  queued: { tone: 'quiet', icon: 'clock' },
  skipped: { tone: 'quiet', icon: 'cross' },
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
function standingOf({ state, outcome }: WriteListing): Standing {
  if (state !== 'succeeded') return state;
  return outcome === 'pending' ? 'pending' : outcome === 'failed' ? 'declined' : state;
}

function badges(view: WriteListing, words: Messages): Html {
  const standing = standingOf(view);
  const { tone, icon: name } = LOOKS[standing];
  const isRenamed = view.production && view.environment !== 'production';
  const environment = view.production
    ? html`<span class="badge production">${words.production}${isRenamed && html` · ${visible(view.environment)}`}</span>`
    : html`<span class="badge quiet">${visible(view.environment)}</span>`;
  return html`<p class="badges"><span class="badge ${tone}">${icon(name)}${words.standing[standing].title}</span>${environment}</p>`;
}

const timeOf = (date: Date, { locale }: Frame): Html =>
  html`<time datetime="${date.toISOString()}">${formatTime(date, locale)}</time>`;

const secondsLeft = ({ expiresAt }: WriteListing): number =>
  Math.max(0, Math.ceil(((expiresAt?.getTime() ?? 0) - Date.now()) / 1000));

const timeLeft = (view: WriteListing, words: Messages): string => words.minutesLeft(Math.ceil(secondsLeft(view) / 60));

const LIST_REFRESH_SECONDS = 15;
const UNDER_WAY_REFRESH_SECONDS = 5;
/** A bank may take days, and a forgotten tab must not poll it for that long. */
const FOLLOW_MS = 20 * 60_000;

const pairs = (entries: [string, string][]): Html | false =>
  entries.length > 0 &&
  html`<dl class="pairs">${entries.map(([name, value]) => html`<dt>${visible(name)}</dt><dd>${visible(value)}</dd>`)}</dl>`;

/** The query is shown a second time, decoded, because nobody can check `%2C` by eye. */
function requestSection({ method, url, headers = {}, body }: ShownRequest, words: Messages): Html {
  return html`<section>
    <h2>${words.request}</h2>
    <div class="code">
      <p class="address"><b>${visible(method)}</b> ${visible(url)}</p>
      ${pairs([...(URL.parse(url)?.searchParams ?? [])])}
      ${pairs(Object.entries(headers))}
      ${body !== undefined && jsonBlock(body)}
    </div>
  </section>`;
}

/** Only what the API said may scroll out of sight. The request never does. */
const dataSection = (title: string, value: unknown): Html | false =>
  value !== undefined &&
  value !== null &&
  html`<section><h2>${title}</h2><div class="code scroll" tabindex="0">${jsonBlock(value)}</div></section>`;

function duplicateWarning({ duplicate: earlier }: WriteView, frame: Frame): Html | undefined {
  const words = frame.words.duplicate;
  return (
    earlier &&
    html`<div class="callout bad" role="alert">${icon('warning')}<div>
      <strong>${words.title}</strong>
      <p>${earlier.state === 'succeeded' ? words.succeeded : words.undecided}
        <a href="${pathOf(earlier.operationId)}">${words.see}</a> (${timeOf(earlier.at, frame)})</p>
    </div></div>`
  );
}

function outcome(view: WriteView, words: Messages): Html {
  const standing = standingOf(view);
  const { tone, icon: name } = LOOKS[standing];
  const { result } = view;
  const hasReason = result?.ok === false && standing !== 'rejected' && standing !== 'expired';
  return html`<div class="callout ${tone}" role="status">${icon(name)}<div>
    <strong>${words.standing[standing].text}</strong>
    ${hasReason && html`<p>${visible(result.message)}</p>`}
  </div></div>`;
}

function decisions(view: WriteView, words: Messages, csrf: string): Html | false {
  const choice = (action: string, label: string, className = ''): Html =>
    form(
      `${pathOf(view.operationId)}/${action}`,
      { csrf, seen: view.seen },
      html`<button class="${className}">${label}</button>`,
    );
  if (view.state === 'unknown') {
    return html`<footer class="decide"><p class="aside">${words.settleAdvice}</p>
      ${choice('did-not-happen', words.didNotHappen)}${choice('happened', words.happened)}</footer>`;
  }
  const lifetime = Math.ceil(((view.expiresAt?.getTime() ?? 0) - view.createdAt.getTime()) / 1000);
  return (
    view.state === 'awaiting_approval' &&
    html`<footer class="decide">
      <label class="aside">${timeLeft(view, words)}<progress max="${lifetime}" value="${secondsLeft(view)}"></progress></label>
      ${choice('reject', words.reject)}${choice('approve', words.approve, view.duplicate ? 'primary risky' : 'primary')}
    </footer>`
  );
}

function particulars(view: WriteView, frame: Frame): Html {
  const { words } = frame;
  const rows = [
    [words.askedBy, visible(view.callerLabel)],
    [words.askedAt, timeOf(view.createdAt, frame)],
    [words.tool, html`<code>${visible(view.tool)}</code>`],
    ...(view.approvedBy ? [[words.approvedBy, visible(view.approvedBy)]] : []),
  ];
  return html`<dl class="particulars">${rows.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

/** A waiting write loads again as each minute runs out, so the time left is true and an expiry shows by itself. */
function refreshSeconds(view: WriteView): number | undefined {
  if (view.state === 'awaiting_approval') return (Math.max(secondsLeft(view) - 1, 0) % 60) + 2;
  const isFollowed = standingOf(view) === 'pending' && Date.now() - view.createdAt.getTime() < FOLLOW_MS;
  return view.state === 'running' || isFollowed ? UNDER_WAY_REFRESH_SECONDS : undefined;
}

interface Surroundings {
  csrf: string;
  /** How many other writes wait for this person. */
  others: number;
}

export function writeScreen(frame: Frame, view: WriteView, page: Surroundings): Screen {
  const { words } = frame;
  const isWaiting = view.state === 'awaiting_approval';
  return {
    title: words.standing[standingOf(view)].title,
    refreshSeconds: refreshSeconds(view),
    body: html`<article class="card ${view.production && 'live'}">
      <div class="content">
        ${badges(view, words)}
        <h1>${visible(view.effect)}</h1>
        ${isWaiting ? html`<p class="lead">${words.standing.awaiting_approval.text}</p>` : outcome(view, words)}
        ${isWaiting && duplicateWarning(view, frame)}
        ${requestSection(view.request, words)}
      </div>
      <div>
        <div class="content rest">
          ${dataSection(words.reply, view.result?.data)}
          ${dataSection(words.record, view.record)}
          ${particulars(view, frame)}
        </div>
        ${decisions(view, words, page.csrf)}
      </div>
    </article>
    <p class="below"><code>${view.operationId}</code>${page.others > 0 && html`<a href="${ROOT}">${words.others(page.others)}${icon('arrow')}</a>`}</p>`,
  };
}
export function listScreen(frame: Frame, views: WriteListing[]): Screen {
  const { words } = frame;
  const item = (view: WriteListing): Html => html`<li><a href="${pathOf(view.operationId)}">
    <div>
      ${badges(view, words)}
      <strong>${visible(view.effect)}</strong>
      <p class="aside">${timeOf(view.createdAt, frame)}${view.state === 'awaiting_approval' && ` · ${timeLeft(view, words)}`}</p>
    </div>${icon('arrow')}
  </a></li>`;
  const body =
    views.length > 0
      ? html`<h1 class="heading">${words.listTitle}</h1><ul class="card list">${views.map(item)}</ul>`
      : card('check', 'good', words.nothingWaits.title, html`<p>${words.nothingWaits.text}</p>`);
  return { title: words.listTitle, body, refreshSeconds: LIST_REFRESH_SECONDS };
}
