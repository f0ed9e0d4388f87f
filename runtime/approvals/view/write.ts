// One write: what it does, exactly what it sends, and what the person can do about it.
import { html } from 'hono/html';
import type { ShownRequest } from '../../api/port.js';
import type { ApiSettings, Language } from '../../core/declaration/api.js';
import type { WriteView } from '../../writes/port.js';
import { MESSAGES, type Messages } from '../messages.js';
import { pathOfWrite, ROOT } from '../paths.js';
import { badges, LOOKS, secondsLeft, standingOf, timeLeft, timeOf } from './facts.js';
import { icon } from './icons.js';
import type { Screen } from './layout.js';
import { type Html, jsonBlock, visible } from './text.js';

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

function duplicateWarning({ duplicateOf: twin }: WriteView, language: Language): Html | undefined {
  const words = MESSAGES[language].duplicate;
  return (
    twin &&
    html`<div class="callout bad" role="alert">${icon('warning')}<div>
      <strong>${words.title}</strong>
      <p>${twin.state === 'succeeded' ? words.succeeded : words.undecided}
        <a href="${pathOfWrite(twin.operationId)}">${words.see}</a> (${timeOf(twin.at, language)})</p>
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
    html`<form method="post" action="${pathOfWrite(view.operationId)}/${action}">
      <input type="hidden" name="csrf" value="${csrf}">
      <input type="hidden" name="warnedOf" value="${view.duplicateOf?.operationId}">
      <button class="${className}">${label}</button>
    </form>`;
  if (view.state === 'unknown') {
    return html`<footer class="decide"><p class="aside">${words.settleAdvice}</p>
      ${choice('did-not-happen', words.didNotHappen)}${choice('happened', words.happened)}</footer>`;
  }
  const lifetime = Math.ceil(((view.expiresAt?.getTime() ?? 0) - view.createdAt.getTime()) / 1000);
  return (
    view.state === 'awaiting_approval' &&
    html`<footer class="decide">
      <label class="aside">${timeLeft(view, words)}<progress max="${lifetime}" value="${secondsLeft(view)}"></progress></label>
      ${choice('reject', words.reject)}${choice('approve', words.approve, view.duplicateOf ? 'primary risky' : 'primary')}
    </footer>`
  );
}

function particulars(view: WriteView, language: Language): Html {
  const words = MESSAGES[language];
  const rows = [
    [words.askedBy, visible(view.callerLabel)],
    [words.askedAt, timeOf(view.createdAt, language)],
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
  recordIsLate?: boolean;
}

export function writeScreen({ language }: ApiSettings, view: WriteView, page: Surroundings): Screen {
  const words = MESSAGES[language];
  const isWaiting = view.state === 'awaiting_approval';
  return {
    title: words.standing[standingOf(view)].title,
    operationId: view.operationId,
    refreshSeconds: refreshSeconds(view),
    body: html`<article class="card ${view.production && 'live'}">
      <div class="content">
        ${badges(view, words)}
        <h1>${visible(view.effect)}</h1>
        ${isWaiting ? html`<p class="lead">${words.standing.awaiting_approval.text}</p>` : outcome(view, words)}
        ${isWaiting && duplicateWarning(view, language)}
        ${isWaiting && view.approvalUsed && !view.duplicateOf && html`<p class="callout caution">${words.approvalUsed}</p>`}
        ${requestSection(view.request, words)}
      </div>
      <div>
        <div class="content rest">
          ${dataSection(words.reply, view.result?.data)}
          ${dataSection(words.record, view.record)}
          ${page.recordIsLate && html`<p class="aside">${words.recordIsLate}</p>`}
          ${particulars(view, language)}
        </div>
        ${decisions(view, words, page.csrf)}
      </div>
    </article>
    <p class="below"><code>${view.operationId}</code>${page.others > 0 && html`<a href="${ROOT}">${words.others(page.others)}${icon('arrow')}</a>`}</p>`,
  };
}
