// All that waits for a person, and the owner's rules.
import { html } from 'hono/html';
import { formatMoney, type Money } from '../effects/format.js';
import type { RulesInForce } from '../rules/rules.js';
import { pathOf } from './address.js';
import { card, type Frame, type Html, icon, type Screen, visible } from './html.js';
import {
  badge,
  duplicateBadge,
  environmentBadge,
  idOf,
  lookOf,
  standingOf,
  timeLeft,
  timeOf,
  type Waiting,
} from './parts.js';
import { lookOfPlan, titleOfPlan } from './plan-screen.js';

function item(frame: Frame, each: Waiting): Html {
  const [look, sentence, isDuplicate] =
    'operationId' in each
      ? [lookOf(frame, standingOf(each)), each.effect, each.duplicate]
      : [lookOfPlan(frame, each), titleOfPlan(frame, each), each.duplicates > 0];
  const isWaiting = each.state === 'awaiting_approval';
  return html`<li><a href="${pathOf(idOf(each))}">
    <div>
      <p class="badges">${badge(look)}${isWaiting && isDuplicate && duplicateBadge(frame)}${environmentBadge(frame, each)}</p>
      <strong>${visible(sentence)}</strong>
      <p class="aside">${timeOf(frame, each.createdAt)}${isWaiting && ` · ${timeLeft(frame, each)}`}</p>
    </div>${icon('arrow')}
  </a></li>`;
}

function rulesSection({ words: { rules: words }, locale }: Frame, { rules, allow = [], hide }: RulesInForce): Html {
  const names = (list: string[]): Html => html`<code>${visible(list.join(', '))}</code>`;
  const say = (phrase: (amount: string) => string, amount?: Money): string | undefined =>
    amount && phrase(formatMoney(amount, locale));
  const entry = (title: Html | string, content: Html): Html => html`<li><strong>${title}</strong>${content}</li>`;
  const entries = rules.map(({ names: tools, deny, approve, approveAbove, each, day, spent }) => {
    const terms = [
      deny && words.deny,
      approve && words.approve,
      say(words.approveAbove, approveAbove),
      say(words.each, each),
      say(approveAbove ? words.dayUnasked : words.day, day),
    ];
    const used =
      day &&
      spent &&
      html`<label class="aside">${say(words.spent, spent)}<progress max="${day.value}" value="${spent.value}"></progress></label>`;
    return entry(
      tools.length > 0 ? names(tools) : words.everyTool,
      html`<p>${terms.filter(Boolean).join(' · ')}</p>${used}`,
    );
  });
  return html`<h2 class="heading">${words.title}</h2>
    <ul class="card list rules" data-live="rules">
      ${entries}${allow.length > 0 && entry(words.allow, names(allow))}${hide.length > 0 && entry(words.hide, names(hide))}
    </ul>`;
}

export function listScreen(frame: Frame, waiting: Waiting[], rules: RulesInForce | undefined): Screen {
  const { listTitle, nothingWaits } = frame.words;
  const list =
    waiting.length > 0
      ? html`<h1 class="heading">${listTitle}</h1><ul class="card list">${waiting.map((each) => item(frame, each))}</ul>`
      : card('check', 'good', nothingWaits.title, html`<p>${nothingWaits.text}</p>`);
  return {
    title: listTitle,
    updateSeconds: 5,
    body: html`<div data-live="list">${list}</div>${rules && rulesSection(frame, rules)}`,
  };
}
