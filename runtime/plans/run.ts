// Sends an approved plan. Each write is claimed by itself, so a second run of the same plan can double none.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../core/caller.js';
import { canonicalJson } from '../core/json.js';
import { type Failure, Refusal } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import { LEASE_MS } from '../journal/housekeeper.js';
import type { WholeWrite, WriteRow } from '../journal/tables.js';
import { claim, claiming, hookVerdict } from '../writes/claim.js';
import { apply, applyToPlan, current } from '../writes/machine.js';
import { type Facts, factsOf, hasChanged, isPassing } from '../writes/record.js';
import { reconcile, reload, resend, type Sending, send, waitFor } from '../writes/send.js';
import { priorColumns, restore, seal, unseal, type Write } from '../writes/stored.js';
import type { Deps } from '../writes/types.js';
import { MAX_WRITES, READ_PATIENCE_MS, warnsOf } from './items.js';
import { findPlan, firstRows, type Plan, ROWS, savePlan, tallyOf } from './stored.js';
import type { PauseReason } from './types.js';
import { inParallel } from './work.js';

/** It also bounds how many writes a crash or an outage can leave unknown. */
const MAX_AT_ONCE = 12;
const SUCCESSES_TO_WIDEN = 3;
const TROUBLES_TO_PAUSE = 3;
const BATCH = 100;
const SEND_PATIENCE_MS = 10_000;
const SECOND_PASS_MS = 1000;

export interface Pause {
  reason: PauseReason;
  /** Nothing was left in doubt, so to try again risks nothing. */
  isHarmless: boolean;
}

interface Job {
  row: WholeWrite;
  record: string;
  /** It has failed before, in this run. */
  isLast: boolean;
  /** Lets another write start. */
  release(): void;
}

export class PlanRun {
  readonly #say: Messages['plans'];
  /** Writes at once. It grows with success, and falls to one on any trouble. */
  #width = 1;
  #successes = 0;
  /** Failures of the API since its last answer. */
  #troubles = 0;
  #hasDoubts = false;
  #pause: Pause | undefined;
  /** The fields that this run has set, by record. */
  readonly #changed = new Map<string, string[]>();
  readonly #halt = new AbortController();
  readonly #signal: AbortSignal;

