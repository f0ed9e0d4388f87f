import { randomUUID } from 'node:crypto';
import { messageOf, UsageError } from './errors.js';

/** Fields hold names, ids, counts and states: never a credential, an argument or a body. */
export type LogFields = Record<string, string | number | boolean | undefined>;

export interface Log {
  info(fields: LogFields, message: string): void;
  warn(fields: LogFields, message: string): void;
  error(fields: LogFields, message: string): void;
}

export const LOG_LEVELS = ['info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Every read has a line. Past this many in one interval, they wait for its end, and leave in one system call. */
const BUSY = { lines: 10, intervalMs: 50 };

let linesLately = 0;
let unwritten: string[] = [];

function flush(): void {
  if (unwritten.length > 0) console.error(unwritten.join('\n'));
  unwritten = [];
}

function write(line: string, isUrgent: boolean): void {
  if (linesLately++ === 0) {
    process.on('exit', flush);
    setTimeout(() => {
      linesLately = 0;
      process.off('exit', flush);
      flush();
    }, BUSY.intervalMs).unref();
  }
  unwritten.push(line);
  if (isUrgent || linesLately <= BUSY.lines) flush();
}

/** One JSON object a line, on standard error: over stdio, standard output belongs to the protocol. */
export function createLog(threshold: LogLevel): Log {
  const writer = (level: LogLevel): Log['info'] =>
    LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)
      ? () => {}
      : (fields, message) =>
          write(JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }), level !== 'info');
  return { info: writer('info'), warn: writer('warn'), error: writer('error') };
}

/** Logs a fault of ours, and gives the id that finds it. An error's own message may quote data, so it stays out. */
export function logFault(log: Log, error: unknown, fields: LogFields): string {
  const eventId = randomUUID();
  const { name, stack = '', code }: NodeJS.ErrnoException = error instanceof Error ? error : new Error();
  const frames = stack.slice(stack.indexOf(messageOf(error)) + messageOf(error).length).match(/(?<=^ {4}at ).*/gm);
  const reason = error instanceof UsageError ? error.message : undefined;
  log.error({ ...fields, eventId, error: name, code, reason, stack: frames?.join(' < ') }, 'unexpected error');
  return eventId;
}
