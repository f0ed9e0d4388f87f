// The plan service: many writes under one approval, for `mcp_plan`, scripts and the approval page.
import { randomUUID } from 'node:crypto';
import { within } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import type { CallArguments } from '../core/declaration/tool.js';
import type { JsonObject } from '../core/json.js';
import { Refusal, type ToolResult } from '../core/result.js';
import { planFormText, planSentence } from '../effects/form.js';
import { MESSAGES } from '../i18n/index.js';
import { newId } from '../journal/ids.js';
import { pointRequestId } from '../journal/queries.js';
import type { Transaction } from '../journal/store.js';
import { askedIn, formState, notify } from '../writes/approve.js';
import { findRequestId } from '../writes/guard.js';
import { ownerOf, requestIdKeys } from '../writes/identity.js';
import { withWarning } from '../writes/report.js';
import type { WriteService } from '../writes/service.js';
import { storable } from '../writes/stored.js';
import type { Approver, CallContext, Deps, OperationQuery, Question } from '../writes/types.js';
import { approvePlan, closePlan, type Decider } from './decide.js';
import { Draft } from './draft.js';
import { atPosition, MAX_WRITES } from './items.js';
import { Runs } from './runs.js';
import { findOpenPlans, findPlan, type Plan, savePlan } from './stored.js';
import type { PlanCall, PlanListing, PlannedWrite, PlanPreview, PlanView, RowRange, Ticks } from './types.js';
import { planListing, planRows, reportPlan, waitingPlans } from './view.js';

/** Most clients give up on a call after 60 seconds. */
const ANSWER_SECONDS = 40;
/** How long a list that took too long to check waits for its call to be repeated. */
const KEPT_MS = 5 * 60_000;

type Changed = { changed: boolean } | undefined;
type Answer = ToolResult | { question: Question };

export interface PlanOptions {
  /** A typed tool's arguments, under their wire names. Throws a `Refusal`. */
  argumentsOf(name: string, given: JsonObject): CallArguments;
}

/** Its methods may throw a `Refusal`. Those of the page give `undefined` for a plan that is not the approver's. */
export class PlanService {
  readonly #runs: Runs;
  readonly #inspecting = new Map<string, Promise<Draft>>();

  constructor(
    private readonly writes: WriteService,
    private readonly options: PlanOptions,
  ) {
    this.#runs = new Runs(writes);
  }

  /** Checks the writes and keeps them as a draft. It sends nothing, and asks nobody. */
  create(
    writes: PlannedWrite[],
    caller: Caller,
    context: Pick<CallContext, 'signal' | 'progress'> = {},
  ): Promise<PlanPreview> {
    return this.writes.withJournal(caller, async (deps) =>
      (await (await this.#draftOf(deps, writes, caller)).inspect(context)).save(),
    );
  }

  /** `mcp_plan` */
  submit(call: PlanCall, context: CallContext): Promise<Answer> {
    const { caller } = context;
    return this.writes.withJournal(caller, async (deps) => {
      const say = MESSAGES[deps.locale.language].plans;
      const { writes, planId = '', confirm, requestId } = call;
      if (writes ? planId : !planId && !requestId) throw new Refusal('validation', say.listOrId, deps.say.nothingSent);
      const named = writes ? undefined : await this.#find(deps, { operationId: planId, requestId }, caller);
      const draft = writes ? await this.#draftOf(deps, writes, caller) : undefined;
      const fingerprint = draft?.fingerprint ?? named?.fingerprint;
      if (!fingerprint) throw new Refusal('not_found', say.missing, say.missingNext);
      if (named && !confirm)
        return named.state === 'draft' ? this.#preview(deps, { ...named.summary, planId }) : reportPlan(deps, named);

      const findKnown = (tx: Transaction): Promise<Plan | Refusal | undefined> =>
        this.#findKnown(tx, deps, call, fingerprint, caller);
      const known = confirm ? await deps.journal.transact(findKnown) : undefined;
      if (known instanceof Refusal) throw known;
      if (known) return this.#goOn(deps, known, context);

      const ready = draft ? await this.#inspected(deps, draft, context) : await Draft.load(deps, planId, caller);
      if (!ready) return { ok: true, status: 'running', next_step: say.checkingNext };
      if (!confirm) return this.#preview(deps, await ready.save());
      const { plan, isNew } = await ready.confirm(planId || newId(Date.now()), requestId || randomUUID(), findKnown);
      return isNew && plan.state === 'waiting' ? this.#ask(deps, plan, context) : this.#goOn(deps, plan, context);
    });
  }

  /** `mcp_operation`. Gives `undefined` where the id names no plan. It never sends a write. */
  operation(query: OperationQuery, context: CallContext): Promise<ToolResult | undefined> {
    return this.writes.withJournal(context.caller, async (deps) => {
      const plan = await this.#find(deps, query, context.caller);
      if (plan?.state === 'draft') return this.#preview(deps, { ...plan.summary, planId: plan.id });
      return plan && reportPlan(deps, await this.#runs.wait(deps, plan, query.waitSeconds ?? 0, context, true), query);
    });
  }

  list({ caller }: Approver): Promise<PlanListing[]> {
    return this.writes.withJournal(caller, ({ journal }, { partition }) => waitingPlans(journal, partition));
  }

  view(id: string, approver: Approver, range: RowRange): Promise<PlanView | undefined> {
    return this.#withPlan(id, approver, async ({ journal }, plan) => ({
      ...(await journal.transact((tx) => planListing(tx, plan))),
      rows: await planRows(journal, id, range),
    }));
  }

