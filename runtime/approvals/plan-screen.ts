// A plan: its totals and every row to tick while it waits, and then its progress.
import { html } from 'hono/html';
import { planSentence } from '../effects/form.js';
import { formatCount, formatMoney, formatTotals, type Money, totalsOf } from '../effects/format.js';
import { MESSAGES } from '../i18n/index.js';
import type { PlanListing, PlanRow, PlanView } from '../plans/types.js';
import { pathOf } from './address.js';
import { type Frame, form, type Html, type Screen, visible } from './html.js';
import {
  badge,
  callout,
  duplicateBadge,
  duplicateText,
  environmentBadge,
  type Look,
  lookOf,
  nextButton,
  particulars,
  type Standing,
  standingOf,
  TONES,
  timer,
  type Visit,
  warning,
} from './parts.js';

export const ROWS_PER_PAGE = 100;

/** Which rows a plan shows once it has been decided. */
export interface RowPage {
  offset: number;
  only?: 'problems';
}

const LIKE: Record<PlanListing['state'], Standing> = {
  awaiting_approval: 'awaiting_approval',
  running: 'running',
  paused: 'pending',
  finished: 'succeeded',
  stopped: 'rejected',
  rejected: 'rejected',
  expired: 'expired',
};

/** The counts by state, with the successes split as `standingOf` splits them. */
function standings({ counts, outcomes }: PlanListing): Partial<Record<Standing, number>> {
  const { succeeded = 0, unknown = 0, ...others } = counts;
  const { pending = 0, failed: declined = 0, unreadable = 0 } = outcomes;
  return {
    succeeded: succeeded - pending - declined - unreadable,
    pending,
    declined,
    unknown: unknown + unreadable,
    ...others,
  };
}

/** A plan that has finished is green only if nothing in it is pending, has failed or is in doubt. */
export function lookOfPlan({ words }: Frame, plan: PlanListing): Look {
  const { pending, declined, failed, unknown } = standings(plan);
  if (plan.state === 'finished' && pending) return { ...TONES.pending, ...words.plan.accepted };
  const isMixed = plan.state === 'finished' && Boolean(declined || failed || unknown);
  return { ...TONES[isMixed ? 'unknown' : LIKE[plan.state]], ...words.plan.states[plan.state] };
}

export const titleOfPlan = ({ words, locale }: Frame, { count, counts, totals }: PlanListing): string =>
  `${words.plan.name}: ${planSentence({ count: count - (counts.skipped ?? 0), totals }, locale)}`;

/** One withdrawal must not hide among 10,000 refunds. */
function byTool({ locale }: Frame, rows: PlanRow[]): Html | false {
  const amounts = new Map<string, (Money | undefined)[]>();
  for (const { tool, amount } of rows) if (!amounts.get(tool)?.push(amount)) amounts.set(tool, [amount]);
  const lines = [...amounts].map(
    ([tool, each]) => html`<dt><code>${visible(tool)}</code></dt>
      <dd>${[formatCount(each.length, locale), formatTotals(totalsOf(each), locale)].filter(Boolean).join(' · ')}</dd>`,
  );
  return lines.length > 1 && html`<dl class="pairs facts">${lines}</dl>`;
}

/** A closing sentence that every row has, such as "This cannot be undone.", is said once. */
function sharedEnding(rows: PlanRow[]): string {
  const ending = /(?<=\.) [^.]+\.$/.exec(rows[0]?.effect ?? '')?.[0] ?? '';
  return rows.length > 1 && rows.every(({ effect }) => effect.endsWith(ending)) ? ending : '';
}

function rowText(frame: Frame, row: PlanRow, ending: string): Html {
  const { effect, duplicate, recordProblem, message, state } = row;
  const { locale } = frame;
  const earlier = state === 'awaiting_approval' && duplicate;
  const notes = [
    earlier && duplicateText(frame, earlier),
    state === 'awaiting_approval' && recordProblem && MESSAGES[locale.language].effects.record[recordProblem],
    message,
  ];
  const note = notes.filter(Boolean).join(' ');
  return html`<span>${visible(effect.slice(0, effect.length - ending.length))}${note && html`<small>${earlier && duplicateBadge(frame)} ${visible(note)}</small>`}</span>`;
}

/** A phone has no room to say it twice. */
function amountCell({ locale }: Frame, { amount, effect }: PlanRow): Html | undefined {
  const text = amount && formatMoney(amount, locale);
  return text ? html`<b class="${effect.includes(text) && 'said'}">${text}</b>` : undefined;
}

/** Only ticked boxes are posted, so a row that never reached the browser is never approved. */
function rowToTick(frame: Frame, row: PlanRow, ending: string): Html {
  const { position, duplicate, amount, tool, operationId, state } = row;
  const box =
    state === 'awaiting_approval'
      ? html`<input type="checkbox" form="approve" name="${duplicate ? 'duplicate' : 'row'}" value="${position}" data-tool="${tool}" data-amount="${amount?.value}" data-currency="${amount?.currency}"${!duplicate && ' checked'}>`
      : badge(lookOf(frame, standingOf(row)));
  return html`<li><label>${box}${rowText(frame, row, ending)}${amountCell(frame, row)}</label><a href="${pathOf(operationId)}" target="_blank" aria-label="${frame.words.plan.details}"></a></li>`;
}

