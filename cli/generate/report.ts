import { join } from 'node:path';
import { type Diagnostic, formatDiagnostics } from '../../generator/diagnostics.js';
import type { GeneratedPlan } from '../../generator/output/generated.js';
import type { Plan } from '../../generator/output/plan.js';

const MOST_LISTED = 20;

export const count = (number: number, noun: string): string =>
  `${String(number).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${number === 1 ? '' : 's'}`;

export function printWarnings(warnings: Diagnostic[]): void {
  if (warnings.length > 0) console.error(formatDiagnostics(warnings));
}

export function describeWrite({ folder, missing, changed, stale }: Plan): string {
  const written = missing.length + changed.length;
  const deeds = [written > 0 && `${count(written, 'file')} written`, stale.length > 0 && `${stale.length} removed`];
  return `${folder}: ${deeds.filter(Boolean).join(', ') || 'up to date'}`;
}

export const STRAY_ADVICE = 'Opuntia did not write it there, so it stays: delete it, or its first line if it is yours';

/** One line for each file that is not as `generate` would leave it. */
export function describeDrift(plan: GeneratedPlan): string[] {
  const lines = (state: string, paths: string[], advice?: string): string[] => {
    const listed = paths.slice(0, MOST_LISTED).map((path) => `  ${state} ${join(plan.folder, path)}`);
    const more = paths.length > MOST_LISTED ? [`  ... and ${paths.length - MOST_LISTED} more ${state.trim()}`] : [];
    return [...listed.map((line) => (advice ? `${line} (${advice})` : line)), ...more];
  };
  return [
    ...lines('changed', plan.changed),
    ...lines('changed', plan.foreign, 'not written by Opuntia: move it away first'),
    ...lines('missing', plan.missing),
    ...lines('stale  ', plan.stale),
    ...lines('stale  ', plan.strays, STRAY_ADVICE),
  ];
}
