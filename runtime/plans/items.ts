// Checks each write of a list, and reads its record. Nothing is put in the journal here.
import { setMaxListeners } from 'node:events';
import type { Caller } from '../core/caller.js';
import type { CallArguments } from '../core/declaration/tool.js';
import { type Failure, Refusal } from '../core/result.js';
import { MESSAGES } from '../i18n/index.js';
import { gateOf, isReadCall } from '../risk/gate.js';
import { hookVerdict } from '../writes/claim.js';
import { type Facts, factsOf, isPassing, isWrongId } from '../writes/record.js';
import { type Write, writeOf } from '../writes/stored.js';
import type { CallContext, Deps } from '../writes/types.js';
import { inChunks, inParallel } from './work.js';

export const MAX_WRITES = 10_000;
/** How long a read of a record may wait for the API's rate limit. */
export const READ_PATIENCE_MS = 120_000;

export interface Proposed {
  tool: string;
  args: CallArguments;
}

/** What was found out about a write when its plan was made. */
export interface Findings extends Pick<Facts, 'effect' | 'problem'> {
  /** Why the owner's hook wants a person asked. */
  reason?: string;
  /** Why it cannot be sent. */
  skip?: Failure;
}

export type Item = Findings & { write: Write };

/** A refusal of one write, with its place in the list. */
export function atPosition(deps: Deps, position: number, error: unknown): unknown {
  if (!(error instanceof Refusal)) return error;
  const { kind, message, next_step, ...details } = error.result;
  const say = MESSAGES[deps.locale.language].plans;
  return new Refusal(kind, say.atPosition(position, message), say.mendList, { ...details, position });
}

/** A person is warned of any earlier effect of a grave write, and of a mild one only where it would be held. */
export const warnsOf = ({ call }: Write, byPerson: boolean): boolean =>
  byPerson && gateOf(call.tool, call.args).gate === 'approval';

/** Throws a `Refusal` that names the first write that cannot be in a plan. It reads nothing. */
export async function checkWrites(deps: Deps, proposed: Proposed[], caller: Caller): Promise<Write[]> {
  const say = MESSAGES[deps.locale.language].plans;
  const writes: Write[] = [];
  const positions = new Map<string, number>();
  await inChunks(proposed, async (chunk) => {
    for (const { tool, args } of chunk) {
      try {
        const write = writeOf(deps, await deps.prepare(tool, args, caller), {}, caller);
        if (isReadCall(write.call.tool, write.call.args)) throw new Refusal('validation', say.onlyReads(tool), '');
        const first = positions.get(write.keys.identity);
        if (first !== undefined)
          throw new Refusal('validation', say.identical(first), '', { code: 'identical_writes' });
        positions.set(write.keys.identity, writes.push(write) - 1);
      } catch (error) {
        throw atPosition(deps, writes.length, error);
      }
    }
  });
  return writes;
}

/** Reads each write's record, and asks the owner's hook. */
export async function inspectWrites(
  deps: Deps,
  writes: Write[],
  { caller, signal, progress }: Pick<CallContext, 'caller' | 'signal' | 'progress'>,
): Promise<Item[]> {
  const items: Item[] = [];
  const say = MESSAGES[deps.locale.language].plans;
  const reader = {
    caller,
    patienceMs: READ_PATIENCE_MS,
    signal: AbortSignal.any([deps.closing, ...(signal ? [signal] : [])]),
  };
  setMaxListeners(0, reader.signal);
  await inParallel(writes, async (write, position) => {
    try {
      const facts = await factsOf(deps, write.call, reader);
      const { effect, problem, failure } = facts;
      // Its approval would be for a record that nobody saw.
      if (isPassing(failure)) throw new Refusal(failure.kind, deps.say.recordUnchecked(failure.message), '');
      const { ask, refusal } = await hookVerdict(deps, write.call, facts);
      const isGone = await isWrongId(deps, write.call, facts);
      const skip = isGone ? new Refusal('not_found', deps.say.recordMissing, say.notSent) : refusal;
      items[position] = { write, effect, problem, reason: ask, skip: skip?.result };
      if (position % 500 === 499) progress?.(say.checked(position + 1, writes.length));
    } catch (error) {
      throw atPosition(deps, position, error);
    }
  });
  return items;
}
