import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: { alias: { 'opuntia/tool': source('runtime/tool.ts'), 'opuntia/extend': source('runtime/extend.ts') } },
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: 'tests/ship/run-folder.ts',
    // Many tests wait on a server, so a small machine is better used with more workers than cores.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    // A file's process ends before V8's inlining has paid for itself.
    execArgv: ['--no-turbo-inlining'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    env: {
      BROWSER: 'none',
      XDG_CACHE_HOME: source('.cache'),
      // Extra certificates triple the start of every Node process, and only npm needs them.
      NODE_EXTRA_CA_CERTS: '',
      NPM_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? '',
    },
  },
});
