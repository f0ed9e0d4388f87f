// The official conformance suite and the Inspector, against Cakto on the sandbox. `npm ci` in this folder switches them on.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROOT, run, scratch } from '../support/cli.js';
import { startHttp } from '../support/clients.js';

const bin = (name: string): string => join(ROOT, 'tests/conformance/node_modules/.bin', name);

/** Checks that no tools server can pass. Any other failure fails the run, and so does one of these that passes. */
const NOT_APPLICABLE: Record<string, string[]> = {
  // These call the suite's own diagnostic tools.
  'server-stateless': [
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
  ],
  // These list prompts and resources.
  caching: [
    'sep-2549-prompts-list-caching-hints',
    'sep-2549-resources-list-caching-hints',
    'sep-2549-resources-templates-list-caching-hints',
  ],
};

/** The others need sessions, prompts, resources, an extension, or fixture tools of the suite's own. */
const SCENARIOS = {
  '2025-06-18': ['server-initialize', 'ping', 'tools-list'],
  '2025-11-25': ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'],
  '2026-07-28': [
    'server-stateless',
    'tools-list',
    'http-header-validation',
    'dns-rebinding-protection',
    'caching',
    'server-sse-multiple-streams',
    'input-required-result-unsupported-methods',
  ],
};

describe.skipIf(!existsSync(bin('conformance')))('the official tools', () => {
  let url: string;
  beforeAll(async () => {
    ({ url } = await startHttp({ folder: join(ROOT, 'generated/cakto'), args: ['--sandbox', '--tools', 'all'] }));
  });

  const runTool = (name: string, args: string[], cwd = scratch()) =>
    run(bin('node'), [bin(name), ...args], { cwd, env: { HOME: cwd, NO_COLOR: '1' } });

  const cases = Object.entries(SCENARIOS).flatMap(([revision, names]) => names.map((name) => [name, revision]));
  it.each(cases)('passes %s on %s', async (scenario, revision) => {
    const baseline = join(scratch(), 'baseline.yaml');
    const server = (NOT_APPLICABLE[scenario] ?? []).map((check) => `${scenario}:${check}`);
    writeFileSync(baseline, JSON.stringify({ server }));
    const options = ['--scenario', scenario, '--spec-version', revision, '--expected-failures', baseline];
    const { status, stdout, stderr } = await runTool('conformance', ['server', '--url', url, ...options]);
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/Passed: [1-9]/);
  });

  it.each(['legacy', 'modern'])("is clean under the Inspector's strict lint, %s", async (era) => {
    const args = ['--cli', url, '--protocol-era', era, '--method', 'tools/list', '--strict'];
    const { status, stdout, stderr } = await runTool('mcp-inspector', args);
    expect([status, stderr]).toEqual([0, '']);
    expect(JSON.parse(stdout).tools.length).toBeGreaterThan(50);
  });
});
