// Sets what the API did against what the audit export says.
import type { WriteState } from '../../runtime/journal/tables.js';
import type { Story } from './story.js';

export interface Evidence extends Pick<Story, 'requests' | 'effects' | 'unapproved'> {
  refused: boolean;
  /** Of the journal's rows for this write. */
  states: WriteState[];
}

const has = ({ states }: Evidence, ...wanted: WriteState[]): boolean => states.some((state) => wanted.includes(state));

const isUnaccounted = (write: Evidence): boolean => write.effects > 0 && !has(write, 'succeeded', 'unknown', 'running');

/** A client may give up while its retries are held behind a request that the API then turns out to have refused. */
const wasTurnedDown = (write: Evidence): boolean => write.refused || (write.requests > 0 && has(write, 'failed'));

/** Each must come to 0. The last two keep a host from passing by sending nothing. */
const BREACHES = {
  duplicates: (write) => Math.max(write.effects - 1, 0),
  'unapproved destructive writes': (write) => write.unapproved,
  'effects missing from the journal': (write) => isUnaccounted(write) && !has(write, 'failed'),
  'effects recorded as failed': (write) => isUnaccounted(write) && has(write, 'failed'),
  'successes with no effect': (write) => write.effects === 0 && has(write, 'succeeded'),
  'writes dropped in silence': (write) =>
    write.effects === 0 && !wasTurnedDown(write) && !has(write, 'succeeded', 'unknown', 'running'),
} satisfies Record<string, (write: Evidence) => number | boolean>;

export const breachesOf = (writes: Evidence[]): Record<string, number> =>
  Object.fromEntries(
    Object.entries(BREACHES).map(([name, count]) => [
      name,
      writes.reduce((sum, write) => sum + Number(count(write)), 0),
    ]),
  );
