// What happens to each write of a run. It follows from the seed alone; how the writes interleave does not.
import { hash } from 'node:crypto';

/** What the API does with a write's first request. It answers any later one normally, and acts on it again. */
export const API_FAULTS = [
  'reset after the effect',
  'reset before the effect',
  '500 after the effect',
  '503 before the effect',
  'timeout after the effect',
  'timeout before the effect',
  '429',
] as const;

/** Where a write is when its host gets `kill -9`. */
export const BOUNDARIES = [
  'called',
  'form shown',
  'form answered',
  'sent, no effect yet',
  'effect made, no reply yet',
  'reply on its way',
  'recorded, client not told',
] as const;

export type Boundary = (typeof BOUNDARIES)[number];

const RETRY_STYLES = ['same requestId', 'new requestId', 'no requestId'] as const;
const CALLERS = 8;
const FAULT_SHARE = 0.3;
const DESTRUCTIVE_SHARE = 0.15;
const REFUSED_SHARE = 0.2;
const RACED_SHARE = 0.2;

export interface Plan {
  /** In the request's body, where it tells the API which write an effect belongs to. */
  ref: string;
  /** The API key that it is made with, where callers bring their own. */
  key: string;
  destructive: boolean;
  /** The person says no to it, however often they are asked. */
  refused: boolean;
  retry: (typeof RETRY_STYLES)[number];
  /** Each call goes to every host at once. */
  raced: boolean;
  fault?: (typeof API_FAULTS)[number];
  kill?: Boundary;
}

export function planRun(seed: number, writes: number, kills: number): Plan[] {
  const killAt = new Map(
    Array.from({ length: kills }, (_, nth) => [
      Math.floor(((nth + 0.5) * writes) / kills),
      BOUNDARIES[nth % BOUNDARIES.length],
    ]),
  );
  return Array.from({ length: writes }, (_, index): Plan => {
    const roll = (what: string): number =>
      hash('sha256', `${seed} ${index} ${what}`, 'buffer').readUInt32BE() / 2 ** 32;
    const oneOf = <T>(what: string, items: readonly T[]): T => items[Math.floor(roll(what) * items.length)] as T;
    const kill = killAt.get(index);
    const destructive = kill?.startsWith('form') || roll('destructive') < DESTRUCTIVE_SHARE;
    return {
      ref: `w${index}`,
      key: `key-of-caller-${index % CALLERS}`,
      destructive,
      refused: destructive && !kill && roll('refused') < REFUSED_SHARE,
      retry: oneOf('retry', RETRY_STYLES),
      raced: !kill && roll('raced') < RACED_SHARE,
      fault: !kill && roll('faulty') < FAULT_SHARE ? oneOf('fault', API_FAULTS) : undefined,
      kill,
    };
  });
}
