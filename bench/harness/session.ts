import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';

import { BARE_ENV } from './workspace.js';

export const LEGACY = '2025-06-18';
export const MODERN = '2026-07-28';
export const CLIENT = { name: 'bench', version: '1' };

export interface Message {
  id?: number;
  method?: string;
  error?: { message: string };
  result?: { isError?: boolean; content: { text: string }[]; tools: { name: string }[] };
}

/** A connection to a running server. The clients are bare, so that the server's cost is most of what is timed. */
export interface Session {
  child: ChildProcess;
  request(method: string, params: Record<string, unknown>): Promise<Message>;
}

export function startServer(args: string[], env?: NodeJS.ProcessEnv, program = process.execPath): ChildProcess {
  const child = spawn(program, args, {
    env: { ...BARE_ENV, ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  // A run that fails must leave no server behind.
  const end = (): boolean => child.kill('SIGKILL');
  process.on('exit', end);
  return child.on('close', () => process.off('exit', end));
}

export async function stop({ child }: Session): Promise<void> {
  if (child.kill('SIGKILL')) await once(child, 'close');
}

export const residentMib = ({ child }: Session): number =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)], { encoding: 'utf8' })) / 1024;

/** Calls a tool, and fails unless it succeeds with a text that holds `expected`. */
export async function callChecked(session: Session, name: string, args: object, expected: string): Promise<string> {
  const { result, error } = await session.request('tools/call', { name, arguments: args });
  const text = result?.content[0]?.text ?? error?.message ?? '';
  if (!result || result.isError || !text.includes(expected))
    throw new Error(`${name} did not answer with ${expected}: ${text.slice(0, 400)}`);
  return text;
}

/** Makes `count` calls, `concurrency` at a time, and gives the calls a second. */
export async function rateOf(count: number, concurrency: number, call: () => Promise<unknown>): Promise<number> {
  let left = count;
  const started = performance.now();
  await Promise.all(
    Array.from({ length: concurrency }, async () => {
      while (left-- > 0) await call();
    }),
  );
  return (count * 1000) / (performance.now() - started);
}
