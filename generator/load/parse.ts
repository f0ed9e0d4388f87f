import { type Entry, type EntryWalk, repeatedKeys } from './entries.js';
import { countJsonKeys, parseJsonSource, walkJson } from './json.js';
import { type Survey, survey } from './limits.js';
import type { Source } from './source.js';

export interface ParsedFile extends Source {
  value: unknown;
  survey: Survey;
  /** Keys written twice in one object. The value holds the last. */
  repeated: Entry[];
  walk: EntryWalk;
}

export async function parseSource(source: Source): Promise<ParsedFile> {
  const { file, text } = source;
  if (/^\s*(\{|\/[/*])/.test(text) && !/\.ya?ml$/i.test(file)) {
    const value = parseJsonSource(source);
    const found = survey(value, file, text.length);
    const walk: EntryWalk = (visit, isDone) => walkJson(text, visit, isDone);
    const repeated = countJsonKeys(text) === found.keys ? [] : repeatedKeys(text, walk);
    return { ...source, value, survey: found, repeated, walk };
  }
  const { parseYamlSource, walkYaml } = await import('./yaml.js');
  const { value, repeated } = parseYamlSource(source);
  return {
    ...source,
    value,
    survey: survey(value, file, text.length),
    repeated,
    walk: (visit) => walkYaml(text, visit),
  };
}
