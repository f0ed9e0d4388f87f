import { lazy } from '../core/async.js';
import type { Caller } from '../core/caller.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { Refusal } from '../core/result.js';
import { type FaultReason, JournalFault } from '../journal/fault.js';
import { defaultStore, isPostgres, storeLabel } from '../journal/location.js';
import { MESSAGES } from './messages.js';
import type { ApprovalDesk, Approver, Writes } from './port.js';
import { preview } from './preview.js';
import type { Road } from './road.js';
import type { Setting, WritesOptions } from './setting.js';

type Steps = typeof import('./journaled.js');
type Step<T> = (steps: Steps, road: Road) => Promise<T>;

function settingOf(options: WritesOptions, closing: AbortSignal): Setting {
  const { catalog, loadTool } = options.compiled;
  const { api } = catalog;
  const tools = new Map<string, Promise<ToolDeclaration | undefined>>();
  function toolNamed(name: string): Promise<ToolDeclaration | undefined> {
    const tool = tools.get(name) ?? (catalog.tools.some((listed) => listed.name === name) ? loadTool(name) : undefined);
    if (tool) tools.set(name, tool);
    return tool ?? Promise.resolve(undefined);
  }
  return {
    ...options,
    api,
    store: options.store ?? defaultStore(api.name),
    say: MESSAGES[api.language],
    closing,
    toolNamed,
  };
}

/** These can end with nobody touching the server. */
const PASSING: FaultReason[] = ['locked', 'full', 'unavailable'];

function refusalFor({ store, say, log }: Setting, { reason, message }: JournalFault): Refusal {
  log.error({ store: storeLabel(store), reason, error: message }, 'the write journal cannot be used');
  // PostgreSQL's own words name hosts and users, which are for the operator's log alone.
  const detail = isPostgres(store) && reason !== 'key' && reason !== 'newer' ? '' : ` (${message})`;
  const fatal = !PASSING.includes(reason);
  const text = say.journal(storeLabel(store), say.journalFaults[reason] + detail);
  return new Refusal('server', text, say.journalNext, { fatal, code: `journal_${reason}` });
}

/** Opens nothing: the journal is opened by the first call that needs it, and by the next one if that fails. */
export function createWrites(options: WritesOptions): Writes {
  const closing = new AbortController();
  const setting = settingOf(options, closing.signal);
  const { say, upstream } = setting;
  const active = new Set<Promise<unknown>>();
  let opened: Road | undefined;

  const open = lazy(async (): Promise<[Steps, Road]> => {
    const steps = await import('./journaled.js');
    opened = await steps.openRoad(setting);
    return [steps, opened];
  });

  async function run<T>(step: Step<T>, caller: Caller | undefined): Promise<T> {
    if (closing.signal.aborted) throw new Refusal('server', say.shuttingDown, say.nothingSent);
    try {
      await caller?.prove();
      return await step(...(await open()));
    } catch (error) {
      throw error instanceof JournalFault ? refusalFor(setting, error) : error;
    }
  }

  function journaled<T>(step: Step<T>, caller?: Caller): Promise<T> {
    const work = run(step, caller).finally(() => active.delete(work));
    active.add(work);
    return work;
  }

  const atDesk = <T>({ caller }: Approver, act: (desk: ApprovalDesk) => Promise<T>): Promise<T> =>
    journaled((steps, road) => act(steps.deskOf(road)), caller);

  return {
    preview: (call, context) => preview(setting, call, context),

    async submit(call, controls, context) {
      const { gate, requireVersion } = call.tool.safety;
      if (!(controls.confirmed ?? gate === 'none')) return preview(setting, call, context);
      if (requireVersion && controls.expectedVersion === undefined) {
        throw new Refusal('validation', say.versionRequired, say.previewAgain);
      }
      upstream.requireCredential(call.tool, context.caller.credential);
      return journaled((steps, road) => steps.submit(road, call, controls, context), context.caller);
    },

    operation: (query, context) => journaled((steps, road) => steps.operation(road, query, context), context.caller),

    desk: {
      list: (approver) => atDesk(approver, (desk) => desk.list(approver)),
      view: (id, approver) => atDesk(approver, (desk) => desk.view(id, approver)),
      approve: (id, approver) => atDesk(approver, (desk) => desk.approve(id, approver)),
      reject: (id, approver) => atDesk(approver, (desk) => desk.reject(id, approver)),
      settle: (id, state, approver) => atDesk(approver, (desk) => desk.settle(id, state, approver)),
    },

    secret: (purpose) => journaled(async (_steps, { journal }) => journal.cipher.secret(purpose)),
    ready: () => journaled((_steps, { journal }) => journal.transact('ready', async () => {})),

    async close(): Promise<void> {
      closing.abort();
      await Promise.allSettled(active);
      const road = opened;
      opened = undefined;
      await road?.upkeep.close();
      await road?.journal.close();
    },
  };
}
