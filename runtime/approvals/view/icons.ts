import { html } from 'hono/html';
import type { Html } from './text.js';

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
export const LOGO = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><g fill="#2f9e6b">' +
    '<ellipse cx="15" cy="22" rx="6.5" ry="9"/>' +
    '<ellipse cx="7.5" cy="11.5" rx="4" ry="5.5" transform="rotate(-32 7.5 11.5)"/>' +
    '<ellipse cx="22.5" cy="11" rx="4.6" ry="6.3" transform="rotate(30 22.5 11)"/></g>' +
    '<circle cx="26.5" cy="3.6" r="2.5" fill="#e0457b"/></svg>',
)}`;
