import { describe, expect, it } from 'vitest';
import { runCli, scratch } from '../support/cli.js';

describe('the command line', () => {
  it('gives every command a --help with an example', async () => {
    const { status, stdout } = await runCli(['--help']);
    expect(status).toBe(0);
    const commands = [
      ...stdout.slice(stdout.indexOf('Commands:'), stdout.indexOf('Example')).matchAll(/^ {2}(?!help)(\w+)/gm),
    ];
    expect(commands.map(([, name]) => name)).toEqual(
      expect.arrayContaining(['init', 'generate', 'update', 'diff', 'build', 'serve', 'sandbox', 'approvals', 'audit']),
    );
    for (const [, name = ''] of commands) {
      const help = await runCli([name, '--help']);
      expect(help).toMatchObject({
        status: 0,
        stdout: expect.stringMatching(new RegExp(`Examples?:\\n.*opuntia ${name}`)),
      });
    }
  });

  it.each([
    [[], 'Usage: opuntia'],
    [['genrate'], 'Did you mean generate?'],
    [['generate', '--chek'], 'Did you mean --check?'],
    [['generate', '--check', '--watch'], 'cannot be used with'],
    [['generate'], 'no folder under openapi/'],
    [['generate', '--name', 'x'], 'for one contract'],
    [['generate', 'missing.yaml'], 'missing.yaml'],
    [['generate', 'missing.yaml', '--watch'], 'needs a local file'],
    [['init'], 'missing required argument'],
    [['build', 'missing'], '--out'],
    [['build', 'missing', '--out', 'x'], 'not a generated folder'],
    [['serve', 'missing'], 'does not exist'],
    [['update', 'missing'], 'not a folder'],
  ])('exits 2 on %j, with a message and no stack', async (args, message) => {
    const { status, stderr } = await runCli(args, { cwd: scratch() });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});