  constructor(
    private readonly deps: Deps,
    private readonly plan: Plan,
    private readonly caller: Caller,
  ) {
    this.#say = MESSAGES[deps.locale.language].plans;
    this.#signal = AbortSignal.any([deps.closing, this.#halt.signal]);
    setMaxListeners(0, this.#signal);
  }

  stop(): void {
    this.#halt.abort();
  }

  /** Gives why it paused, if it did. */
  async run(): Promise<Pause | undefined> {
    const beat = setInterval(() => this.#renew().catch(() => {}), LEASE_MS / 4);
    try {
      // The second pass takes the writes that failed harmlessly in the first.
      if (
        (await this.#pass(false)) &&
        (await sleep(SECOND_PASS_MS, true, { signal: this.#signal }).catch(() => false))
      ) {
        await this.#pass(this.#successes > 0);
      }
      await this.#renew();
      if (!this.#signal.aborted) await this.#settleDoubts();
    } finally {
      clearInterval(beat);
    }
    return this.#end();
  }

  /** It also notices a stop that came through another process. */
  #renew(): Promise<void> {
    const { journal } = this.deps;
    return journal.transact(async (tx) => {
      const plan = await findPlan(tx, journal.cipher, this.plan.id);
      if (plan?.state === 'approved') await savePlan(tx, journal.cipher, plan, { lease_until: tx.now + LEASE_MS });
      else this.stop();
    });
  }

  async *#queue(): AsyncGenerator<WholeWrite> {
    const { journal } = this.deps;
    const { id } = this.plan;
    for (let after: number | null | undefined = -1; after != null; ) {
      const range = firstRows(id, BATCH, after);
      const rows = await journal.transact(async (tx) =>
        (await findPlan(tx, journal.cipher, id))?.state === 'approved' ? ROWS.queued(tx, range) : [],
      );
      yield* rows as WholeWrite[];
      after = rows.at(-1)?.position;
    }
  }

  /** Names the record that a write changes. A create under some parent changes none. */
  async #recordOf(row: WholeWrite): Promise<string> {
    const tool = await this.deps.declaration(row.tool);
    if (tool?.request.method === 'POST' && !tool.followUp?.readBack) return row.id;
    const path = Object.values(unseal(this.deps.journal.cipher, row, 'request')?.args.path ?? {});
    const collection = tool?.request.path.split('{', 1);
    return path.length > 0 ? canonicalJson([collection, path.map(String)]) : row.id;
  }

  /** Goes through the queue once, and gives whether it left any write there. */
  async #pass(isLast: boolean): Promise<boolean> {
    const slots = new Set<Promise<void>>();
    const jobs: Promise<boolean>[] = [];
    // Writes to one record go in the order of the list, and none passes one that stays in the queue.
    const latest = new Map<string, Promise<boolean>>();
    try {
      for await (const row of this.#queue()) {
        while (slots.size >= this.#width) await Promise.race(slots);
        if (this.#signal.aborted) break;
        const record = await this.#recordOf(row);
        const slot = new Promise<void>((resolve) => {
          const release = (): void => {
            slots.delete(slot);
            resolve();
          };
          const turn = latest.get(record) ?? Promise.resolve(true);
          const job = turn.then(
            (isFree) => isFree && !this.#signal.aborted && this.#sendOne({ row, record, isLast, release }),
          );
          job.catch(() => this.stop()).then(release);
          latest.set(record, job);
          jobs.push(job);
        });
        slots.add(slot);
      }
    } finally {
      await Promise.allSettled(jobs);
    }
    return (await Promise.all(jobs)).includes(false);
  }

  /** Gives whether the write is out of the queue. */
  async #sendOne(job: Job): Promise<boolean> {
    const { journal } = this.deps;
    const { row, isLast } = job;
    // One write that keeps failing while others work is given up. A limit or a credential is never its own fault.
    const mayWait = (failure: Failure): boolean =>
      isPassing(failure) && (!isLast || failure.kind === 'auth' || failure.kind === 'rate_limit');
    try {
      const failure = await this.#attempt(job, mayWait);
      return !failure || this.#putOff(failure);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { result } = error;
      if (mayWait(result) || this.#signal.aborted) return this.#putOff(result);
      const sealed = seal(journal.cipher, row.id, 'result', { result });
      await journal.transact((tx) => apply(tx, row, 'skip', { cause: 'refused', result: sealed }));
      return true;
    }
  }

  /** Throws a `Refusal` for a write that may not go, and gives the failure of one that is back in the queue. */
  async #attempt({ row, record, release }: Job, requeues: Sending['requeues']): Promise<Failure | undefined> {
    const { deps } = this;
    const say = this.#say;
    const write = await restore(deps, row, this.caller);
    await deps.client.whenReady(write.caller, this.#signal);
    const byPerson = !this.plan.summary.byClient;
    // With no record and no hook, nothing can have changed since the plan was made.
    const facts = write.call.tool.followUp || deps.beforeWrite ? await this.#checkAgain(row, record, write) : undefined;
    const prior = facts && (await priorColumns(deps, row.id, write, facts));
    if (this.#signal.aborted) throw new Refusal('network', deps.say.cancelled, say.notSent);

    const consent = { by: 'plan', byPerson, warns: warnsOf(write, byPerson) } as const;
    const answer = await claiming(deps, (tx) => claim(tx, deps, write, row, consent, prior));
    if (answer.kind === 'refused') throw answer.refusal;
    if (answer.kind === 'ask')
      throw new Refusal('conflict', answer.earlier ? say.duplicateSince : say.needsPerson, say.notSent);
    if (answer.kind !== 'claimed') return undefined;

    // The next write's claim can then share a commit with this one's result.
    const onApplied = (): void => {
      this.#noteAnswer();
      if (facts && record !== row.id)
        this.#changed.set(record, [
          ...(this.#changed.get(record) ?? []),
          ...facts.effect.changes.map(({ field }) => field),
        ]);
      release();
    };
    const { row: sent, told } = await send(deps, answer, write, { patienceMs: SEND_PATIENCE_MS, requeues, onApplied });
    if (sent.state === 'queued') return told?.result as Failure;
    if (sent.state === 'unknown') this.#noteTrouble('api_down', false);
    if (sent.state === 'failed') this.#noteAnswer();
    return undefined;
  }

  /** Reads the record and asks the hook. Throws a `Refusal` if the approval no longer covers the write. */
  async #checkAgain(row: WholeWrite, record: string, write: Write): Promise<Facts> {
    const { deps } = this;
    const say = this.#say;
    const facts = await factsOf(deps, write.call, {
      caller: write.caller,
      patienceMs: READ_PATIENCE_MS,
      signal: this.#signal,
    });
    const { failure } = facts;
    if (isPassing(failure)) throw new Refusal(failure.kind, deps.say.recordUnchecked(failure.message), say.notSent);
    if (write.call.tool.followUp?.readBack && this.#hasChanged(row, record, facts)) {
      throw new Refusal('conflict', say.recordChanged, say.notSent, { code: 'record_changed' });
    }
    const { ask, refusal } = await hookVerdict(deps, write.call, facts);
    if (refusal) throw refusal;
    if (ask !== undefined && this.plan.summary.byClient) throw new Refusal('scope', say.needsPerson, say.notSent);
    return facts;
  }

  /** What an earlier write of the plan set was approved too, unless it alters the amount that this one moves. */
  #hasChanged(row: WholeWrite, record: string, facts: Facts): boolean {
    const { cipher } = this.deps.journal;
    const shown = { ...unseal(cipher, row, 'shown')?.shown };
    for (const field of this.#changed.get(record) ?? []) {
      const now = facts.effect.shown[field];
      if (now !== undefined) shown[field] = now;
    }
    return (
      (facts.effect.amount?.value ?? null) !== row.amount ||
      hasChanged(shown, unseal(cipher, row, 'summary').recordProblem, facts)
    );
  }

  #putOff({ kind }: Failure): false {
    this.#noteTrouble(kind === 'auth' ? 'credential' : kind === 'rate_limit' ? 'rate_limit' : 'api_down', true);
    return false;
  }

  #noteAnswer(): void {
    this.#troubles = 0;
    this.#hasDoubts = false;
    if (++this.#successes % SUCCESSES_TO_WIDEN === 0) this.#width = Math.min(this.#width + 1, MAX_AT_ONCE);
  }

  #noteTrouble(reason: PauseReason, isHarmless: boolean): void {
    if (this.#signal.aborted && !this.#pause) return;
    this.#width = 1;
    this.#hasDoubts ||= !isHarmless;
    this.#pause = { reason, isHarmless: !this.#hasDoubts && reason !== 'credential' };
    if (++this.#troubles >= TROUBLES_TO_PAUSE || reason === 'credential') this.stop();
  }

  /** Waits out the leases of a process that died, then looks for each unknown write, or resends it under its key. */
  async #settleDoubts(): Promise<void> {
    const { deps, caller } = this;
    const look = async (): Promise<{ rows: WriteRow[]; open: boolean }> => {
      const rows = await deps.journal.transact(async (tx) =>
        current(tx, await ROWS.inDoubt(tx, firstRows(this.plan.id, MAX_WRITES))),
      );
      return { rows, open: rows.some(({ state }) => state === 'running') };
    };
    const { rows } = await waitFor(look, (2 * LEASE_MS) / 1000, this.#signal);
    await inParallel(rows, async (row) => {
      if (!this.#signal.aborted) await resend(deps, await reconcile(deps, await reload(deps, row), caller), caller);
    });
  }

  #end(): Promise<Pause | undefined> {
    const { journal } = this.deps;
    return journal.transact(async (tx) => {
      const plan = await findPlan(tx, journal.cipher, this.plan.id);
      // A write that was on its way when the plan was stopped may have come back to the queue.
      if (plan?.summary.ending === 'stopped') await applyToPlan(tx, plan.id, ['queued', 'skip'], { cause: 'plan' });
      if (plan?.state !== 'approved') return undefined;
      if (!(await tallyOf(tx, plan)).some(({ state }) => state === 'queued')) {
        await savePlan(tx, journal.cipher, plan, { state: 'closed', lease_until: null }, { ending: 'finished' });
        return undefined;
      }
      const pause = this.deps.closing.aborted ? undefined : this.#pause;
      await savePlan(tx, journal.cipher, plan, { lease_until: null }, { paused: pause?.reason });
      return pause;
    });
  }
}