  /** Asks the API how some of the pending writes have ended. */
  async refresh(id: string, approver: Approver): Promise<void> {
    await this.#withPlan(id, approver, (deps) => this.#runs.poll(deps, id, approver.caller));
  }

  /** Answers at once, while the writes are sent. */
  approve(id: string, approver: Approver, ticks: Ticks): Promise<Changed> {
    return this.#withPlan(id, approver, async (deps, plan) => {
      const approved = await approvePlan(deps, plan, ticks, { cause: 'page', actor: storable(approver.name) });
      return { changed: this.#runs.start(deps, approved, approver.caller) };
    });
  }

  reject(id: string, approver: Approver): Promise<Changed> {
    return this.#close(id, approver, 'rejected');
  }

  /** The writes that are on their way still end. No other is sent. */
  async stop(id: string, approver: Approver): Promise<Changed> {
    const stopped = await this.#close(id, approver, 'stopped');
    if (stopped?.changed) this.#runs.stop(id);
    return stopped;
  }

  resume(id: string, approver: Approver): Promise<Changed> {
    return this.#withPlan(id, approver, async (deps) => ({
      changed: await this.#runs.resume(deps, id, approver.caller),
    }));
  }

  async #draftOf(deps: Deps, writes: PlannedWrite[], caller: Caller): Promise<Draft> {
    const say = MESSAGES[deps.locale.language].plans;
    if (writes.length === 0 || writes.length > MAX_WRITES)
      throw new Refusal('validation', say.size(writes.length, MAX_WRITES), deps.say.nothingSent);
    const proposed = writes.map(({ tool, arguments: given = {} }, position) => {
      try {
        return { tool, args: this.options.argumentsOf(tool, given) };
      } catch (error) {
        throw atPosition(deps, position, error);
      }
    });
    return Draft.of(deps, proposed, caller);
  }

  /** Reading thousands of records can outlast a call. The work goes on, and the same call again takes it up. */
  async #inspected(deps: Deps, draft: Draft, { caller, progress }: CallContext): Promise<Draft | undefined> {
    const key = ownerOf(deps, caller).partition + draft.fingerprint;
    const work = this.#inspecting.get(key) ?? draft.inspect({ progress });
    this.#inspecting.set(key, work);
    const forget = (): unknown => this.#inspecting.get(key) === work && this.#inspecting.delete(key);
    const done = await within(ANSWER_SECONDS * 1000, work).catch((error) => {
      forget();
      throw error;
    });
    if (done) forget();
    else work.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
    return done;
  }

  #preview(deps: Deps, { planId, count, totals, sample, duplicates, skipped }: PlanPreview): ToolResult {
    const say = MESSAGES[deps.locale.language].plans;
    const effect = withWarning(deps, planSentence({ count: count - (skipped?.count ?? 0), totals }, deps.locale));
    const warning = duplicates ? say.duplicates(duplicates) : undefined;
    return {
      ok: true,
      status: 'preview',
      planId,
      count,
      totals,
      effect,
      sample,
      skipped,
      warning,
      next_step: say.previewNext,
    };
  }

  #find(deps: Deps, { operationId, requestId = '' }: OperationQuery, caller: Caller): Promise<Plan | undefined> {
    return deps.journal.transact(async (tx) => {
      const id = operationId || (await findRequestId(tx, requestIdKeys(deps, caller, requestId)));
      const plan = id ? await findPlan(tx, deps.journal.cipher, id) : undefined;
      return plan?.partition === ownerOf(deps, caller).partition ? plan : undefined;
    });
  }

  /** The confirmed plan that this call names by either id, or that has the same writes and is still open. */
  async #findKnown(
    tx: Transaction,
    deps: Deps,
    { writes, planId, requestId }: PlanCall,
    fingerprint: string,
    caller: Caller,
  ): Promise<Plan | Refusal | undefined> {
    const { cipher } = deps.journal;
    const keys = requestId ? requestIdKeys(deps, caller, requestId) : undefined;
    const id = keys && (await findRequestId(tx, keys));
    const named = id ? await findPlan(tx, cipher, id) : undefined;
    if (id && named?.fingerprint !== fingerprint) {
      const say = MESSAGES[deps.locale.language].plans;
      return new Refusal('conflict', say.requestIdTaken, say.requestIdTakenNext, { operationId: id });
    }
    // One that was never approved sent nothing, and may be asked for again.
    const wasSent = named && (named.state !== 'closed' || (named.decided_by && named.summary.ending !== 'rejected'));
    if (named && (wasSent || !(planId || writes))) return named;

    const own = planId ? await findPlan(tx, cipher, planId) : undefined;
    const open = await findOpenPlans(tx, cipher, ownerOf(deps, caller).partition);
    const joined = own && own.state !== 'draft' ? own : open.find((plan) => plan.fingerprint === fingerprint);
    if (joined && keys) await pointRequestId(tx, { key: keys[0], write_id: joined.id });
    return joined;
  }

  async #ask(deps: Deps, plan: Plan, context: CallContext): Promise<Answer> {
    const { id, summary } = plan;
    if (summary.byClient) return this.#approveAll(deps, plan, { cause: 'call', actor: 'client' }, context);
    const { counts } = await deps.journal.transact((tx) => planListing(tx, plan));
    const question = { ...summary, count: counts.awaiting_approval ?? 0 };
    await notify(deps, id, planSentence(question, deps.locale));
    if (!context.canElicit || deps.approvals === 'page') return reportPlan(deps, plan);
    const message = planFormText({ ...question, approvalUrl: await deps.links.urlFor(id) }, deps.locale);
    const state = formState(deps, { id, revision: summary.declines, seen: '' }, ['plan', plan.partition]);
    return { question: { message, label: MESSAGES[deps.locale.language].effects.approvePlanLabel, state } };
  }

  /** With no page there are no ticks, so the writes that may be duplicates are left out. */
  async #approveAll(deps: Deps, plan: Plan, by: Decider, context: CallContext): Promise<ToolResult> {
    this.#runs.start(deps, await approvePlan(deps, plan, { without: [], duplicates: [] }, by), context.caller);
    return reportPlan(deps, await this.#runs.wait(deps, plan, ANSWER_SECONDS, context, false));
  }

  /** Takes up a plan that was confirmed before: with the answer to its form, or where its sending broke off. */
  async #goOn(deps: Deps, plan: Plan, context: CallContext): Promise<ToolResult> {
    const { answer, caller } = context;
    const { journal } = deps;
    if (plan.state === 'waiting') {
      if (plan.summary.byClient) return this.#approveAll(deps, plan, { cause: 'call', actor: 'client' }, context);
      const asked = askedIn(deps, answer?.state, ['plan', plan.partition]);
      const action = asked?.id === plan.id && asked.revision === plan.summary.declines ? answer?.action : undefined;
      if (action === 'accept')
        return this.#approveAll(deps, plan, { cause: 'form', actor: storable(caller.label) }, context);
      if (action === 'decline') {
        await journal.transact(async (tx) => {
          const latest = await findPlan(tx, journal.cipher, plan.id);
          if (latest) await savePlan(tx, journal.cipher, latest, {}, { declines: latest.summary.declines + 1 });
        });
      }
      return reportPlan(deps, plan, { declined: action === 'decline' });
    }
    await this.#runs.resume(deps, plan.id, caller);
    const result = await reportPlan(deps, await this.#runs.wait(deps, plan, ANSWER_SECONDS, context, false));
    const isReplay = plan.state === 'closed' && result.ok;
    const message = MESSAGES[deps.locale.language].plans.replayed(new Date(plan.created_at).toISOString());
    return isReplay ? Object.assign({ ok: true, message, replayed: true }, result) : result;
  }

  #close(id: string, approver: Approver, ending: 'rejected' | 'stopped'): Promise<Changed> {
    const by = { cause: 'page', actor: storable(approver.name) } as const;
    return this.#withPlan(id, approver, async ({ journal }) => ({ changed: await closePlan(journal, id, ending, by) }));
  }

  #withPlan<T>(id: string, { caller }: Approver, act: (deps: Deps, plan: Plan) => Promise<T>): Promise<T | undefined> {
    return this.writes.withJournal(caller, async (deps) => {
      const plan = id ? await this.#find(deps, { operationId: id }, caller) : undefined;
      return plan && plan.state !== 'draft' && plan.state !== 'loading' ? act(deps, plan) : undefined;
    });
  }
}
