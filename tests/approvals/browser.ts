import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, afterEach, expect, vi } from 'vitest';
import { runCli, scratch } from '../support/cli.js';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

export const hasChromium = executablePath !== undefined;

const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

let browser: Promise<Browser> | undefined;
const outside: string[] = [];

afterEach(async () => {
  await Promise.all((await browser)?.contexts().map((context) => context.close()) ?? []);
  expect(outside.splice(0), 'requests that left loopback').toEqual([]);
});
afterAll(async () => (await browser)?.close());

/** A tab in a browser profile of its own, closed when the test ends. */
export async function newTab(options?: BrowserContextOptions): Promise<Page> {
  browser ??= chromium.launch({ executablePath, args: OFFLINE });
  const context = await (await browser).newContext(options);
  context.on('request', (request) => {
    if (!/^(data:|https?:\/\/(127\.0\.0\.1|localhost):)/.test(request.url())) outside.push(request.url());
  });
  return context.newPage();
}

export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true };

export const textOf = (tab: Page) => tab.locator('body').innerText();

/** Presses a button or a link, and waits for its page. A key, unlike a click, need not wait for the button to arm. */
export async function press(tab: Page, name: string, role: 'button' | 'link' = 'button') {
  await Promise.all([tab.waitForEvent('load'), tab.getByRole(role, { name, exact: true }).press('Enter')]);
}

/** A program for `BROWSER` that only notes the addresses that it is asked to open. */
export function recordingBrowser() {
  const program = join(scratch(), 'browser');
  writeFileSync(`${program}.log`, '');
  writeFileSync(program, '#!/bin/sh\necho "$1" >> "$0.log"\n', { mode: 0o755 });
  const opened = () => readFileSync(`${program}.log`, 'utf8').split('\n').filter(Boolean);
  const nth = (count: number) =>
    vi.waitFor(() => opened()[count - 1] ?? expect.fail(`${opened().length} windows were opened`), 30_000);
  return { env: { BROWSER: program }, opened, nth };
}

export const linkIn = (text: string) => /http:\S+ticket=\S+/.exec(text)?.[0] ?? expect.fail(`no sign-in link: ${text}`);

export const printedLink = async (store: string) => linkIn((await runCli(['approvals', '--store', store])).stdout);

/** The hidden fields that a decision on this page must carry. */
export async function formAt(url: string, cookie: string) {
  const page = await (await fetch(url, { headers: { cookie } })).text();
  const field = (name: string) => new RegExp(`name="${name}" value="([^"]*)"`).exec(page)?.[1] ?? '';
  return { csrf: field('csrf'), seen: field('seen') };
}

/** Signs in with no browser, and gives what a form of that session needs. */
export async function signInByFetch(link: string) {
  const response = await fetch(link, { redirect: 'manual' });
  const cookie = response.headers.get('set-cookie')?.split(';')[0] ?? '';
  const formOn = (url: string) => formAt(url, cookie);
  return { response, cookie, formOn, csrfOn: async (url: string) => (await formOn(url)).csrf };
}

export const post = (url: string, form: Record<string, string>, headers: Record<string, string> = {}) =>
  fetch(url, { method: 'POST', body: new URLSearchParams(form), headers, redirect: 'manual' });
