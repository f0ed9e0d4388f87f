import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { load } from 'js-yaml';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { CLI, ROOT, run, runCli, scratch } from '../support/cli.js';
import { mockApi } from '../support/mock-api.js';
import { put, shop } from './shop.js';

const contract = shop();
const vendor = await mockApi(() => ({ body: contract }));
afterAll(() => vendor.close());

const [cwd, remote, runner] = [scratch(), scratch(), scratch()];
const workflows = {
  check: join(cwd, '.github/workflows/opuntia.yml'),
  update: join(cwd, '.github/workflows/opuntia-update.yml'),
};
const calls = join(runner, 'gh-calls');

const script = (file: string, text: string) => chmodSync(put(file, `#!/bin/sh\n${text}\n`), 0o755);
const shell = (text: string, env = {}) =>
  run('bash', ['-e', '-c', text], {
    cwd,
    env: { ...env, RUNNER_TEMP: runner, PATH: runner + delimiter + process.env.PATH },
  });

/** Runs a job's steps as written, but for `npm ci`. Gives their exit statuses. */
async function runJob(name: string, only = /./) {
  const { steps } = load(readFileSync(workflows[name], 'utf8')).jobs[name];
  const statuses = [];
  for (const step of steps.filter(({ run = 'npm ci' }) => run !== 'npm ci' && only.test(run)))
    statuses.push((await shell(step.run, step.env)).status);
  return statuses;
}

beforeAll(async () => {
  await runCli(['init', `${vendor.url}/openapi.json`], { cwd });
  script(join(cwd, 'node_modules/.bin/opuntia'), `exec "${process.execPath}" "${CLI}" "$@"`);
  // GitHub's own command is the one part that cannot run here. This one records its calls.
  script(
    join(runner, 'gh'),
    `if [ "$2" = list ]; then grep -s '^pr create' "${calls}" || true; else echo "$@" >> "${calls}"; fi`,
  );
  const setUp = await shell(`
    npm init --yes
    git init --quiet --bare "${remote}"
    git init --quiet && git remote add origin "${remote}"
    git add openapi generated
    git -c user.name=test -c user.email=test@example.com commit --quiet --message Start`);
  expect(setUp).toMatchObject({ status: 0 });
});

it.skipIf(spawnSync('actionlint', ['--version']).error)('passes actionlint, as does our own workflow', async () => {
  expect(await run('actionlint', [...Object.values(workflows), join(ROOT, '.github/workflows/ci.yml')])).toMatchObject({
    status: 0,
    stdout: '',
  });
});

it('opens one pull request when the contract changes, with the report as its body', async () => {
  const withoutBuild = /opuntia update|gh pr/;
  expect(await runJob('update', withoutBuild)).toEqual([0, 0]);
  expect(existsSync(calls)).toBe(false);

  delete contract.paths['/orders/{id}'];
  expect(await runJob('update')).toEqual([0, 0, 0]);
  const report = join(runner, 'part-00');
  expect(readFileSync(report, 'utf8')).toMatch(/### Breaking[\s\S]*`get_order`/);
  const pushed = await shell(`git -C "${remote}" show --name-status --format= opuntia/update`);
  expect(pushed.stdout).toContain('D\tgenerated/shop/tools/orders/get_order.ts');
  expect(await runJob('check')).toEqual([0]);

  for (let n = 0; n < 300; n++)
    contract.paths[`/a${n}/notes`] = { post: { summary: `Add a ${'long '.repeat(30)}note` } };
  expect(await runJob('update', withoutBuild)).toEqual([0, 0]);
  expect(readFileSync(calls, 'utf8').match(/^pr .*/gm)).toEqual([
    `pr create --head opuntia/update --title Update the API contracts --body-file ${report}`,
    `pr edit opuntia/update --body-file ${report}`,
    `pr comment opuntia/update --body-file ${join(runner, 'part-01')}`,
  ]);
}, 120_000);
