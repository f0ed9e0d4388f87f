// The write service: the one door to the journal, for tools, plans and the approval page.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { PreparedCall } from '../api/client.js';
import { lazy } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import { Refusal, type ToolResult } from '../core/result.js';
import { Housekeeper } from '../journal/housekeeper.js';
import { Journal } from '../journal/journal.js';
import { adoptWrites, anyFormerWrite, formerPartitionsInDoubt } from '../journal/queries.js';
import { defaultStore, type FaultReason, isPostgres, JournalFault, storeLabel } from '../journal/store.js';
import type { WholeWrite } from '../journal/tables.js';
import { approve, decide, type Verdict } from './approve.js';
import { findRequestId } from './guard.js';
import { formerPartitionOf, type Owner, ownerOf, requestIdKeys } from './identity.js';
import { findWrite, withPayload } from './machine.js';
import { MESSAGES } from './messages.js';
import { listUndecided, loadView, report, viewOf } from './report.js';
import { follow, noteSettled } from './send.js';
import { storable } from './stored.js';
import { preview, Submission } from './submit.js';
import type {
  Approver,
  CallContext,
  Controls,
  Decision,
  Deps,
  OperationQuery,
  PreviewDeps,
  Question,
  WriteListing,
  WriteOptions,
  WriteView,
} from './types.js';

const MAX_WAIT_SECONDS = 300;
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 3000;

/** These can end with nobody touching the server. */
const PASSING: FaultReason[] = ['locked', 'full', 'unavailable'];

/** Looks again and again, until what it finds is final, the time is up or the call is cancelled. */
export async function waitFor<T extends { open: boolean }>(
  look: () => Promise<T>,
  seconds: number,
  signal: AbortSignal,
  onWait?: (found: T) => void,
): Promise<T> {
  const deadline = performance.now() + Math.min(seconds, MAX_WAIT_SECONDS) * 1000;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    const found = await look();
    const left = deadline - performance.now();
    if (!found.open || left <= 0 || signal.aborted) return found;
    onWait?.(found);
    await sleep(Math.min(pause, left), undefined, { signal }).catch(() => {});
  }
}

/** Its methods may throw a `Refusal`. The journal is opened by the first that needs it, and again if that fails. */
export class WriteService {
  readonly #deps: PreviewDeps & { store: string };
  readonly #closing = new AbortController();
  readonly #active = new Set<Promise<unknown>>();
  /** The pages that a person has been called to, so that a retrying client does not open a tab each time. */
  readonly #announced = new LRUCache<string, true>({ max: 1000 });
  readonly #adopted = new LRUCache<string, true>({ max: 10_000 });
  #opened: Deps | undefined;

