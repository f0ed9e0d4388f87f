import { expect, it } from 'vitest';
import { soak } from '../../bench/soak/soak.js';

it('keeps callers with their own credentials apart, in a short soak', async () => {
  const { problems, writes, scripts, plans } = await soak({ callers: 12, seconds: 2, pause: 20, greedy: false });
  expect(problems).toEqual([]);
  expect(writes).toBeGreaterThanOrEqual(12);
  expect(Math.min(scripts, plans)).toBeGreaterThan(0);
});
