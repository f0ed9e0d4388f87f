import { html } from 'hono/html';
import type { Messages, Notice } from '../messages.js';
import { pathOfWrite } from '../paths.js';
import { icon } from './icons.js';
import type { Screen } from './layout.js';
import { type Html, visible } from './text.js';

export const noticeScreen = (words: Messages, { title, text }: Notice, operationId?: string): Screen => ({
  title,
  body: html`<article class="card narrow">
    <span class="emblem caution">${icon('warning')}</span>
    <h1>${title}</h1>
    <p role="alert">${visible(text)}</p>
    <a class="button" href="${pathOfWrite(operationId)}">${operationId ? words.backToWrite : words.backToList}</a>
  </article>`,
});

/** The same for every link, so that it does not even tell whether a write exists. */
export function signInScreen({ signIn: words }: Messages, [first, ...others]: Html[], notice?: string): Screen {
  return {
    title: words.title,
    body: html`<article class="card narrow">
      <span class="emblem good">${icon('lock')}</span>
      <h1>${words.title}</h1>
      <p>${words.why}</p>
      ${notice && html`<p class="callout caution" role="alert">${notice}</p>`}
      ${first}
      ${others.map((prompt) => html`<div class="alternative"><h2>${words.withKey}</h2>${prompt}</div>`)}
    </article>`,
  };
}