  constructor(options: WriteOptions) {
    const { name, language } = options.catalog.api;
    this.#deps = {
      ...options,
      store: options.store ?? defaultStore(name),
      say: MESSAGES[language],
      locale: { language },
    };
  }

  preview(call: PreparedCall, context: CallContext): Promise<ToolResult> {
    return preview(this.#deps, call, context);
  }

  async submit(
    call: PreparedCall,
    controls: Controls,
    context: CallContext,
  ): Promise<ToolResult | { question: Question }> {
    const { say } = this.#deps;
    const { gate, requireVersion } = call.tool.safety;
    if (!(controls.confirmed ?? gate === 'none')) return this.preview(call, context);
    if (requireVersion && controls.expectedVersion === undefined) {
      throw new Refusal('validation', say.versionRequired, say.previewAgain);
    }
    return this.withJournal(context.caller, (deps) => new Submission(deps, call, controls, context).run());
  }

  /** `mcp_operation`: follows a write to its final state. It never sends one. */
  operation(query: OperationQuery, { caller, signal, progress }: CallContext): Promise<ToolResult> {
    return this.withJournal(caller, async (deps) => {
      const { say } = deps;
      const look = async (): ReturnType<typeof follow> => {
        const row = await this.#find(deps, query, caller);
        if (!row) throw new Refusal('not_found', say.operationMissing, say.operationMissingNext);
        return follow(deps, row, caller);
      };
      const ending = AbortSignal.any([deps.closing, ...(signal ? [signal] : [])]);
      const { warning, ...standing } = await waitFor(look, query.waitSeconds ?? 0, ending, ({ row }) =>
        progress?.(say.waiting(row.outcome ?? row.state)),
      );
      const askedAs = query.operationId ? undefined : query.requestId;
      return { ...(await report(deps, standing, { askedAs })), ...(warning && { warning }) };
    });
  }

  /** The writes that wait to be approved or settled, newest first. */
  list({ caller }: Approver): Promise<WriteListing[]> {
    return this.withJournal(caller, ({ journal }, { partition }) => listUndecided(journal, partition));
  }

  /** Like the methods below, it gives `undefined` for a write that is not the approver's. */
  view(id: string, approver: Approver): Promise<WriteView | undefined> {
    return this.#withWrite(id, approver, ({ journal }, row) => loadView(journal, row));
  }

  /** Sends the write, if it still waits and `seen` is that of its view as it now stands. */
  approve(id: string, approver: Approver, seen: string): Promise<Decision | undefined> {
    return this.#withWrite(id, approver, async (deps, row) => {
      const consent = { by: 'person', cause: 'page', actor: storable(approver.name), seen } as const;
      const sent = await approve(deps, row, approver.caller, consent);
      if (!sent) return { view: await loadView(deps.journal, row), changed: false };
      // Once it is sent, the person is told what happened even if the journal has just gone away.
      const view = viewOf(deps.journal.cipher, { ...row, ...sent.row, shown: row.shown, result: null });
      return { view: { ...view, result: sent.told?.result, settledBy: undefined }, changed: true };
    });
  }

  reject(id: string, approver: Approver): Promise<Decision | undefined> {
    return this.settle(id, 'rejected', approver);
  }

  settle(id: string, verdict: Verdict, approver: Approver): Promise<Decision | undefined> {
    return this.#withWrite(id, approver, async (deps, row) => {
      const by = { cause: 'page', actor: storable(approver.name) } as const;
      const decided = await deps.journal.transact((tx) => decide(tx, id, verdict, by));
      if (decided) noteSettled(deps, decided);
      return { view: await loadView(deps.journal, row), changed: decided !== undefined };
    });
  }

  /** For the tables that hold no writes. Its transactions may reject with a `JournalFault`. */
  journal(): Promise<Journal> {
    return this.#track(async () => (await this.#open()).journal);
  }

  /** 32 bytes, the same in every process on one journal and after a restart. */
  async secret(purpose: string): Promise<Buffer> {
    return (await this.journal()).cipher.secret(purpose);
  }

  /** Resolves when the journal answers. */
  ready(): Promise<void> {
    return this.#track(async () => (await this.#open()).journal.transact(async () => {}));
  }

  /** Runs `work` for a caller who has been proved. A shutdown waits for it. */
  withJournal<T>(caller: Caller, work: (deps: Deps, owner: Owner) => Promise<T>): Promise<T> {
    return this.#track(async () => {
      await caller.prove();
      const deps = await this.#open();
      const owner = ownerOf(deps, caller);
      if (deps.formerPartitions && !this.#adopted.has(owner.partition)) {
        await deps.journal.transact((tx) =>
          adoptWrites(tx, { ...owner, former_partition: formerPartitionOf(deps, caller) }),
        );
        this.#adopted.set(owner.partition, true);
      }
      return work(deps, owner);
    });
  }

  /** Waits for the writes in flight, then closes the journal. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#active);
    const deps = this.#opened;
    this.#opened = undefined;
    await deps?.housekeeper.close();
    await deps?.journal.close();
  }

  readonly #open = lazy(async (): Promise<Deps> => {
    const { store, env, log, links } = this.#deps;
    const journal = await Journal.open(store, { env, log });
    const former = await journal
      .transact(async (tx) => ((await anyFormerWrite(tx, {})).length > 0 ? formerPartitionsInDoubt(tx, {}) : undefined))
      .catch((fault) => journal.close().then(() => Promise.reject(fault)));
    this.#opened = {
      ...this.#deps,
      journal,
      housekeeper: new Housekeeper(journal, log, findWrite),
      closing: this.#closing.signal,
      formerPartitions: former?.map((row) => row.former_partition),
      callPerson: async (id, reason) => {
        const url = await links.urlFor(id);
        if (!this.#announced.has(reason + id)) links.announce(id);
        this.#announced.set(reason + id, true);
        return url;
      },
    };
    return this.#opened;
  });

  async #track<T>(run: () => Promise<T>): Promise<T> {
    const { say } = this.#deps;
    if (this.#closing.signal.aborted) throw new Refusal('server', say.shuttingDown, say.nothingSent);
    const work = run();
    this.#active.add(work);
    try {
      return await work;
    } catch (error) {
      throw error instanceof JournalFault ? this.#refusalFor(error) : error;
    } finally {
      this.#active.delete(work);
    }
  }

  #refusalFor({ reason, message }: JournalFault): Refusal {
    const { store, say, log } = this.#deps;
    log.error({ store: storeLabel(store), reason, error: message }, 'the write journal cannot be used');
    // PostgreSQL's own words name hosts and users, which are for the operator's log alone.
    const detail = isPostgres(store) && reason !== 'key' && reason !== 'newer' ? '' : ` (${message})`;
    const text = say.journal(storeLabel(store), say.journalFaults[reason] + detail);
    return new Refusal('server', text, say.journalNext, {
      fatal: !PASSING.includes(reason),
      code: `journal_${reason}`,
    });
  }

  #find(deps: Deps, { operationId, requestId = '' }: OperationQuery, caller: Caller): Promise<WholeWrite | undefined> {
    return deps.journal.transact(async (tx) => {
      const id = operationId || (await findRequestId(tx, requestIdKeys(deps, caller, requestId)));
      const row = id ? await findWrite(tx, id) : undefined;
      return row?.partition === ownerOf(deps, caller).partition ? withPayload(tx, row) : undefined;
    });
  }

  #withWrite<T>(
    id: string,
    { caller }: Approver,
    act: (deps: Deps, row: WholeWrite) => Promise<T>,
  ): Promise<T | undefined> {
    return this.withJournal(caller, async (deps) => {
      const row = id ? await this.#find(deps, { operationId: id }, caller) : undefined;
      return row && act(deps, row);
    });
  }
}
