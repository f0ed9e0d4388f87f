import { UsageError } from '../runtime/core/errors.js';
import { nearest } from '../runtime/core/nearest.js';

export interface Place {
  file: string;
  /** A JSON pointer into the file. */
  pointer?: string;
  line?: number;
}

export interface Diagnostic {
  severity: 'error' | 'warning';
  /** Stable, in kebab case. */
  code: string;
  place: Place;
  message: string;
  /** What to do about it. */
  advice: string;
}

/** Reports a problem at a JSON pointer into the contract. */
export type Report = (diagnostic: Omit<Diagnostic, 'place'> & { pointer: string }) => void;

const WARNINGS_SHOWN = 3;

function formatPlace({ file, line, pointer }: Place): string {
  return `${file}${line ? `:${line}` : ''}${pointer ? ` at ${pointer}` : ''}`;
}

/** A contract's text must not move the cursor or start a line of its own in a terminal or a CI log. */
const printable = (line: string): string => line.replace(/\p{Cc}+/gu, ' ');

function formatGroup(group: Diagnostic[]): string {
  const shown = group.slice(0, WARNINGS_SHOWN);
  const lines = shown.flatMap(({ severity, code, message, place }, index) => [
    index === 0 ? `${severity} ${code}: ${message}` : `  and: ${message}`,
    `    ${formatPlace(place)}`,
  ]);
  if (group.length > shown.length) lines.push(`  and ${group.length - shown.length} more like these.`);
  return [...lines, ...new Set(shown.map(({ advice }) => `  ${advice}`))].map(printable).join('\n');
}

/** Warnings, grouped by code, and then every error, so that the errors are what stays on the screen. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  const warnings = new Map<string, Diagnostic[]>();
  const errors: Diagnostic[][] = [];
  for (const diagnostic of diagnostics) {
    if (diagnostic.severity === 'error') errors.push([diagnostic]);
    else if (!warnings.get(diagnostic.code)?.push(diagnostic)) warnings.set(diagnostic.code, [diagnostic]);
  }
  return [...warnings.values(), ...errors].map(formatGroup).join('\n\n');
}

/** Carries all of a run's problems. */
export class CompileError extends UsageError {
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(formatDiagnostics(diagnostics));
    this.diagnostics = diagnostics;
  }
}

/** A problem after which a file cannot be read any further. */
export const fatal = (code: string, place: Place, message: string, advice: string): CompileError =>
  new CompileError([{ severity: 'error', code, place, message, advice }]);

export function didYouMean(word: string, known: Iterable<string>, otherwise: string): string {
  const [near] = nearest(word, known, 1);
  return near === undefined ? otherwise : `Did you mean "${near}"?`;
}

const MOST_LISTED = 20;

/** A heading, and the first of some lines under it. */
export function listing(heading: string, lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`... and ${lines.length - MOST_LISTED} more`] : [];
  return [heading, ...lines.slice(0, MOST_LISTED), ...more].join('\n  ');
}
