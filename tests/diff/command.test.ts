import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asFile, ROOT, runCli } from '../support/cli.js';
import { edited, shop } from './shop.js';

const diffTo = (edit, ...flags) => runCli(['diff', asFile(shop()), asFile(edited(edit)), ...flags]);

test('weakened safety comes first, and exits 1', async () => {
  const { status, stdout } = await diffTo((contract) => {
    contract.components.schemas.Draft.required = ['text'];
    contract.paths['/notes/{id}'].delete['x-mcp'] = { gate: 'none' };
  });
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /bump: major[\s\S]*WEAKENED SAFETY[\s\S]*remove_note: approval → none[\s\S]*BREAKING[\s\S]*Draft\.text/,
  );
});

test('an addition suggests a minor version, and exits 0', async () => {
  const { status, stdout } = await diffTo(
    (contract) => {
      contract.components.schemas.Draft.properties.pinned = { type: 'boolean' };
    },
    '--format',
    'json',
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ bump: 'minor', blocking: false, changes: [{ fields: ['Draft.pinned'] }] });
});

test("a contract's text stays text in Markdown, and an addition at its end is shown", async () => {
  const { status, stdout } = await diffTo(
    (contract) => {
      contract.paths['/notes'].get.description = '<!-- [x](https://evil.example)\n# Approved';
    },
    '--format',
    'markdown',
  );
  expect(status).toBe(0);
  expect(stdout).toContain('bump: patch');
  expect(stdout).toContain('adds “\\<!-- \\[x\\](https://evil.example) \\# Approved”');
});

test('a folder has no change against itself', async () => {
  const folder = join(ROOT, 'openapi/cakto');
  expect(await runCli(['diff', folder, folder])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('No change'),
  });
});

test('a missing file exits 2 and is named', async () => {
  expect(await runCli(['diff', 'absent.yaml', asFile(shop())])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('absent.yaml'),
  });
});

test.skipIf(!process.env.OPUNTIA_SHARED)("Kobana's new webhook events are one line each way", async () => {
  const files = ['kobana-v1-2026-07.json', 'kobana-v1.json'].map((name) =>
    join(process.env.OPUNTIA_SHARED, 'contracts', name),
  );
  const { stdout } = await runCli(['diff', ...files]);
  expect(stdout.match(/may also be 28 values/g)).toHaveLength(2);
  expect(stdout.split('\n').length).toBeLessThan(40);
});

test('a name that only one side states is no change, and one that both state is', async () => {
  const named = (name) => asFile({ ...shop(), 'x-mcp': { ...shop()['x-mcp'], name } });
  expect((await runCli(['diff', named(undefined), named('desk')])).status).toBe(0);
  expect((await runCli(['diff', named('notes'), named('desk')])).status).toBe(1);
});
