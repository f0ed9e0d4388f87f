import { UsageError } from '../runtime/errors.js';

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

export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  return diagnostics
    .map(({ severity, code, place, message, advice }) => `${severity} ${code} ${place.file}: ${message} ${advice}`)
    .join('\n');
}

/** Carries all of a run's problems. */
export class CompileError extends UsageError {
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(formatDiagnostics(diagnostics));
    this.diagnostics = diagnostics;
  }
}
