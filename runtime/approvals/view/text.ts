// The one way by which text from a caller, a contract or an API reaches the page.
import { html } from 'hono/html';
import { stringifyJson } from '../../core/json.js';
import { markHidden } from '../hidden-characters.js';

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
