import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { ROOT, run, scratch } from '../support/cli.js';

it('plays every scene unattended, and leaves nothing behind', async () => {
  const home = scratch();
  // A user's own settings must not steer the demo.
  const env = { HOME: home, TMPDIR: home, TSX_DISABLE_CACHE: '1', CAKTO_BASE_URL: 'not a URL' };
  const demo = await run(process.execPath, ['--import', 'tsx', 'scripts/demo/main.ts'], { cwd: ROOT, env });
  expect(demo).toMatchObject({ status: 0, stderr: '' });
  expect(demo.stdout.match(/^\d\. /gm)).toHaveLength(9);
  expect(demo.stdout).toContain('The demo plays that person');
  expect(readdirSync(home, { recursive: true }).filter((name) => !name.startsWith('tsx-'))).toEqual([]);
});
