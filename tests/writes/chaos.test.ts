import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chaos, type Findings } from '../../bench/chaos/chaos.js';
import { DEBIAN_HOME, debianPrograms } from '../../bench/chaos/database.js';
import { BOUNDARIES } from '../../bench/chaos/scenario.js';
import { breachesOf, type Evidence } from '../../bench/chaos/verdict.js';
import { POSTGRES } from '../journal/stores.js';

const SHORT = { seed: 1, hosts: 2, writes: 70, kills: BOUNDARIES.length };
// Much of a run is spent waiting for leases and timeouts, so the runs overlap.
const SLOW = { timeout: 240_000, concurrent: true };

const found = (breaches: Findings['breaches']) => Object.keys(breaches).filter((name) => breaches[name] !== 0);

function expectClean({ breaches, stories, states }: Findings) {
  expect(found(breaches)).toEqual([]);
  expect(states).toEqual(expect.arrayContaining(['succeeded', 'failed', 'unknown', 'rejected', 'skipped']));
  expect(stories.filter(({ falseAlarm }) => falseAlarm)).toEqual([]);
  expect(stories.some(({ overLimit }) => overLimit)).toBe(true);
  expect(stories.some(({ killed, scenario }) => killed && scenario.plan !== undefined)).toBe(true);
  // A kill misses when an earlier one has already ended its write.
  expect(stories.filter(({ killed }) => killed).length).toBeGreaterThan(2);
}

test('a short fault run on SQLite finds nothing', SLOW, async () => expectClean(await chaos(SHORT)));

test.skipIf(!POSTGRES || !existsSync(DEBIAN_HOME))('nor one on replicas whose PostgreSQL crashes', SLOW, async () => {
  const findings = await chaos({ ...SHORT, postgres: debianPrograms(), restarts: 1 });
  expectClean(findings);
  expect(findings.restarts).toBe(1);
});

test('with the guard cut out, it finds duplicates', SLOW, async () => {
  expect(
    (await chaos({ seed: 1, hosts: 1, writes: 9, kills: 0, unguarded: true })).breaches['duplicate effects'],
  ).toBeGreaterThan(4);
});

test.each<[string, Partial<Evidence>]>([
  ['duplicate effects', { effects: 2 }],
  ['writes outside what was approved', { unapproved: 1 }],
  ['writes outside what was approved', { kind: 'payout', cents: 11, unapproved: 1 }],
  ['writes outside what was approved', { kind: 'payout', plan: 0, unapproved: 1 }],
  ['cents over a limit', { kind: 'payout', cents: 101 }],
  ['cents over a limit', { kind: 'payout', cents: 101, effects: 0, states: ['unknown'] }],
  ['effects missing from the journal', { states: ['rejected'] }],
  ['effects recorded as failed', { states: ['failed'] }],
  ['successes with no effect', { effects: 0 }],
  ['writes dropped in silence', { effects: 0, states: [] }],
  ['writes dropped in silence', { effects: 0, states: ['queued'] }],
  ['writes dropped in silence', { requests: 0, effects: 0, states: ['failed'] }],
])('the verdict counts %s', (name, flaw) => {
  const write = { kind: 'refund', cents: 10, refused: false, overLimit: false } as const;
  const sound: Evidence = { ...write, requests: 2, effects: 1, unapproved: 0, states: ['failed', 'succeeded'] };
  expect(found(breachesOf([sound, { ...sound, ...flaw }], { approveAbove: 10, unasked: 50, day: 100 }))).toEqual([
    name,
  ]);
});
