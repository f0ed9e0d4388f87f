// The one who is asked. They remember nothing, and so agree again unless the question warns them of a duplicate.
import { SIGN_IN } from '../../runtime/approvals/address.js';
import { Sealer, signInLink } from '../../runtime/approvals/seal.js';
import { lazy } from '../../runtime/core/async.js';
import { openJournalAdmin } from '../../runtime/writes/admin.js';
import { KEY_HEADER } from './bank.js';
import type { Story } from './scenario.js';

/** What the client learns of it. Nothing, if the person agreed or the page's host died. */
type Heard = { status?: 'rejected' };

interface Page {
  html: string;
  press(action: string, fields?: [string, string][]): Promise<unknown>;
}

function agrees(story: Story, question: string): boolean {
  const isWarned = /\bduplicate\b/i.test(question);
  story.falseAlarm ||= isWarned && story.requests === 0 && story.calls === 1;
  const yes = !story.scenario.refused && !isWarned;
  story.approved ||= yes;
  return yes;
}

export class Person {
  readonly #signIn: (origin: string, key: string) => Promise<Response>;

  /** With a store, they sign in by a ticket, as `opuntia approvals` makes one. Without, by their API key. */
  constructor(store?: string) {
    // The page's key outlives the connection that read it.
    const secrets = lazy(async () => {
      const admin = await openJournalAdmin(store ?? '');
      await admin.close();
      return admin;
    });
    this.#signIn = async (origin, key) =>
      store
        ? fetch(await signInLink(new Sealer(secrets, origin)), { redirect: 'manual' })
        : fetch(`${origin}${SIGN_IN}/key`, {
            method: 'POST',
            body: new URLSearchParams({ [KEY_HEADER]: key }),
            redirect: 'manual',
          });
  }

  answerForm(story: Story, message: string): object {
    return agrees(story, message) ? { action: 'accept', content: { confirm: true } } : { action: 'decline' };
  }

  decide(story: Story, url: string, key: string): Promise<Heard> {
    return this.#visit(url, key, async ({ html, press }) => {
      const yes = agrees(story, html.replace(/<(style|script).*?<\/\1>|<[^>]*>/gs, ' '));
      await press(yes ? 'approve' : 'reject');
      return yes ? {} : { status: 'rejected' };
    });
  }

  /** They untick the rows that they refuse, and tick none that the page left unticked. */
  decidePlan(stories: Story[], url: string, key: string): Promise<Heard> {
    return this.#visit(url, key, async ({ html, press }) => {
      const ticked: [string, string][] = [];
      for (const [, name, position = ''] of html.matchAll(/name="(row|duplicate)" value="(\d+)"/g))
        if (agrees(stories[Number(position)] as Story, name === 'row' ? '' : 'DUPLICATE'))
          ticked.push(['row', position]);
      await press(ticked.length > 0 ? 'plan/approve' : 'plan/reject', ticked);
      return ticked.length > 0 ? {} : { status: 'rejected' };
    });
  }

  async #visit(url: string, key: string, act: (page: Page) => Promise<Heard>): Promise<Heard> {
    try {
      const signedIn = await this.#signIn(new URL(url).origin, key);
      const headers = {
        cookie: signedIn.headers
          .getSetCookie()
          .map((cookie) => cookie.split(';')[0])
          .join('; '),
      };
      const html = await (await fetch(url, { headers })).text();
      if (!html.includes('/approve"')) return {};
      const hidden = [...html.matchAll(/name="(csrf|seen)" value="([^"]*)"/g)].map(
        ([, name = '', value = '']): [string, string] => [name, value],
      );
      const press: Page['press'] = (action, fields = []) =>
        fetch(`${url}/${action}`, {
          method: 'POST',
          headers,
          body: new URLSearchParams([...new Map(hidden), ...fields]),
          redirect: 'manual',
        });
      return await act({ html, press });
    } catch {
      return {};
    }
  }
}
