// The write service: the one door to the journal, for tools, plans and the approval page.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { PreparedCall } from '../api/client.js';
import { lazy } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import { Refusal, type ToolResult } from '../core/result.js';
import { MESSAGES } from '../i18n/index.js';
import { Housekeeper } from '../journal/housekeeper.js';
import { Journal } from '../journal/journal.js';
import { adoptWrites, anyFormerWrite, formerPartitionsThatHold } from '../journal/queries.js';
import { defaultStore, type FaultReason, isPostgres, JournalFault, storeLabel } from '../journal/store.js';
import type { WholeWrite, WriteRow } from '../journal/tables.js';
import { gateOf } from '../risk/gate.js';
import type { RulesInForce } from '../rules/rules.js';
import { approve, decide, type Verdict } from './approve.js';
import { findRequestId } from './guard.js';
import { formerPartitionOf, type Owner, ownerOf, requestIdKeys } from './identity.js';
import { DAY_MS, findWrite, RETENTION_MS, withPayload } from './machine.js';
import { listUndecided, loadView, report, viewOf } from './report.js';
import { type Followed, follow, noteSettled, reload, waitFor } from './send.js';
import { storable, unseal } from './stored.js';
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

/** The writes that one process follows with nobody waiting. The page follows any other while it is open. */
const MAX_WATCHED = 50;

/** These can end with nobody touching the server. */
const PASSING: FaultReason[] = ['locked', 'full', 'unavailable'];

/** Its methods may throw a `Refusal`. The journal is opened by the first that needs it, and again if that fails. */
export class WriteService {
  readonly #deps: PreviewDeps & { store: string };
  readonly #closing = new AbortController();
  readonly #active = new Set<Promise<unknown>>();
  /** The pages that a person has been called to, so that a retrying client does not open a tab each time. */
  readonly #announced = new LRUCache<string, true>({ max: 1000 });
  readonly #adopted = new LRUCache<string, true>({ max: 10_000 });
  #watched = 0;
  #opened: Deps | undefined;

  constructor(options: WriteOptions) {
    // Every wait listens for it.
    setMaxListeners(0, this.#closing.signal);
    const { name, language } = options.catalog.api;
    this.#deps = {
      ...options,
      store: options.store ?? defaultStore(name),
      say: MESSAGES[language].writes,
      locale: { language, timeZone: options.client.target.timeZone },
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
    if (!(controls.confirmed ?? gateOf(call.tool, call.args).gate === 'none')) return this.preview(call, context);
    if (call.tool.safety.requireVersion && controls.expectedVersion === undefined) {
      throw new Refusal('validation', say.versionRequired, say.previewAgain);
    }
    return this.withJournal(context.caller, (deps) => new Submission(deps, call, controls, context).run());
  }

  /** `mcp_operation`: follows a write to its final state. It never sends one. */
  operation(query: OperationQuery, { caller, signal, progress }: CallContext): Promise<ToolResult> {
    return this.withJournal(caller, async (deps) => {
      const { say } = deps;
      const look = async (): Promise<Followed> => {
        const row = await this.#find(deps, query, caller);
        if (!row) throw new Refusal('not_found', say.operationMissing, say.operationMissingNext);
        return follow(deps, row, caller);
      };
      const ending = AbortSignal.any([deps.closing, ...(signal ? [signal] : [])]);
      const { warning, ...standing } = await waitFor(look, query.waitSeconds ?? 0, ending, ({ row }) =>
        progress?.(say.waiting(row.outcome ?? row.state)),
      );
      const askedAs = query.operationId ? undefined : query.requestId;
      return { ...(await report(deps, standing, { askedAs, fields: query.fields })), ...(warning && { warning }) };
    });
  }

  /** The writes that wait to be approved or settled, newest first. */
  list({ caller }: Approver): Promise<WriteListing[]> {
    return this.withJournal(caller, ({ journal }, { partition }) => listUndecided(journal, partition));
  }

  /** Like the methods below, it gives `undefined` for a write that is not the approver's. */
  view(id: string, approver: Approver): Promise<WriteView | undefined> {
    return this.#withWrite(id, approver, async ({ journal }, row) => {
      const view = await loadView(journal, row);
      const secretsUntil = new Date(row.secrets_until ?? 0);
      return secretsUntil > new Date()
        ? { ...view, createdSecrets: unseal(journal.cipher, row, 'secrets'), secretsUntil }
        : view;
    });
  }

  /** As `view`, after asking the API how a pending or unknown write has ended. */
  async refresh(id: string, approver: Approver): Promise<WriteView | undefined> {
    await this.#withWrite(id, approver, (deps, row) => follow(deps, row, approver.caller));
    return this.view(id, approver);
  }

  /** The owner's rules, with what the approver's account has spent under each. */
  async rulesInForce({ caller }: Approver): Promise<RulesInForce | undefined> {
    const { rules } = this.#deps;
    return (
      rules &&
      this.withJournal(caller, ({ journal }, { account }) => journal.transact((tx) => rules.inForce(tx, account)))
    );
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
      for (const correct of deps.owed) await correct();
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
    // Those that succeeded in the last day.
    const keptUntil = Date.now() + RETENTION_MS - DAY_MS;
    const former = await journal
      .transact(async (tx) =>
        (await anyFormerWrite(tx, {})).length > 0 ? formerPartitionsThatHold(tx, { keptUntil }) : undefined,
      )
      .catch((fault) => journal.close().then(() => Promise.reject(fault)));
    this.#opened = {
      ...this.#deps,
      journal,
      housekeeper: new Housekeeper(journal, log, findWrite),
      closing: this.#closing.signal,
      formerPartitions: former?.map((row) => row.former_partition),
      sending: new Set(),
      owed: new Set(),
      watch: (row, caller) => this.#watch(row, caller),
      callPerson: async (id, reason) => {
        const url = await links.urlFor(id);
        if (!this.#announced.has(reason + id)) links.announce(id);
        this.#announced.set(reason + id, true);
        return url;
      },
    };
    return this.#opened;
  });

  #watch(row: WriteRow, caller: Caller): void {
    if ((row.outcome !== 'pending' && row.state !== 'unknown') || this.#watched >= MAX_WATCHED) return;
    this.#watched++;
    this.withJournal(caller, async (deps) => {
      await sleep(1000, undefined, { signal: deps.closing });
      await waitFor(async () => follow(deps, await reload(deps, row), caller), Number.POSITIVE_INFINITY, deps.closing);
    })
      // Whoever asks about the write next will look again.
      .catch(() => {})
      .finally(() => this.#watched--);
  }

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
