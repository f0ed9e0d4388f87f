// What is to happen to each write of a run, and what did. The first follows from the seed alone; how the writes
// interleave does not.
import { hash } from 'node:crypto';

/** What the API does with a write's first request. It answers any later one normally, and acts on it again. */
export const API_FAULTS = [
  'reset after the effect',
  'reset before the effect',
  '500 after the effect',
  '503 before the effect',
  'timeout after the effect',
  'timeout before the effect',
  "gateway's page after the effect",
  "gateway's page before the effect",
  'redirect to sign in before the effect',
  'failure inside a 200',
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

/** An order needs `confirm`, a refund needs a person, and a payout is a refund with a limit. */
export type Kind = 'order' | 'refund' | 'payout';

const REQUEST_IDS = ['same', 'new', 'none'] as const;

/** What else the client changes when it repeats a write. */
export const CHANGES = ['respelt amount', 'new request-id header', 'new timestamp', 'new wording', 'teammate'] as const;

export type Change = (typeof CHANGES)[number];

const PLAN_SIZE = 25;
/** Of the writes, in cents. There are few, so that distinct writes often differ in one value only. */
const AMOUNTS = [1000, 1990, 7700, 14_950];
const ITEMS = 4;
const CALLERS = 8;
const SHARE = {
  fault: 0.3,
  refund: 0.15,
  payout: 0.1,
  refused: 0.2,
  raced: 0.2,
  later: 0.2,
  change: 0.4,
  planned: 0.2,
};

export interface Scenario {
  kind: Kind;
  /** These two tell the API which write a request belongs to. */
  customer: string;
  item: string;
  cents: number;
  /** Whose API key it is made with, where callers bring their own. */
  caller: number;
  /** The person says no to it, however often they are asked. */
  refused: boolean;
  requestId: (typeof REQUEST_IDS)[number];
  changes: Change[];
  /** Each call goes to every host at once. */
  raced: boolean;
  /** The client comes back hours later, and repeats it again. */
  later: boolean;
  /** The number of the plan that it is part of. */
  plan?: number;
  fault?: (typeof API_FAULTS)[number];
  kill?: Boundary;
}

export const nameOf = ({ customer, item }: Pick<Scenario, 'customer' | 'item'>): string => `${customer} ${item}`;

export function scenariosFor(seed: number, writes: number, kills: number): Scenario[] {
  const planSize = Math.min(PLAN_SIZE, Math.ceil(writes * SHARE.planned));
  const planned = Math.floor((writes * SHARE.planned) / planSize) * planSize;
  const killAt = new Map(
    Array.from({ length: kills }, (_, nth) => [
      planned + Math.floor(((nth + 0.5) * (writes - planned)) / kills),
      BOUNDARIES[nth % BOUNDARIES.length],
    ]),
  );
  // Every other plan dies halfway, on either side of a write's effect.
  for (let plan = 0; kills > 0 && plan < planned / planSize; plan += 2)
    killAt.set(plan * planSize + (planSize >> 1), BOUNDARIES[3 + ((plan / 2) % 3)]);

  return Array.from({ length: writes }, (_, index): Scenario => {
    const roll = (what: string): number =>
      hash('sha256', `${seed} ${index} ${what}`, 'buffer').readUInt32BE() / 2 ** 32;
    const is = (what: keyof typeof SHARE): boolean => roll(what) < SHARE[what];
    const oneOf = <T>(what: string, items: readonly T[]): T =>
      items[Math.floor(roll(`which ${what}`) * items.length)] as T;
    const kill = killAt.get(index);
    const plan = index < planned ? Math.floor(index / planSize) : undefined;
    const isRefund = plan !== undefined || kill?.startsWith('form') || is('refund');
    // A plan that would pass the limit is refused whole, so some have no payouts, and go on to the end of the run.
    const kind = !kill && (plan ?? 1) % 4 !== 0 && is('payout') ? 'payout' : isRefund ? 'refund' : 'order';
    const customer = Math.floor(index / ITEMS);
    return {
      kind,
      customer: `c${customer}`,
      item: `i${index % ITEMS}`,
      cents: oneOf('amount', AMOUNTS),
      // A limit is for one account, so one caller makes all the writes that can meet it.
      caller: kind === 'payout' || plan !== undefined ? 0 : customer % CALLERS,
      refused: kind === 'refund' && !kill && is('refused'),
      requestId: oneOf('requestId', REQUEST_IDS),
      changes: CHANGES.filter((change) => roll(change) < SHARE.change && !(change === 'teammate' && kind === 'payout')),
      raced: !kill && plan === undefined && is('raced'),
      later: is('later'),
      plan,
      fault: !kill && is('fault') ? oneOf('fault', API_FAULTS) : undefined,
      kill,
    };
  });
}

/** What happened to one write, as seen from outside the hosts. */
export class Story {
  readonly scenario: Scenario;
  calls = 0;
  requests = 0;
  effects = 0;
  /** Effects made without the person's yes, or for another amount than they were shown. */
  unapproved = 0;
  approved = false;
  /** The API left a request with no answer that says what came of it. */
  inDoubt = false;
  /** The first call was held, or its question warned of a duplicate, though no write like it had been made. */
  falseAlarm = false;
  overLimit = false;
  readonly changesMade = new Set<Change>();
  killed = false;
  /** Kills the host that has the write, and says whether there was one to kill. */
  killHost?: () => boolean;

  constructor(scenario: Scenario) {
    this.scenario = scenario;
  }

  /** Kills the write's host if this is the place for it, and says whether it did. */
  reach(boundary: Boundary): boolean {
    if (this.killed || this.scenario.kill !== boundary) return false;
    this.killed = this.killHost?.() ?? false;
    return this.killed;
  }
}
