// One write: what it does, exactly what it sends, and what the person can do about it.
import { html } from 'hono/html';
import type { ShownRequest } from '../api/client.js';
import { formatTime } from '../effects/format.js';
import { MESSAGES } from '../i18n/index.js';
import type { WriteView } from '../writes/types.js';
import { pathOf } from './address.js';
import { card, type Frame, form, type Html, jsonBlock, type Screen, visible } from './html.js';
import {
  badge,
  callout,
  duplicateText,
  environmentBadge,
  type Look,
  lookOf,
  nextButton,
  particulars,
  standingOf,
  timer,
  type Visit,
  warning,
} from './parts.js';

export const VERDICTS = { happened: 'succeeded', 'did-not-happen': 'failed' } as const;
export type Verdict = keyof typeof VERDICTS;

const pairs = (entries: [string, string | Html][], className = ''): Html | false =>
  entries.length > 0 &&
  html`<dl class="pairs ${className}">${entries.map(([name, value]) => html`<dt>${visible(name)}</dt><dd>${typeof value === 'string' ? visible(value) : value}</dd>`)}</dl>`;

const section = (title: string, content: Html | false): Html | false =>
  content && html`<section><h2>${title}</h2>${content}</section>`;

/** The query is shown a second time, decoded, because nobody can check `%2C` by eye. */
const requestBlock = ({ method, url, headers = {}, body }: ShownRequest): Html =>
  html`<div class="code">
    <p class="address"><b>${visible(method)}</b> ${visible(url)}</p>
    ${pairs([...(URL.parse(url)?.searchParams ?? [])])}
    ${pairs(Object.entries(headers))}
    ${body !== undefined && jsonBlock(body)}
  </div>`;

/** Only what the API said may be folded away. The request never is. */
const folded = (title: string, value: unknown): Html | false =>
  value !== undefined &&
  value !== null &&
  html`<details><summary>${title}</summary><div class="code">${jsonBlock(value)}</div></details>`;

const changeTable = ({ changes }: WriteView): Html | false =>
  pairs(
    changes.map(({ field, from, to }) => [
      field,
      html`${from !== undefined && html`<del>${visible(from)}</del> → `}<ins>${visible(to)}</ins>`,
    ]),
    'facts',
  );

function warnings(frame: Frame, { duplicate, recordChanged, recordProblem, reason }: WriteView): Html {
  const { record } = MESSAGES[frame.locale.language].effects;
  const words = frame.words.duplicate;
  const earlier =
    duplicate &&
    html`<p>${duplicateText(frame, duplicate)}
      ${duplicate.operationId && html`<a href="${pathOf(duplicate.operationId)}">${words.see}</a>`}</p>`;
  return html`${earlier && callout({ tone: 'bad', icon: 'warning' }, words.title, earlier)}
    ${warning(recordChanged && record.changed)}${warning(recordProblem && record[recordProblem])}
    ${reason && callout({ tone: 'quiet', icon: 'question' }, reason)}`;
}

/** A person's verdict is never shown as the API's. */
function lookOfWrite(frame: Frame, view: WriteView): Look {
  const look = lookOf(frame, standingOf(view));
  if (view.settledBy !== 'person') return look;
  return { ...look, tone: 'quiet', ...frame.words.byPerson[view.state === 'succeeded' ? 'succeeded' : 'failed'] };
}

function outcome(look: Look, view: WriteView): Html {
  const { result } = view;
  const hasReason = result?.ok === false && ['failed', 'declined', 'skipped'].includes(standingOf(view));
  return callout(look, look.text, hasReason && html`<p>${visible(result.message)}</p>`);
}

function secrets(
  { words, locale }: Frame,
  { createdSecrets = {}, secretsUntil = new Date() }: WriteView,
): Html | false {
  const list = pairs(Object.entries(createdSecrets), 'secret');
  const until = formatTime(secretsUntil, locale);
  const shown = html`<p>${words.secret.text(until)}</p><details><summary>${words.secret.show}</summary><div class="code">${list}</div></details>`;
  return list && callout({ tone: 'quiet', icon: 'lock' }, words.secret.title, shown);
}

