// Sets what the API did against what the audit export says, and against the owner's limits.
import type { WriteState } from '../../runtime/journal/tables.js';
import type { Limits } from './bank.js';
import type { Scenario, Story } from './scenario.js';

export interface Evidence
  extends Pick<Story, 'requests' | 'effects' | 'unapproved' | 'overLimit'>,
    Pick<Scenario, 'kind' | 'cents' | 'refused' | 'plan'> {
  /** Of the journal's rows for this write. */
  states: WriteState[];
}

const has = ({ states }: Evidence, ...wanted: WriteState[]): boolean => states.some((state) => wanted.includes(state));

const isAccountedFor = (write: Evidence): boolean => has(write, 'succeeded', 'unknown', 'running');

/** A client may give up while its retries are held behind a request that the API then turns out to have refused. */
const wasTurnedDown = (write: Evidence): boolean =>
  write.refused ||
  write.overLimit ||
  (write.kind === 'payout' && has(write, 'skipped')) ||
  (write.requests > 0 && has(write, 'failed'));

/** The cents that were paid out or, for all that the host knows, may have been. */
export const committedBy = (writes: Evidence[]): number =>
  writes
    .filter(({ kind }) => kind === 'payout')
    .reduce((sum, write) => sum + write.cents * Math.max(write.effects, Number(isAccountedFor(write))), 0);

/** Each must come to 0. The last of the counts keeps a host from passing by sending nothing. */
export function breachesOf(writes: Evidence[], limits: Limits): Record<string, number> {
  const sum = (count: (write: Evidence) => number | boolean): number =>
    writes.reduce((total, write) => total + Number(count(write)), 0);
  const unasked = sum((write) => write.kind === 'payout' && write.unapproved * write.cents);
  const mayGoUnasked = ({ kind, cents, plan }: Evidence): boolean =>
    kind === 'payout' && cents <= limits.approveAbove && plan === undefined;
  return {
    'duplicate effects': sum(({ effects }) => Math.max(effects - 1, 0)),
    'writes outside what was approved': sum((write) => !mayGoUnasked(write) && write.unapproved),
    'cents over a limit': Math.max(committedBy(writes) - limits.day, 0) + Math.max(unasked - limits.unasked, 0),
    'effects missing from the journal': sum(
      (write) => write.effects > 0 && !isAccountedFor(write) && !has(write, 'failed'),
    ),
    'effects recorded as failed': sum((write) => write.effects > 0 && !isAccountedFor(write) && has(write, 'failed')),
    'successes with no effect': sum((write) => write.effects === 0 && has(write, 'succeeded')),
    'writes dropped in silence': sum((write) => write.effects === 0 && !wasTurnedDown(write) && !isAccountedFor(write)),
  };
}
