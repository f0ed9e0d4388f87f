import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { fatal } from '../diagnostics.js';
import type { Guide } from '../model.js';
import { readSource } from './source.js';

export interface ApiFiles {
  contract?: string;
  overlay?: string;
  guides?: string;
  extension?: string;
}

const CONTRACT = /^contract\.(json|ya?ml)$/i;
const OVERLAY = /^overlay\.(json|ya?ml)$/i;
const DOCUMENT = /^[^.].*\.(json|ya?ml)(\.txt)?$/i;
/** An overlay has few keys, so it opens with its version or with an action. */
const OVERLAY_SIGN =
  /(^\ufeff?|[{,]\s*)["']?overlay["']?\s*:\s*["']?1\.\d|^\s*-\s+target:\s*["']?\$|"target"\s*:\s*"\$[.["]/m;
const HEAD_BYTES = 16 * 1024;

export const isContractName = (name: string): boolean => CONTRACT.test(name);

function holdsOverlay(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const [file, head] = [openSync(path, 'r'), Buffer.alloc(HEAD_BYTES)];
  const length = readSync(file, head);
  closeSync(file);
  return OVERLAY_SIGN.test(head.toString('utf8', 0, length));
}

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
  const misnamed = names.find((name) => /^(extend\.([cm]?js|[cm]ts|tsx)|exten(sions?|ds)\.ts)$/i.test(name));
  if (misnamed && !names.some((name) => /^extend\.ts$/i.test(name))) {
    const message = 'This looks like an extension, and only extend.ts is loaded.';
    throw fatal(
      'stray-extension',
      { file: join(folder, misnamed) },
      message,
      'Rename it, or move it out of the folder.',
    );
  }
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
    extension: find(/^extend\.ts$/i),
  };
}

/** One guide for each Markdown file. Its topic is the file's name, and its title the first heading. */
export async function loadGuides(folder: string): Promise<{ guides: Guide[]; files: string[] }> {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw fatal('unreadable', { file: folder }, 'The guides folder does not exist.', 'Check the path.');
  const names = readdirSync(folder).filter((name) => /^[^.].*\.md$/i.test(name));
  const files = names.sort().map((name) => join(folder, name));
  const guides = new Map<string, Guide>();
  for (const file of files) {
    const { text } = await readSource(file);
    const topic = parse(file).name.normalize().toLowerCase();
    if (guides.has(topic))
      throw fatal('duplicate-guide', { file }, `Two guides have the topic "${topic}".`, 'Rename one of the files.');
    guides.set(topic, { topic, title: /^#+ +(.+)/m.exec(text)?.[1]?.trim() ?? topic, text });
  }
  return { guides: [...guides.values()], files };
}
