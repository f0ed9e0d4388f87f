import { setTimeout as sleep } from 'node:timers/promises';
import { styleText } from 'node:util';

const WIDTH = Math.max(40, Math.min(process.stdout.columns ?? 120, 120));
const INDENT = '    ';
/** Time to read, where somebody is watching. */
const PAUSE_MS = process.stdout.isTTY ? 700 : 0;

// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit(141));

type Style = Parameters<typeof styleText>[0];
const paint = (style: Style, text: string): string => (process.stdout.hasColors?.() ? styleText(style, text) : text);

function print(mark: string, style: Style, text: string): void {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - INDENT.length - 1}}(?= |$)|\\S+`, 'g')) ?? [];
  console.log(paint(style, `  ${mark} ${lines.join(`\n${INDENT}`)}`));
}

/** JSON on one line, with spaces at which it can wrap. */
export const spaced = (value: unknown): string => JSON.stringify(value, null, 1).replace(/\n */g, ' ');

export async function heading(title: string): Promise<void> {
  await sleep(2 * PAUSE_MS);
  console.log(`\n${paint('bold', title)}`);
}

export const say = (text: string): void => print(' ', 'dim', text);

export const proved = (text: string): void => print('✓', 'green', text);

export async function showCall(tool: string, { code, ...args }: Record<string, unknown>): Promise<void> {
  await sleep(PAUSE_MS);
  print('→', 'cyan', code ? tool : `${tool} ${spaced(args)}`);
  if (typeof code === 'string') console.log(paint('cyan', code.replace(/^\n/, '').replace(/^/gm, '  ')));
}

export function showLines(lines: string[]): void {
  for (const [index, line] of lines.entries()) print(index === 0 ? '←' : ' ', 'reset', line);
}

/** Shows some of a result's fields, exactly as the server gave them. */
export function showFields(result: Record<string, unknown>, ...names: string[]): void {
  const shown = (value: unknown): string => (typeof value === 'string' ? value : spaced(value));
  showLines(names.map((name) => `${name}: ${shown(result[name])}`));
}
