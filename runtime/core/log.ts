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

let unwritten = '';

function flush(): void {
  if (unwritten) console.error(unwritten.slice(0, -1));
  unwritten = '';
  process.off('exit', flush);
}

/** One JSON object a line, on standard error: over stdio, standard output belongs to the protocol. */
export function createLog(threshold: LogLevel): Log {
  const writer = (level: LogLevel): Log['info'] =>
    LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)
      ? () => {}
      : (fields, message) => {
          // Every read has a line, so the lines of one turn of the event loop leave in one system call.
          if (!unwritten) {
            setImmediate(flush);
            process.on('exit', flush);
          }
          unwritten += `${JSON.stringify({ time: new Date().toISOString(), level, message, ...fields })}\n`;
          if (level !== 'info') flush();
        };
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
