// What every screen is made of: escaped text, icons, forms, and the frame around them.
import type { Context } from 'hono';
import { html, raw } from 'hono/html';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { ApiSettings } from '../core/declaration/api.js';
import { stringifyJson } from '../core/json.js';
import type { Locale } from '../effects/format.js';
import { markHidden } from '../effects/text.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import type { Notice } from '../i18n/shapes.js';
import { pathOf, ROOT, SIGN_OUT } from './address.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

export type Html = ReturnType<typeof html>;

/** Escaped, with hidden characters named, and isolated so that right-to-left letters cannot reorder what is near. */
export const visible = (text: string, className?: string): Html =>
  html`<bdi dir="ltr"${className && html` class="${className}"`}>${markHidden(text, (name) => html`<mark>${name}</mark>`)}</bdi>`;

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*":?|\{\}|\[\]|[{}[\],]|[^"{}[\],]+/gs;
const MAX_INDENT = 24;

/** Indented and coloured. It works on the JSON text, so every number keeps its digits. */
export function jsonBlock(value: unknown): Html {
  let depth = 0;
  const lineAt = (change: number): string => {
    depth += change;
    return `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  };
  const tokens = (stringifyJson(value).match(JSON_TOKEN) ?? []).map((token) => {
    if (token === '{' || token === '[') return token + lineAt(1);
    if (token === '}' || token === ']') return lineAt(-1) + token;
    if (token === ',') return token + lineAt(0);
    if (token.endsWith(':')) return html`${visible(token.slice(0, -1), 'key')}: `;
    return visible(token, token.startsWith('"') ? 'string' : 'literal');
  });
  return html`<pre>${tokens}</pre>`;
}

const STROKES = {
  clock: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 2',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  cross: 'm6.5 6.5 11 11m0-11-11 11',
  warning: 'M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1',
  question: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.7a2.5 2.5 0 1 1 3.5 2.3c-.7.3-1 .7-1 1.3M12 16.7v.1',
  lock: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3',
  arrow: 'm9.5 6 6 6-6 6',
};

export type Icon = keyof typeof STROKES;

export const icon = (name: Icon): Html =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${STROKES[name]}"/></svg>`;

/** A prickly pear. */
const LOGO = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><g fill="#2f9e6b">' +
    '<ellipse cx="15" cy="22" rx="6.5" ry="9"/>' +
    '<ellipse cx="7.5" cy="11.5" rx="4" ry="5.5" transform="rotate(-32 7.5 11.5)"/>' +
    '<ellipse cx="22.5" cy="11" rx="4.6" ry="6.3" transform="rotate(30 22.5 11)"/></g>' +
    '<circle cx="26.5" cy="3.6" r="2.5" fill="#e0457b"/></svg>',
)}`;

export const form = (action: string, hidden: Record<string, string | undefined>, content: Html, id?: string): Html =>
  html`<form method="post" action="${action}"${id && html` id="${id}"`}>
    ${Object.entries(hidden).map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`)}${content}
  </form>`;

export const card = (emblem: Icon, tone: string, title: string, content: Html): Html =>
  html`<article class="card narrow"><span class="emblem ${tone}">${icon(emblem)}</span><h1>${title}</h1>${content}</article>`;

export interface Screen {
  title: string;
  body: Html;
  /** How soon the script looks for news, which it puts in the parts that are marked `data-live`. */
  updateSeconds?: number;
  /** When this changes, the whole screen loads again. */
  revision?: string;
  /** With scripts off, such a screen loads again by itself. One that is being read never does. */
  isUnderWay?: boolean;
}

interface NoticeOptions {
  /** The place that the notice's button leads to. */
  back?: string;
  visitor?: { name: string };
}

/** Puts screens in the page's frame, in the API's language. */
export class Frame {
  readonly words: Messages['page'];
  readonly locale: Locale;
  readonly #title: string;

  constructor({ title, language }: ApiSettings, timeZone?: string) {
    this.words = MESSAGES[language].page;
    this.locale = { language, timeZone };
    this.#title = title;
  }

  async show(c: Context, screen: Screen, status: ContentfulStatusCode, visitor?: { name: string }): Promise<Response> {
    const { pathname, search } = new URL(c.req.url);
    const address = c.req.method === 'GET' ? pathname + search : pathOf(c.req.param('id'));
    const signOut = html`<button class="link">${this.words.signOut}</button>`;
    const account =
      visitor &&
      html`<div class="account">${visible(visitor.name)}${form(SIGN_OUT, { next: c.req.param('id') }, signOut)}</div>`;
    const page = html`<!doctype html>
<html lang="${this.locale.language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${screen.title} · ${this.#title}</title>
<link rel="icon" href="${LOGO}">
<style>${raw(STYLE)}</style>
${screen.isUnderWay && html`<noscript><meta http-equiv="refresh" content="5; url=${address}"></noscript>`}
</head>
<body>
<header><a class="brand" href="${ROOT}"><img src="${LOGO}" alt="">${visible(this.#title)}</a>${account}</header>
<main data-address="${address}" data-revision="${screen.revision}" data-seconds="${screen.updateSeconds}">${screen.body}</main>
${visitor && html`<script type="module">${raw(SCRIPT)}</script>`}
</body>
</html>`;
    return c.html(page, status);
  }

  notice(
    c: Context,
    { title, text, ok, action }: Notice,
    status: ContentfulStatusCode,
    { back, visitor }: NoticeOptions = {},
  ): Promise<Response> {
    const content = html`<p role="alert">${visible(text)}</p>
      ${action && html`<a class="button primary" href="${action.href}">${action.label}</a>`}
      <a class="button" href="${pathOf(back)}">${back ? this.words.backToWrite : this.words.backToList}</a>`;
    return this.show(
      c,
      { title, body: card(ok ? 'check' : 'warning', ok ? 'good' : 'caution', title, content) },
      status,
      visitor,
    );
  }

  /** The same for every link, so that it does not even tell whether a write exists. */
  signIn(
    c: Context,
    [first, ...others]: Html[],
    notice: string | undefined,
    status: ContentfulStatusCode,
  ): Promise<Response> {
    const { title, why, withKey } = this.words.signIn;
    const content = html`<p>${why}</p>
      ${notice && html`<p class="callout caution" role="alert">${notice}</p>`}
      ${first}
      ${others.map((prompt) => html`<div class="alternative"><h2>${withKey}</h2>${prompt}</div>`)}`;
    return this.show(c, { title, body: card('lock', 'good', title, content) }, status);
  }
}
