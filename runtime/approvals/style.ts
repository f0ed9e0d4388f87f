// Kept as text, because a built server reads no file. The content security policy allows exactly these bytes.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f4f3ee; --card: #fff; --well: #f8f8f5; --line: #e3e2da; --ink: #1b211d; --soft: #5d665f;
  --accent: #17724a; --on-accent: #fff; --pear: #b81d5b;
  --good: #14643f; --good-wash: #e2f4e9; --bad: #a32020; --bad-wash: #fdeae7; --caution: #7a4e00; --caution-wash: #fdf1d3;
  --string: #14643f; --literal: #1f56b3;
  --shadow: 0 1px 2px #1b211d0d, 0 12px 32px -12px #1b211d24;
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", "JetBrains Mono", Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1311; --card: #181e1a; --well: #121714; --line: #2b342e; --ink: #e9eeea; --soft: #9ba89f;
    --accent: #4cc98d; --on-accent: #06200f; --pear: #ff7fae;
    --good: #79dcaa; --good-wash: #143022; --bad: #ff9f94; --bad-wash: #381b18; --caution: #f2c566; --caution-wash: #32280f;
    --string: #8fdcb4; --literal: #92bcff;
    --shadow: 0 16px 40px -16px #000;
  }
}
* { box-sizing: border-box; margin: 0; min-width: 0; }
body {
  max-width: 47rem; margin: auto; padding: 0 1rem 3rem;
  background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Inter, Roboto, sans-serif;
}
a { color: var(--accent); text-underline-offset: .2em; }
code, pre, .code { font-family: var(--mono); font-size: .8125rem; }
h1 { font-size: 1.375rem; line-height: 1.3; font-weight: 600; letter-spacing: -.018em; overflow: clip; padding-bottom: .1em; }
h2, .particulars dt { font-size: .8125rem; font-weight: 500; color: var(--soft); }
h2 { margin-bottom: .5rem; font-weight: 600; }
mark {
  margin: 0 .1em; padding: 0 .3em; border: 1px solid; border-radius: .25rem; white-space: nowrap;
  background: var(--bad-wash); color: var(--bad); font: 600 .75em var(--mono);
}
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.icon { flex: none; width: 1.25em; height: 1.25em; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
.aside { color: var(--soft); font-size: .875rem; }
.good { color: var(--good); background: var(--good-wash); }
.bad { color: var(--bad); background: var(--bad-wash); }
.caution { color: var(--caution); background: var(--caution-wash); }
.quiet { color: var(--soft); background: var(--page); }

header { min-height: 4.75rem; display: flex; align-items: center; justify-content: space-between; gap: 1rem; padding: 1.5rem .25rem 1.25rem; }
header bdi { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.brand { display: flex; align-items: center; gap: .5rem; color: inherit; font-weight: 650; text-decoration: none; }
.brand img { flex: none; width: 1.75rem; height: 1.75rem; }
.account { display: flex; align-items: center; gap: .75rem; color: var(--soft); font-size: .875rem; }

.card { background: var(--card); border: 1px solid var(--line); border-radius: 1rem; box-shadow: var(--shadow); }
.card.live { border-top: 3px solid var(--pear); }
.content { display: grid; gap: 1.25rem; padding: 1.75rem 2rem 1.25rem; }
.content.rest { padding-top: 0; }
.content h1 { margin-top: -.375rem; }
.lead { margin-top: -.875rem; color: var(--soft); }
.badges { display: flex; flex-wrap: wrap; gap: .5rem; }
.badge { display: inline-flex; align-items: center; gap: .3rem; padding: .2rem .65rem; border-radius: 1rem; font-size: .8125rem; font-weight: 600; }
.badge .icon { width: 1.1em; height: 1.1em; margin-left: -.15rem; }
.badge.production { background: var(--pear); color: var(--card); }
.callout { display: flex; gap: .75rem; padding: .875rem 1rem; border-radius: .625rem; font-size: .9375rem; overflow: clip; }
.callout .icon { margin-top: .12em; }
.callout strong { font-weight: 600; }
.callout.quiet, .callout div p { color: var(--ink); }
.callout a { color: inherit; }
.particulars { display: flex; flex-wrap: wrap; gap: .75rem 2.5rem; font-size: .875rem; }

.code { border: 1px solid var(--line); border-radius: .625rem; background: var(--well); line-height: 1.65; overflow: clip; }
.code > * { padding: .75rem 1rem; }
.code > * + * { border-top: 1px solid var(--line); }
details .code { margin-top: .5rem; }
summary { padding: .25rem 0; color: var(--accent); font-size: .875rem; font-weight: 500; cursor: pointer; }
.facts { font-size: .9375rem; }
.facts del { color: var(--soft); }
.facts ins { font-weight: 600; text-decoration: none; }
.secret dd { user-select: all; }
.address { word-break: break-all; }
.address b { margin-right: .25rem; color: var(--pear); }
.pairs { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: 0 1rem; }
.pairs dd, pre { white-space: break-spaces; }
.pairs dt, pre { color: var(--soft); }
.key { color: var(--ink); }
.string { color: var(--string); }
.literal { color: var(--literal); }

button, .button {
  display: inline-flex; align-items: center; justify-content: center; min-height: 2.875rem; padding: .25rem 1.5rem;
  border: 1px solid var(--line); border-radius: .625rem; background: var(--card); color: var(--ink);
  font: inherit; font-weight: 600; text-decoration: none; cursor: pointer;
}
button:hover, .button:hover { border-color: var(--soft); }
.primary { border-color: transparent; background: var(--accent); color: var(--on-accent); }
.primary.risky { background: var(--bad); color: var(--card); }
.primary:hover { border-color: transparent; filter: brightness(1.1); }
button.link { flex: none; min-height: 2rem; padding: 0; border: 0; background: none; color: var(--accent); font-weight: 500; }
/* It sticks only within what follows the request, so the buttons come into view after all of that has. */
.decide {
  position: sticky; bottom: 0; display: flex; align-items: center; gap: .75rem; padding: 1rem 2rem;
  border-top: 1px solid var(--line); border-radius: 0 0 1rem 1rem; background: var(--card);
}
.decide:not(:has(a, button)) { display: none; }
.decide > .aside { flex: 1; }
.next { margin-left: auto; }
.next:not(:has(a)) { display: none; }
.next .button { width: 100%; gap: .25rem; }
.next:only-child .button { border-color: transparent; background: var(--accent); color: var(--on-accent); }
[aria-busy] button, button:disabled { opacity: .5; cursor: default; }
/* A tab that opens by itself must not catch a click that was meant for another window. */
.decide button { min-width: 8rem; animation: arm .5s step-end; }
/* Nor must what takes a button's place catch the second half of a double tap. */
.decide .button, #stop button { animation: arm 1s step-end; }
@keyframes arm { from { pointer-events: none; } }
progress { display: block; width: 9rem; height: .25rem; margin-top: .35rem; border: 0; border-radius: 1rem; overflow: hidden; appearance: none; background: var(--line); }
progress::-webkit-progress-bar { background: var(--line); }
progress::-webkit-progress-value { background: var(--accent); }
progress::-moz-progress-bar { background: var(--accent); }
.below { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: .5rem 1rem; padding: 1rem .25rem; color: var(--soft); font-size: .875rem; }
.below code { font-size: .75rem; }
.below a { display: flex; align-items: center; font-weight: 500; text-decoration: none; }

.narrow { display: grid; gap: 1rem; max-width: 27rem; margin: 8vh auto 0; padding: 2rem; }
.narrow h1 { margin-bottom: -.5rem; font-size: 1.375rem; }
.narrow > p:not(.callout), .narrow form p { color: var(--soft); }
.narrow form, .narrow > div { display: grid; gap: .875rem; }
.narrow .aside { text-align: center; }
.narrow code { display: block; margin-top: .25rem; user-select: all; color: var(--ink); }
.narrow label { display: grid; gap: .25rem; font-size: .875rem; font-weight: 600; }
.narrow input { min-height: 2.75rem; padding: 0 .75rem; border: 1px solid var(--soft); border-radius: .5rem; background: var(--well); color: inherit; font: 1rem var(--mono); }
.alternative { padding-top: 1rem; border-top: 1px solid var(--line); }
.alternative h2 { margin: 0; color: var(--ink); font-size: 1rem; }
.alternative button { border-color: var(--line); background: var(--card); color: var(--ink); }
.emblem { display: grid; place-items: center; width: 3rem; height: 3rem; border-radius: 50%; font-size: 1.2rem; }

.heading { margin: .75rem .25rem 1rem; }
.list { padding: 0; list-style: none; overflow: clip; }
.list li + li { border-top: 1px solid var(--line); }
.list a { display: flex; align-items: center; justify-content: space-between; gap: 1rem; padding: 1.25rem 1.5rem; color: inherit; text-decoration: none; outline-offset: -2px; }
.list a:hover { background: var(--well); }
.rules li { display: grid; gap: .25rem; padding: 1rem 1.5rem; }
.rules progress { width: 100%; }
h2.heading { margin-top: 2rem; font-size: 1rem; color: var(--ink); }
.list strong { display: block; margin: .5rem 0 .125rem; font-weight: 600; overflow: clip; }

[hidden] { display: none !important; }
body:has(.wide) { max-width: 62rem; }
input[type=checkbox] { flex: none; width: 1.25rem; min-height: 0; height: 1.25rem; accent-color: var(--accent); }
.tick, .narrow .tick { display: flex; align-items: center; gap: .625rem; min-height: 2.75rem; font-size: .9375rem; }
.wide h1 { font-size: 1.75rem; }
.tools, .pages { display: flex; flex-wrap: wrap; align-items: center; gap: .25rem .875rem; padding: .75rem 2rem; border-top: 1px solid var(--line); }
.tools [type=search] { flex: 1 1 12rem; min-height: 2.75rem; padding: 0 .75rem; border: 1px solid var(--line); border-radius: .5rem; background: var(--well); color: inherit; font: inherit; }
.pages:not(:has(a)) { display: none; }
.pages .button { min-height: 2.75rem; padding-inline: 1rem; font-size: .875rem; }
.pages [aria-current] { background: var(--good-wash); color: var(--good); }
.rows ul { padding: 0; list-style: none; content-visibility: auto; contain-intrinsic-size: auto 300rem; }
.rows li { display: flex; border-top: 1px solid var(--line); font-size: .9375rem; }
.rows li > :first-child { flex: 1; display: flex; align-items: center; gap: .875rem; padding: .7rem 0 .7rem 2rem; }
.rows label { cursor: pointer; }
.rows li:hover { background: var(--well); }
.rows span:not(.badge) { flex: 1; overflow: clip; }
.rows .badge { flex: none; }
.rows small { display: block; margin-top: .25rem; color: var(--soft); font-size: .8125rem; }
.rows b { flex: none; font-weight: 600; font-variant-numeric: tabular-nums; }
.rows input:not(:checked) ~ * { color: var(--soft); }
.rows input:not(:checked) ~ b { text-decoration: line-through; }
.rows a { display: grid; place-items: center; width: 3rem; color: var(--soft); font-size: 1.25rem; text-decoration: none; outline-offset: -2px; }
.rows a::after { content: "›"; }
.tally { color: var(--ink); font-size: 1rem; font-weight: 600; }
.progress progress { width: 100%; height: .625rem; margin: 0 0 .75rem; }
html:has(.rows) { scroll-padding-bottom: 9rem; }

@media (max-width: 36rem) {
  .wide h1 { font-size: 1.25rem; }
  .tools, .pages { padding-inline: 1rem; }
  .rows li > :first-child { padding-left: 1rem; }
  .rows li > div { flex-wrap: wrap; gap: .25rem; }
  .rows li > div > span:not(.badge) { flex-basis: 100%; }
  .said { display: none; }
  .facts { font-size: .875rem; }
  .rules li { padding-inline: 1rem; }
  .decide > .button { flex: 1; padding-inline: .5rem; }
  .next { flex-basis: 100%; }
  body { padding-inline: .625rem; }
  header { min-height: 3.625rem; padding-block: .875rem .75rem; }
  h1 { font-size: 1.125rem; }
  .content, .list a, .narrow { padding: 1.25rem 1rem; }
  .particulars { column-gap: 1.5rem; }
  .code > * { padding-inline: .75rem; }
  .decide { flex-wrap: wrap; padding: .75rem 1rem; }
  .decide > .aside { flex-basis: 100%; }
  .decide label { display: flex; align-items: center; gap: .75rem; }
  .decide progress { flex: 1; margin: 0; }
  .decide form { flex: 1; align-self: stretch; }
  .decide button { width: 100%; height: 100%; min-width: 0; padding-inline: .5rem; }
}
`;
