import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fatal } from '../diagnostics.js';

export interface ApiFiles {
  contract?: string;
  overlay?: string;
  guides?: string;
}

const CONTRACT = /^contract\.(json|ya?ml)$/i;
const OVERLAY = /^overlay\.(json|ya?ml)$/i;
const DOCUMENT = /^[^.].*\.(json|ya?ml)(\.txt)?$/i;
const OVERLAY_VERSION = /(^\ufeff?|[{,]\s*)["']?overlay["']?\s*:\s*["']?1\.\d/m;

const holdsOverlay = (path: string): boolean =>
  statSync(path, { throwIfNoEntry: false })?.isFile() === true && OVERLAY_VERSION.test(readFileSync(path, 'utf8'));

/** An overlay holds safety rules, so one that would be passed over stops the run. */
function refuseStrayOverlay(folder: string, names: string[]): void {
  const others = names.filter((name) => DOCUMENT.test(name) && !CONTRACT.test(name) && !OVERLAY.test(name));
  const stray = others.map((name) => join(folder, name)).find(holdsOverlay);
  if (!stray) return;
  const advice = 'Put its actions in overlay.yaml, or move it out of the folder.';
  throw fatal('stray-overlay', { file: stray }, 'This is an overlay, and only overlay.yaml is applied.', advice);
}

/** What an `openapi/<api>` folder holds, in any letter case. */
export function findApiFiles(folder: string): ApiFiles {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  refuseStrayOverlay(folder, names);
  const find = (pattern: RegExp): string | undefined => {
    const [name, other] = names.filter((candidate) => pattern.test(candidate));
    if (other)
      throw fatal('ambiguous-folder', { file: folder }, `The folder has both ${name} and ${other}.`, 'Remove one.');
    return name && join(folder, name);
  };
  return {
    contract: find(CONTRACT),
    overlay: find(OVERLAY),
    guides: find(/^guides$/i),
  };
}
