// The plans that this process has in hand: it starts them, takes them up again, and follows them to their end.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../core/caller.js';
import { logFault } from '../core/log.js';
import { Refusal } from '../core/result.js';
import { MESSAGES } from '../i18n/index.js';
import { follow, reload, waitFor } from '../writes/send.js';
import type { WriteService } from '../writes/service.js';
import type { CallContext, Deps } from '../writes/types.js';
import { resumePlan } from './decide.js';
import { MAX_WRITES } from './items.js';
import { PlanRun } from './run.js';
import { findPlan, firstRows, isLeased, type Plan, ROWS } from './stored.js';
import type { PlanListing } from './types.js';
import { planListing } from './view.js';
import { inParallel } from './work.js';

/** The waits after which a plan that paused with nothing in doubt goes on by itself. */
const RESUME_SECONDS = [5, 15, 60, 180];
/** The waits between looks at the writes that the API has accepted and not finished. */
const POLL_SECONDS = [1, 2, 4, 8, 15, 30, 60, 120, 0];
const POLLS_PER_LOOK = 100;

/** Looks once at some of a plan's writes that the API has not finished. Gives whether another look may find more. */
async function followPending(deps: Deps, id: string, caller: Caller, limit: number): Promise<boolean> {
  const rows = await deps.journal.transact((tx) => ROWS.pending(tx, firstRows(id, limit)));
  let open = false;
  await inParallel(rows, async (row) => {
    if (deps.closing.aborted) return;
    await deps.client.whenReady(caller, deps.closing);
    if ((await follow(deps, await reload(deps, row), caller)).open) open = true;
  });
  return open;
}

export class Runs {
  /** The plans that this process is sending or following. `sent` is aborted when the sending ends. */
  readonly #runs = new Map<string, { run: PlanRun; sent: AbortSignal }>();

  constructor(private readonly writes: WriteService) {}

  stop(id: string): void {
    this.#runs.get(id)?.run.stop();
  }

  /** Asks the API about some of the pending writes, unless a run is doing so. Gives whether they may yet end. */
  async poll(deps: Deps, id: string, caller: Caller): Promise<boolean> {
    return this.#runs.has(id) || followPending(deps, id, caller, POLLS_PER_LOOK);
  }

  /** Waits while the plan is being sent and, if `patient`, while it waits for a person or for the API to finish. */
  async wait(
    deps: Deps,
    plan: Plan,
    seconds: number,
    { caller, signal, progress }: CallContext,
    patient: boolean,
  ): Promise<Plan> {
    const { journal } = deps;
    const { id } = plan;
    const look = async (): Promise<{ plan: Plan; listing: PlanListing; open: boolean }> => {
      const mayEnd = patient && (await this.poll(deps, id, caller));
      return journal.transact(async (tx) => {
        const latest = (await findPlan(tx, journal.cipher, id)) ?? plan;
        const listing = await planListing(tx, latest);
        const isBusy = isLeased(latest, tx.now) || listing.counts.running || (patient && latest.state === 'waiting');
        return { plan: latest, listing, open: Boolean(isBusy || (mayEnd && listing.outcomes.pending)) };
      });
    };
    const say = MESSAGES[deps.locale.language].plans;
    const tell = ({ listing: { counts, count } }: { listing: PlanListing }): void =>
      progress?.(
        say.progress(count - (counts.awaiting_approval ?? 0) - (counts.queued ?? 0) - (counts.running ?? 0), count),
      );
    const sent = patient ? undefined : this.#runs.get(id)?.sent;
    const ending = AbortSignal.any([deps.closing, signal, sent].filter((each) => each !== undefined));
    return (await waitFor(look, seconds, ending, tell)).plan;
  }

  async resume(deps: Deps, id: string, caller: Caller, tries = 0): Promise<boolean> {
    if (this.#runs.get(id)?.sent.aborted === false) return false;
    return this.start(deps, await resumePlan(deps, id), caller, tries);
  }

  /** Sends a plan that has just been approved or resumed, and then follows its pending writes. */
  start(deps: Deps, plan: Plan | undefined, caller: Caller, tries = 0): boolean {
    if (!plan) return false;
    const { id } = plan;
    const sending = new AbortController();
    const entry = { run: new PlanRun(deps, plan, caller), sent: sending.signal };
    this.#runs.set(id, entry);
    const later = (seconds: number): unknown =>
      setTimeout(
        () => this.writes.withJournal(caller, () => this.resume(deps, id, caller, tries + 1)).catch(() => {}),
        seconds * 1000,
      ).unref();
    const work = this.writes.withJournal(caller, async () => {
      const pause = await entry.run.run();
      sending.abort();
      const seconds = RESUME_SECONDS[tries];
      if (pause?.isHarmless && seconds) later(seconds);
      for (const wait of pause ? [] : POLL_SECONDS) {
        if (!(await followPending(deps, id, caller, MAX_WRITES))) break;
        if (!(await sleep(wait * 1000, true, { signal: deps.closing }).catch(() => false))) break;
      }
    });
    work
      // The plan's lease runs out, and it then shows as interrupted.
      .catch((error) => error instanceof Refusal || logFault(deps.log, error, { planId: id }))
      .finally(() => {
        sending.abort();
        if (this.#runs.get(id) === entry) this.#runs.delete(id);
      });
    return true;
  }
}
