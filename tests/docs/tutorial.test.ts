// Follows the tutorial: its shell blocks go to bash, and its calls to a real client.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, ROOT, run, scratch } from '../support/cli.js';
import { connect } from '../support/clients.js';

const BLOCKS = [...readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8').matchAll(/^```(sh|js)\n(.*?)^```/gms)];

/** `npx` is the checkout's command, and `claude mcp add` prints what it would register. */
const PRELUDE = `set -e
  npx() { shift; node "$CLI" "$@"; }
  claude() { if [ "$2" = add ]; then printf '%s\\n' "$@"; fi; }
`;
const GIT = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'test',
  GIT_COMMITTER_NAME: 'test',
  EMAIL: 'test@example.com',
};

/** On any free port, in place of the tutorial's. */
async function startSandbox(line: string): Promise<string> {
  const args = line.replace('4010', '0').split(/\s+/).slice(2, -2);
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void child.kill());
  return /BASE_URL=(\S+)/.exec(await once(child.stdout, 'data'))[1];
}

function connectAs(words: string[], url: string) {
  const env = Object.fromEntries(words.filter((_, at) => words[at - 1] === '-e').map((pair) => pair.split('=')));
  const [folder, ...args] = words.slice(words.indexOf('serve') + 1);
  return connect({ folder, args, env: { ...env, SHOP_BASE_URL: `${url}/public_api` } });
}

test('the tutorial does what it says', { timeout: 180_000 }, async () => {
  const cwd = join(scratch(), 'project');
  mkdirSync(join(cwd, 'node_modules'), { recursive: true });
  symlinkSync(ROOT, join(cwd, 'node_modules/opuntia'));
  writeFileSync(join(cwd, 'package.json'), '{}');
  let url: string;
  let client: Awaited<ReturnType<typeof connect>>;
  let planId: string;
  let calls = 0;

  for (const [, language, text] of BLOCKS) {
    if (language === 'js') {
      const [, tool, args, expected] = /^(\w+)\((.*)\)\n\/\/ → (.*)$/s.exec(text);
      const result = await client.call(tool, new Function('planId', `return ${args}`)(planId));
      expect(result, text).toMatchObject(new Function(`return ${expected}`)());
      planId = result.plan?.planId ?? planId;
      calls++;
    } else if (text.endsWith('&\n')) url = await startSandbox(text);
    else {
      const { status, stdout, stderr } = await run('bash', ['-c', PRELUDE + text], { cwd, env: { CLI, ...GIT } });
      expect(status, text + stderr).toBe(0);
      if (text.includes('claude mcp add')) client = await connectAs(stdout.trim().split('\n'), url);
    }
  }

  expect(calls).toBe(6);
  expect(readFileSync(join(cwd, '../report.md'), 'utf8')).toMatch(/delete_product.*approv/);
  expect(existsSync(join(cwd, 'build/shop/server.mjs'))).toBe(true);
});
