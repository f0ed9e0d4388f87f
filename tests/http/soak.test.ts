import { expect, it } from 'vitest';
import { soak } from '../../bench/soak/soak.js';

it('keeps callers with their own credentials apart, in a short soak', async () => {
  const { problems, writes } = await soak({ callers: 12, seconds: 2, pause: 20 });
  expect(problems).toEqual([]);
  expect(writes).toBeGreaterThanOrEqual(12);
});
