// What a person who has signed in can see and decide.
import type { Context, Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import { within } from '../core/async.js';
import type { Decision, WriteView } from '../writes/types.js';
import { pathOf, ROOT } from './address.js';
import type { Frame } from './html.js';
import type { ApprovalsOptions } from './index.js';
import { listScreen } from './list-screen.js';
import { idOf, standingOf, type Visit, type Waiting } from './parts.js';
import { planScreen, ROWS_PER_PAGE, type RowPage } from './plan-screen.js';
import { formOf, type Sessions, type Visitor } from './sessions.js';
import { VERDICTS, type Verdict, verdictScreen, writeScreen } from './write-screen.js';

/** An API that hangs must not keep the person from their page. */
const FOLLOW_WAIT_MS = 1500;

export type Services = Pick<ApprovalsOptions, 'writes' | 'plans' | 'isSandbox'>;

/** The writes and plans that wait for a person, oldest first, since those expire first. */
export async function waitingFor({ writes, plans }: Services, visitor: Omit<Visitor, 'csrf'>): Promise<Waiting[]> {
  const lists = [await (await writes()).list(visitor), await (await plans()).list(visitor)];
  return lists.flat().sort((a, b) => a.createdAt.getTime() - b.createdAt.getTime());
}

export class Routes {
  readonly #services: Services;
  readonly #frame: Frame;
  readonly #onDecision: (() => void) | undefined;
  /** A look at a plan costs many reads, so one that found nothing new is not soon repeated. */
  readonly #pendingAtLastLook = new LRUCache<string, number>({ max: 1000, ttl: 5 * 60_000 });

  constructor(services: Services, frame: Frame, onDecision?: () => void) {
    this.#services = services;
    this.#frame = frame;
    this.#onDecision = onDecision;
  }

  mount(app: Hono, sessions: Sessions): void {
    const signedIn = (
      answer: (c: Context, visitor: Visitor, id: string) => Promise<Response>,
    ): ReturnType<Sessions['signedIn']> =>
      sessions.signedIn((c, visitor) => answer.call(this, c, visitor, c.req.param('id') ?? ''));
    const verdict = `${ROOT}/:id/:action{happened|did-not-happen}`;
    app.get(ROOT, signedIn(this.#list));
    app.get(`${ROOT}/:id`, signedIn(this.#show));
    app.get(verdict, signedIn(this.#askForVerdict));
    app.post(verdict, signedIn(this.#settle));
    app.post(`${ROOT}/:id/:action{approve|reject}`, signedIn(this.#decideWrite));
    app.post(`${ROOT}/:id/plan/:action{approve|reject|stop|resume}`, signedIn(this.#decidePlan));
    // The address that a form was posted to stays in the browser, and people open it again.
    app.get(`${ROOT}/:id{[\\da-f-]+}/*`, (c) => c.redirect(pathOf(c.req.param('id')), 303));
  }

  async #list(c: Context, visitor: Visitor): Promise<Response> {
    const rules = await (await this.#services.writes()).rulesInForce(visitor);
    return this.#frame.show(c, listScreen(this.#frame, await waitingFor(this.#services, visitor), rules), 200, visitor);
  }

  async #show(c: Context, visitor: Visitor, id: string): Promise<Response> {
    const frame = this.#frame;
    const view = await this.#view(id, visitor);
    if (view) return frame.show(c, writeScreen(frame, view, await this.#visit(c, visitor, id, view)), 200, visitor);

    const plans = await this.#services.plans();
    const offset = Number(/^\d{1,6}$/.exec(c.req.query('offset') ?? '') ?? 0);
    const page: RowPage = { offset, only: c.req.query('only') === 'problems' ? 'problems' : undefined };
    let plan = await plans.view(id, visitor, { ...page, limit: ROWS_PER_PAGE + 1 });
    // An update leaves the rows and their ticks alone, so it needs none.
    if (plan?.state === 'awaiting_approval' && !c.req.header('x-update'))
      plan = await plans.view(id, visitor, { offset: 0, limit: plan.count });
    if (!plan) return this.#notFound(c, visitor);
    const { pending } = plan.outcomes;
    if (pending && pending !== this.#pendingAtLastLook.get(id)) {
      this.#pendingAtLastLook.set(id, pending);
      // The next update shows what this finds.
      await within(FOLLOW_WAIT_MS, plans.refresh(id, visitor));
    }
    return frame.show(c, planScreen(frame, plan, page, await this.#visit(c, visitor, id, plan)), 200, visitor);
  }

  /** The page asks the API how a write ended, since the agent may never. */
  async #view(id: string, visitor: Visitor): Promise<WriteView | undefined> {
    const service = await this.#services.writes();
    const view = await service.view(id, visitor);
    if (!view || !['pending', 'unknown'].includes(standingOf(view))) return view;
    return (await within(FOLLOW_WAIT_MS, service.refresh(id, visitor))) ?? view;
  }

  async #visit(c: Context, visitor: Visitor, id: string, { state, approvedBy }: Waiting): Promise<Visit> {
    const { noEffect, plan } = this.#frame.words;
    const isWaiting = state === 'awaiting_approval';
    const open = isWaiting ? [] : await waitingFor(this.#services, visitor);
    const others = open.filter((each) => each.state === 'awaiting_approval' && idOf(each) !== id).map(idOf);
    const ignored = c.req.query('ignored');
    const visit = { csrf: visitor.csrf, others };
    if (!ignored || state === 'expired') return visit;
    if (isWaiting) return { ...visit, notice: ignored === 'ticks' ? plan.noneTicked : noEffect.askedAgain };
    return { ...visit, notice: ignored === 'decision' && approvedBy ? noEffect.approved : noEffect.decided };
  }

  #notFound(c: Context, visitor: Visitor): Promise<Response> {
    const { sandboxReset, notYours } = this.#frame.words;
    return this.#frame.notice(c, this.#services.isSandbox ? sandboxReset : notYours, 404, { visitor });
  }

  async #askForVerdict(c: Context, visitor: Visitor, id: string): Promise<Response> {
    const view = await (await this.#services.writes()).view(id, visitor);
    if (view?.state !== 'unknown') return c.redirect(pathOf(id), 303);
    return this.#frame.show(
      c,
      verdictScreen(this.#frame, view, c.req.param('action') as Verdict, visitor.csrf),
      200,
      visitor,
    );
  }

  async #settle(c: Context, visitor: Visitor, id: string): Promise<Response> {
    if ((await formOf(c)).checked !== 'yes') return this.#askForVerdict(c, visitor, id);
    const decision = await (await this.#services.writes()).settle(
      id,
      VERDICTS[c.req.param('action') as Verdict],
      visitor,
    );
    return this.#afterDecision(c, visitor, id, decision, 'verdict');
  }

  async #decideWrite(c: Context, visitor: Visitor, id: string): Promise<Response> {
    const service = await this.#services.writes();
    const { seen = '' } = await formOf(c);
    const decision: Decision | undefined = await (c.req.param('action') === 'approve'
      ? service.approve(id, visitor, seen)
      : service.reject(id, visitor));
    // A write that was sent must be reported even if the journal has gone since, when the next page could not.
    const isUp = await service.ready().then(
      () => true,
      () => false,
    );
    if (isUp || !decision) return this.#afterDecision(c, visitor, id, decision);
    return this.#frame.show(
      c,
      writeScreen(this.#frame, decision.view, { csrf: visitor.csrf, others: [] }),
      200,
      visitor,
    );
  }

  async #decidePlan(c: Context, visitor: Visitor, id: string): Promise<Response> {
    const plans = await this.#services.plans();
    const action = c.req.param('action') as 'approve' | 'reject' | 'stop' | 'resume';
    if (action !== 'approve')
      return this.#afterDecision(
        c,
        visitor,
        id,
        await plans[action](id, visitor),
        action === 'reject' ? 'decision' : 'verdict',
      );
    const posted = new URLSearchParams(await c.req.text());
    const duplicates = posted.getAll('duplicate').map(Number);
    const ticked = new Set([...posted.getAll('row').map(Number), ...duplicates]);
    if (ticked.size === 0) return c.redirect(`${pathOf(id)}?ignored=ticks`, 303);
    const { count = 0 } = (await plans.view(id, visitor, { offset: 0, limit: 0 })) ?? {};
    const without = Array.from({ length: count }, (_, position) => position).filter(
      (position) => !ticked.has(position),
    );
    return this.#afterDecision(c, visitor, id, await plans.approve(id, visitor, { without, duplicates }));
  }

  async #afterDecision(
    c: Context,
    visitor: Visitor,
    id: string,
    decision: { changed: boolean } | undefined,
    kind = 'decision',
  ): Promise<Response> {
    if (!decision) return this.#notFound(c, visitor);
    this.#onDecision?.();
    return c.redirect(pathOf(id) + (decision.changed ? '' : `?ignored=${kind}`), 303);
  }
}
