// The one who is asked. They remember nothing, and so agree again unless the question warns them of a duplicate.
import { signInLink } from '../../runtime/approvals/local/tickets.js';
import { MESSAGES } from '../../runtime/approvals/messages.js';
import { createSealer } from '../../runtime/approvals/seal.js';
import type { SharedState } from '../../runtime/writes/port.js';
import type { Story } from './story.js';

function agrees(story: Story, warned: boolean): boolean {
  const yes = !story.plan.refused && !warned;
  story.approved ||= yes;
  return yes;
}

export const answerForm = (story: Story, message: string): object =>
  agrees(story, message.includes('DUPLICATE'))
    ? { action: 'accept', content: { confirm: true } }
    : { action: 'decline' };

/** Signs in as `opuntia approvals` would, reads the page and presses a button. Rejects if the host dies meanwhile. */
export async function decideOnPage(story: Story, url: string, journal: () => Promise<SharedState>): Promise<void> {
  const link = await signInLink(createSealer(journal, new URL(url).origin));
  const signedIn = await fetch(link, { redirect: 'manual' });
  const headers = { cookie: signedIn.headers.get('set-cookie')?.split(';')[0] ?? '' };
  const page = await (await fetch(url, { headers })).text();
  if (!page.includes('/approve"')) return;
  const field = (name: string): [string, string] => [
    name,
    new RegExp(`"${name}" value="([^"]*)"`).exec(page)?.[1] ?? '',
  ];
  const button = agrees(story, page.includes(MESSAGES.en.duplicate.title)) ? 'approve' : 'reject';
  const body = new URLSearchParams([field('csrf'), field('warnedOf')]);
  await fetch(`${url}/${button}`, { method: 'POST', headers, body, redirect: 'manual' });
}
