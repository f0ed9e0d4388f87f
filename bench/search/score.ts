import { readFileSync } from 'node:fs';
import { readModel } from '../../generator/compile.js';
import { buildSearchData } from '../../generator/search/search-data.js';
import { createSearch } from '../../runtime/search/search.js';

export interface Attempt {
  intent: string;
  /** The place of the first right operation among the first five, from 1; 0 for a miss. */
  rank: number;
  found: string[];
  ms: number;
}

/** Searches a contract for each line of an intents file: an intent, a tab, and the ids that would serve it. */
export async function tryIntents(contract: string, intentsName: string): Promise<Attempt[]> {
  const { model } = await readModel({ contract });
  const { search } = createSearch(buildSearchData(model));
  const ids = new Map(model.tools.map(({ name, operationId }) => [name, operationId]));
  const known = new Set(ids.values());
  const lines = readFileSync(new URL(`intents/${intentsName}.tsv`, import.meta.url), 'utf8')
    .trim()
    .split('\n');

  return lines.map((line) => {
    const [intent = '', labels = ''] = line.split('\t');
    const right = labels.split(' ');
    if (!right.every((id) => known.has(id))) throw new Error(`${intentsName}: no such operation in "${line}".`);
    const started = performance.now();
    const found = search(intent, 5).map((name) => ids.get(name) as string);
    return { intent, found, rank: found.findIndex((id) => right.includes(id)) + 1, ms: performance.now() - started };
  });
}

export const shareWithin = (attempts: Attempt[], places: number): number =>
  attempts.filter(({ rank }) => rank > 0 && rank <= places).length / attempts.length;

/** The share of each task's operations that are among the first ten results, for RestBench's `<contract>.queries.json`. */
export async function tryTasks(contract: string): Promise<number[]> {
  const { model } = await readModel({ contract });
  const { search } = createSearch(buildSearchData(model));
  const routes = new Map(model.tools.map(({ name, request }) => [name, `${request.method} ${request.path}`]));
  const tasks: { query: string; solution: string[] }[] = JSON.parse(
    readFileSync(contract.replace(/json$/, 'queries.json'), 'utf8'),
  );
  return tasks.map(({ query, solution }) => {
    const found = search(query, 10).map((name) => routes.get(name));
    const wanted = [...new Set(solution.map((route) => route.trim()))];
    return wanted.filter((route) => found.includes(route)).length / wanted.length;
  });
}