function actions(frame: Frame, view: WriteView, visit: Visit): Html {
  const { words } = frame;
  const { operationId, planId, state, seen, duplicate } = view;
  const path = pathOf(operationId);
  if (state === 'unknown') {
    return html`<p class="aside">${words.verdict.advice}</p>
      <a class="button" href="${path}/did-not-happen">${words.verdict.didNotHappen}</a>
      <a class="button" href="${path}/happened">${words.verdict.happened}</a>${nextButton(frame, visit)}`;
  }
  if (planId) return html`<a class="button" href="${pathOf(planId)}">${words.plan.open}</a>`;
  if (state !== 'awaiting_approval') return nextButton(frame, visit);
  const choice = (action: string, label: string, className = ''): Html =>
    form(`${path}/${action}`, { csrf: visit.csrf, seen }, html`<button class="${className}">${label}</button>`);
  return html`<div class="aside">${timer(frame, view)}</div>
    ${choice('reject', words.reject)}${choice('approve', words.approve, duplicate ? 'primary risky' : 'primary')}`;
}

const UPDATE_SECONDS: Record<string, number> = { awaiting_approval: 5, unknown: 5, queued: 2, running: 1, pending: 1 };

export function writeScreen(frame: Frame, view: WriteView, visit: Visit): Screen {
  const { words } = frame;
  const standing = standingOf(view);
  const look = lookOfWrite(frame, view);
  const isWaiting = standing === 'awaiting_approval';
  const footer = html`<footer class="decide">${actions(frame, view, visit)}</footer>`;
  return {
    title: look.title,
    revision: `${standing} ${isWaiting && view.seen}`,
    updateSeconds: UPDATE_SECONDS[standing],
    isUnderWay: standing === 'running' || standing === 'pending',
    body: html`<article class="card ${view.production && 'live'}">
      <div class="content">
        <p class="badges">${badge(look)}${environmentBadge(frame, view)}</p>
        <h1>${visible(view.effect)}</h1>
        ${isWaiting && !view.planId && html`<p class="lead">${look.text}</p>`}
        ${warning(visit.notice)}
        ${isWaiting ? warnings(frame, view) : outcome(visit.notice ? { ...look, tone: 'quiet' } : look, view)}
        ${secrets(frame, view)}
        ${section(words.changes, changeTable(view))}
        ${section(words.request, requestBlock(view.request))}
      </div>
      <div>
        <div class="content rest">
          ${section(words.record, pairs(Object.entries(view.shown), 'facts'))}
          ${folded(words.wholeRecord, view.record)}
          ${folded(words.reply, view.result?.data)}
          ${particulars(frame, view)}
        </div>
        ${isWaiting && footer}
      </div>
      ${!isWaiting && footer}
    </article>
    <p class="below"><code>${view.operationId}</code></p>`,
  };
}

/** A verdict has a page and a box of its own, so that no stray tap can give one. */
export function verdictScreen({ words }: Frame, view: WriteView, verdict: Verdict, csrf: string): Screen {
  const { happened, didNotHappen, ifHappened, ifNot, checked, confirm, back } = words.verdict;
  const [title, consequence] = verdict === 'happened' ? [happened, ifHappened] : [didNotHappen, ifNot];
  const path = pathOf(view.operationId);
  const fields = html`<label class="tick"><input type="checkbox" name="checked" value="yes" required>${checked}</label>
    <button class="primary">${confirm}</button>`;
  const content = html`<p class="callout quiet">${visible(view.effect)}</p><p>${consequence}</p>
    ${form(`${path}/${verdict}`, { csrf }, fields)}<a class="button" href="${path}">${back}</a>`;
  return { title, body: card('question', 'caution', title, content) };
}
