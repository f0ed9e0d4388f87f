// A task often needs an earlier call that gives an id. This adds those calls to the ones that fit a request's words.
import type { IndexedTool, Role } from './term-index.js';

/** From 0 to 1. */
export type Scores = Map<IndexedTool, number>;

export interface Situation {
  namesRecord: boolean;
  /** It says "my" or "I". */
  isPersonal: boolean;
  /** It reads as a task, and not as the title of one operation. */
  isTask: boolean;
}

/** How many of the best tools have their needs met. */
const SERVED = 8;
/** What each further way to the same thing is worth beside the one before it. */
const NEXT = 0.8;
/** What the read of a record is worth beside a tool that needs its id. */
const RECORD = 0.6;

const byScore = (scores: Iterable<[IndexedTool, number]>): [IndexedTool, number][] =>
  [...scores].sort(([a, x], [b, y]) => y - x || a.obscurity - b.obscurity);

/** How likely a tool is the way to an id of this kind. `fit` is how well it fits the request's words. */
function likelihood(tool: IndexedTool, kind: string, fit: number, { namesRecord, isPersonal }: Situation): number {
  if (tool.purpose !== 'read') return fit > NEXT ? fit : 0;
  const byRole: Record<Role, number> = {
    finder: namesRecord ? 1 : 0.3,
    self: 0.9,
    own: isPersonal ? 0.6 : 0.4,
    other: 0.25,
  };
  const directness = (tool.gives.includes(kind) ? 1 : 0.7) * 0.85 ** tool.needs.length;
  return Math.min(1, byRole[tool.role] + 0.6 * fit) * directness;
}

export function createLinks(tools: IndexedTool[]): (fits: Scores, situation: Situation) => IndexedTool[] {
  const byKind = (kindsOf: (tool: IndexedTool) => string[]): Map<string, IndexedTool[]> => {
    const found = new Map<string, IndexedTool[]>();
    for (const tool of tools)
      for (const kind of kindsOf(tool)) if (!found.get(kind)?.push(tool)) found.set(kind, [tool]);
    return found;
  };
  const takers = byKind(({ needs }) => needs);
  const givers = byKind(({ needs, gives, mentions }) =>
    [...new Set([...gives, ...mentions])].filter((kind) => !needs.includes(kind)),
  );
  const isRecordRead = ({ purpose, needs, gives }: IndexedTool): boolean =>
    purpose === 'read' && needs.length === 1 && gives.length === 0;
  const finders = byScore(
    tools
      .filter(({ role, needs }) => role === 'finder' && needs.length === 0)
      .map((tool) => [tool, tool.gives.flatMap((kind) => takers.get(kind) ?? []).length]),
  );

  return (fits, situation) => {
    const scores = new Map(fits);
    const raise = (tool: IndexedTool, score: number): unknown =>
      scores.set(tool, Math.max(scores.get(tool) ?? 0, score));
    const weight = situation.namesRecord ? 0.95 : situation.isTask ? 0.8 : 0.5;

    const demand = new Map<string, number>();
    for (const [{ needs }, score] of byScore(fits).slice(0, SERVED))
      for (const kind of needs) if (!demand.has(kind)) demand.set(kind, score);
    for (const [kind, score] of demand) {
      const ways = byScore(
        (givers.get(kind) ?? []).map((tool) => [tool, likelihood(tool, kind, fits.get(tool) ?? 0, situation)]),
      );
      for (const [place, [tool, share]] of ways.slice(0, 2).entries())
        raise(tool, weight * Math.sqrt(score) * share * NEXT ** place);
      const record = takers.get(kind)?.find(isRecordRead);
      if (record) raise(record, weight * score * RECORD);
    }
    // The words seldom say what kind of thing a name is, so the searches whose results are most used are offered.
    if (situation.namesRecord)
      for (const [place, [tool]] of finders.slice(0, 3).entries()) raise(tool, NEXT * 0.85 ** place);
    return byScore(scores).flatMap(([tool, score]) => (score > 0 ? [tool] : []));
  };
}
