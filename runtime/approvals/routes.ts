// What a person who has signed in can see and decide.
import type { Hono } from 'hono';
import { within } from '../core/async.js';
import type { ApiSettings } from '../core/declaration/api.js';
import { type ApprovalDesk, type Approver, RECORD_WAIT_MS, type Writes, type WriteView } from '../writes/port.js';
import { MESSAGES } from './messages.js';
import { pathOfWrite, ROOT } from './paths.js';
import { formOf, type Site } from './site.js';
import { listScreen } from './view/list.js';
import { noticeScreen } from './view/notices.js';
import { writeScreen } from './view/write.js';

type Decide = (desk: ApprovalDesk, id: string, approver: Approver, warnedOf?: string) => Promise<WriteView | undefined>;

/** An approval counts only for a page that showed the duplicate warning as it now stands. */
const approve: Decide = async (desk, id, approver, warnedOf) => {
  const view = (await desk.list(approver)).find(({ operationId }) => operationId === id);
  return view?.duplicateOf && view.duplicateOf.operationId !== warnedOf ? view : desk.approve(id, approver);
};

const DECISIONS: Record<string, Decide> = {
  approve,
  reject: (desk, id, approver) => desk.reject(id, approver),
  happened: (desk, id, approver) => desk.settle(id, 'succeeded', approver),
  'did-not-happen': (desk, id, approver) => desk.settle(id, 'failed', approver),
};

export interface RouteParts {
  api: ApiSettings;
  writes(): Promise<Writes>;
  onDecision?(): void;
}

export function routeWrites(app: Hono, { show, signedIn }: Site, { api, writes, onDecision }: RouteParts): void {
  const words = MESSAGES[api.language];

  app.get(
    ROOT,
    signedIn(async (c, visitor) => {
      const { desk } = await writes();
      return show(c, listScreen(api, await desk.list(visitor.approver)), 200, visitor);
    }),
  );

  app.get(
    `${ROOT}/:id`,
    signedIn(async (c, visitor) => {
      const { id = '' } = c.req.param();
      const { desk } = await writes();
      const waiting = await desk.list(visitor.approver);
      const listed = waiting.find(({ operationId }) => operationId === id);
      const viewing = desk.view(id, visitor.approver);
      const whole = await (listed ? within(RECORD_WAIT_MS, viewing) : viewing);
      const view = whole ?? listed;
      if (!view) return show(c, { ...noticeScreen(words, words.notYours), operationId: id }, 404, visitor);
      const others = waiting.length - (listed ? 1 : 0);
      return show(c, writeScreen(api, view, { csrf: visitor.csrf, others, recordIsLate: !whole }), 200, visitor);
    }),
  );

  for (const [name, decide] of Object.entries(DECISIONS)) {
    app.post(
      `${ROOT}/:id/${name}`,
      signedIn(async (c, visitor) => {
        const { id = '' } = c.req.param();
        const journal = await writes();
        const view = await decide(journal.desk, id, visitor.approver, (await formOf(c)).warnedOf);
        if (!view) return show(c, noticeScreen(words, words.notYours), 404, visitor);
        onDecision?.();
        // A write that was sent must be reported even if the journal has gone since, when the next page could not.
        return journal.ready().then(
          () => c.redirect(pathOfWrite(id), 303),
          () => show(c, writeScreen(api, view, { csrf: visitor.csrf, others: 0 }), 200, visitor),
        );
      }),
    );
  }
}
