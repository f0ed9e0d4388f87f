import { html } from 'hono/html';
import type { ApiSettings } from '../../core/declaration/api.js';
import type { WriteView } from '../../writes/port.js';
import { MESSAGES } from '../messages.js';
import { pathOfWrite } from '../paths.js';
import { badges, timeLeft, timeOf } from './facts.js';
import { icon } from './icons.js';
import type { Screen } from './layout.js';
import { type Html, visible } from './text.js';

const REFRESH_SECONDS = 15;

export function listScreen({ language }: ApiSettings, views: WriteView[]): Screen {
  const words = MESSAGES[language];
  const item = (view: WriteView): Html => html`<li><a href="${pathOfWrite(view.operationId)}">
    <div>
      ${badges(view, words)}
      <strong>${visible(view.effect)}</strong>
      <p class="aside">${timeOf(view.createdAt, language)}${view.state === 'awaiting_approval' && ` · ${timeLeft(view, words)}`}</p>
    </div>${icon('arrow')}
  </a></li>`;
  const body =
    views.length > 0
      ? html`<h1 class="heading">${words.listTitle}</h1><ul class="card list">${views.map(item)}</ul>`
      : html`<article class="card narrow">
          <span class="emblem good">${icon('check')}</span>
          <h1>${words.nothingWaits.title}</h1>
          <p>${words.nothingWaits.text}</p>
        </article>`;
  return { title: words.listTitle, body, refreshSeconds: REFRESH_SECONDS };
}