/** The lists are short so that a browser lays out only those in view. */
function rowsToTick(frame: Frame, { rows, duplicates }: PlanView, ending: string): Html {
  const { plan: words } = frame.words;
  const lists = Array.from({ length: Math.ceil(rows.length / ROWS_PER_PAGE) }, (_, index) => {
    const slice = rows.slice(index * ROWS_PER_PAGE, (index + 1) * ROWS_PER_PAGE);
    return html`<ul>${slice.map((row) => rowToTick(frame, row, ending))}</ul>`;
  });
  return html`<div class="tools" hidden>
      <input type="checkbox" aria-label="${words.tickShown}" title="${words.tickShown}">
      <input type="search" placeholder="${words.search}" aria-label="${words.search}">
      ${duplicates > 0 && html`<label class="tick"><input type="checkbox">${words.onlyDuplicates}</label>`}
    </div>
    <div class="rows">${lists}</div>`;
}

function sentRows(frame: Frame, { planId, rows }: PlanView, { offset, only }: RowPage): Html {
  const { plan: words } = frame.words;
  const link = (label: string, to: RowPage, isHere = false): Html =>
    html`<a class="button" href="${pathOf(planId)}?offset=${to.offset}${to.only && `&only=${to.only}`}"${isHere && html` aria-current="page"`}>${label}</a>`;
  const ending = sharedEnding(rows);
  const item = (row: PlanRow): Html =>
    html`<li><div>${badge(lookOf(frame, standingOf(row)))}${rowText(frame, row, ending)}${amountCell(frame, row)}</div><a href="${pathOf(row.operationId)}" aria-label="${words.details}"></a></li>`;
  return html`<nav class="pages">${link(words.all, { offset: 0 }, !only)}${link(words.problems, { offset: 0, only: 'problems' }, Boolean(only))}</nav>
    <div class="rows" data-live="rows"><ul>${rows.slice(0, ROWS_PER_PAGE).map(item)}</ul></div>
    <nav class="pages" data-live="pages">
      ${offset > 0 && link(words.earlier, { only, offset: Math.max(0, offset - ROWS_PER_PAGE) })}
      ${rows.length > ROWS_PER_PAGE && link(words.later, { only, offset: offset + ROWS_PER_PAGE })}
    </nav>`;
}

function progress(frame: Frame, plan: PlanView): Html {
  const { count, counts } = plan;
  const left = (counts.queued ?? 0) + (counts.running ?? 0);
  const badges = Object.entries(standings(plan)).map(([state, number]) => {
    const look = lookOf(frame, state as Standing);
    return number > 0 && badge({ ...look, title: `${look.title}: ${formatCount(number, frame.locale)}` });
  });
  return html`<div class="progress" data-live="progress">
    <progress max="${count}" value="${count - left}"></progress><p class="badges">${badges}</p></div>`;
}

/** Enter on a tick box presses its form's first button, so that one does nothing. */
const NO_ENTER = html`<input type="submit" formmethod="dialog" hidden>`;

function actions(frame: Frame, plan: PlanView, visit: Visit): Html {
  const { words } = frame;
  const choice = (action: string, label: string, className = ''): Html =>
    form(
      `${pathOf(plan.planId)}/plan/${action}`,
      { csrf: visit.csrf },
      html`${NO_ENTER}<button class="${className}">${label}</button>`,
      action,
    );
  if (plan.state === 'running') return choice('stop', words.plan.stop);
  if (plan.state === 'paused')
    return html`${choice('stop', words.plan.stop)}${choice('resume', words.plan.resume, 'primary')}`;
  if (plan.state !== 'awaiting_approval') return nextButton(frame, visit);
  return html`<div class="aside"><p class="tally" hidden>${words.plan.ticked}: <output></output></p>${timer(frame, plan)}</div>
    ${choice('reject', words.reject)}${choice('approve', words.approve, 'primary')}`;
}

const UPDATE_SECONDS: Record<string, number> = { awaiting_approval: 10, running: 1, paused: 3 };

export function planScreen(frame: Frame, plan: PlanView, page: RowPage, visit: Visit): Screen {
  const { words, locale } = frame;
  const { state, rows, duplicates } = plan;
  const look = lookOfPlan(frame, plan);
  const isWaiting = state === 'awaiting_approval';
  const ending = isWaiting ? sharedEnding(rows) : '';
  const waiting = (): Html => html`<p class="lead">${look.text}${visible(ending)}</p>
    ${duplicates > 0 && callout({ tone: 'bad', icon: 'warning' }, words.plan.duplicates(formatCount(duplicates, locale)))}
    ${byTool(
      frame,
      rows.filter((row) => row.state === state),
    )}`;
  const decided = (): Html =>
    html`${callout(look, look.text, plan.pausedBecause && html`<p>${words.plan.paused[plan.pausedBecause]}</p>`)}${progress(frame, plan)}`;
  return {
    title: `${words.plan.name}: ${look.title}`,
    // Loading again would bring back the ticks that were taken off, so nothing but a new state does.
    revision: look.title,
    // The writes that were on their way when a plan stopped have still to end.
    updateSeconds: plan.counts.running || plan.outcomes.pending ? 1 : UPDATE_SECONDS[state],
    isUnderWay: state === 'running',
    body: html`<article class="card wide ${plan.production && 'live'}">
      <div class="content">
        <p class="badges">${badge(look)}${environmentBadge(frame, plan)}</p>
        <h1>${visible(titleOfPlan(frame, plan))}</h1>
        ${isWaiting ? waiting() : decided()}
        ${warning(visit.notice)}
        ${particulars(frame, plan)}
      </div>
      ${isWaiting ? rowsToTick(frame, plan, ending) : sentRows(frame, plan, page)}
      <footer class="decide">${actions(frame, plan, visit)}</footer>
    </article>
    <p class="below"><code>${plan.planId}</code></p>`,
  };
}
