import { html, raw } from 'hono/html';
import type { ApiSettings } from '../../core/declaration/api.js';
import { MESSAGES } from '../messages.js';
import { ROOT, SIGN_OUT } from '../paths.js';
import type { Visitor } from '../site.js';
import { LOGO } from './icons.js';
import { STYLE } from './style.js';
import { type Html, visible } from './text.js';

export interface Screen {
  title: string;
  body: Html;
  /** The write to come back to after signing out. */
  operationId?: string;
  /** The page has no script, so it stays true by loading again. */
  refreshSeconds?: number;
}

export function layout(api: ApiSettings, { title, body, operationId = '' }: Screen, visitor?: Visitor): Html {
  const words = MESSAGES[api.language];
  const account =
    visitor &&
    html`<form class="account" method="post" action="${SIGN_OUT}">
      <input type="hidden" name="next" value="${operationId}">
      ${visible(visitor.approver.name)}<button class="link">${words.signOut}</button>
    </form>`;
  return html`<!doctype html>
<html lang="${api.language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ${api.title}</title>
<link rel="icon" href="${LOGO}">
<style>${raw(STYLE)}</style>
</head>
<body>
<header><a class="brand" href="${ROOT}"><img src="${LOGO}" alt="">${visible(api.title)}</a>${account}</header>
<main>${body}</main>
</body>
</html>`;
}
