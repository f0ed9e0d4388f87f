import { diffArrays } from 'diff';
import type { Finding } from './finding.js';
import type { RuleId } from './rules.js';

/** Past this many edits a text counts as rewritten, which also keeps the comparison linear. */
const MAX_EDITS = 400;
/** Edits that are this few words apart read better as one. */
const NEAR_WORDS = 3;

interface Edit {
  old: string[];
  now: string[];
}

function editsBetween(old: string[], now: string[]): Edit[] {
  const runs = diffArrays(old, now, { maxEditLength: MAX_EDITS });
  if (!runs) return [{ old, now }];
  const edits: Edit[] = [];
  let open: Edit | undefined;
  runs.forEach(({ added, removed, value }, at) => {
    if (!added && !removed && (!open || value.length > NEAR_WORDS || at === runs.length - 1)) {
      open = undefined;
      return;
    }
    if (!open) {
      open = { old: [], now: [] };
      edits.push(open);
    }
    if (!added) open.old = open.old.concat(value);
    if (!removed) open.now = open.now.concat(value);
  });
  return edits;
}

function describe({ old, now }: Edit): string {
  const [was, is] = [old, now].map((words) => `“${words.join(' ')}”`);
  return old.length === 0 ? `adds ${is}` : now.length === 0 ? `drops ${was}` : `${was} → ${is}`;
}

/** The words that differ between two texts. A change of spacing alone is none. */
export function reworded(rule: RuleId, before = '', after = '', field?: string): Finding[] {
  if (before === after) return [];
  const edits = editsBetween(before.match(/\S+/g) ?? [], after.match(/\S+/g) ?? []);
  return edits.length > 0 ? [{ rule, field, detail: edits.map(describe).join('; ') }] : [];
}
