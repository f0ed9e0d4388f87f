// The one who is asked. They remember nothing, and so agree again unless the question warns them of a duplicate.

import { SIGN_IN } from '../../runtime/approvals/address.js';
import { MESSAGES } from '../../runtime/approvals/messages.js';
import { Sealer, signInLink } from '../../runtime/approvals/seal.js';
import { lazy } from '../../runtime/core/async.js';
import { openJournalAdmin } from '../../runtime/writes/admin.js';
import { KEY_HEADER } from './bank.js';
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

export type SignIn = (origin: string, story: Story) => Promise<Response>;

export const byKey: SignIn = (origin, { plan }) =>
  fetch(`${origin}${SIGN_IN}/key`, {
    method: 'POST',
    body: new URLSearchParams({ [KEY_HEADER]: plan.key }),
    redirect: 'manual',
  });

/** With a ticket, as `opuntia approvals` makes one. */
export function byTicket(store: string): SignIn {
  // The page's key outlives the connection that read it.
  const journal = lazy(async () => {
    const admin = await openJournalAdmin(store);
    await admin.close();
    return admin;
  });
  return async (origin) => fetch(await signInLink(new Sealer(journal, origin)), { redirect: 'manual' });
}

/** Signs in, reads the page and presses a button. Rejects if the host dies meanwhile. */
export async function decideOnPage(story: Story, url: string, signIn: SignIn): Promise<void> {
  const signedIn = await signIn(new URL(url).origin, story);
  const headers = { cookie: signedIn.headers.get('set-cookie')?.split(';')[0] ?? '' };
  const page = await (await fetch(url, { headers })).text();
  if (!page.includes('/approve"')) return;
  const field = (name: string): [string, string] => [
    name,
    new RegExp(`"${name}" value="([^"]*)"`).exec(page)?.[1] ?? '',
  ];
  const button = agrees(story, page.includes(MESSAGES.en.duplicate.title)) ? 'approve' : 'reject';
  const body = new URLSearchParams([field('csrf'), field('seen')]);
  await fetch(`${url}/${button}`, { method: 'POST', headers, body, redirect: 'manual' });
}
