import { isObject, stringifyJson, tryParseJson } from '../../runtime/core/json.js';
import { asList } from '../contract/reader.js';
import { bundle } from '../load/bundle.js';
import { parseSource } from '../load/parse.js';
import { Problems } from '../load/problems.js';
import { type Login, readSource } from '../load/source.js';

export interface FetchOptions extends Login {
  allowOutsideRefs?: boolean;
}

export interface Snapshot {
  file: string;
  text: string;
  /** The tag of an operation, the administrative one where there is such. */
  tag?: string;
}

/** With longer lines than this on average, a diff of the file shows nothing. */
const READABLE_LINE = 200;

const isJson = (text: string): boolean => /^\s*\{\s*"/.test(text);

function isCrowded(text: string): boolean {
  const lines = text.trim().split('\n').length;
  return lines === 1 || text.length > READABLE_LINE * lines;
}

function tagOf(document: unknown): string | undefined {
  const members = (holder: unknown): unknown[] => (isObject(holder) ? Object.values(holder) : []);
  const operations = members(isObject(document) && document.paths).flatMap(members);
  const tags = operations.flatMap((operation) => (isObject(operation) ? asList(operation.tags).map(String) : []));
  return tags.find((tag) => /admin/i.test(tag)) ?? tags[0];
}

/**
 * A contract as one file to keep. One that has a single file is kept as it was published, unless it is JSON with no
 * lines. One of many files is joined, so that later runs need neither the others nor the network.
 */
export async function snapshotOf(
  location: string,
  { allowOutsideRefs = false, header, name }: FetchOptions,
): Promise<Snapshot> {
  const root = await parseSource(await readSource(location, { header, name }));
  let { text } = root;
  if (root.survey.refersOutside) {
    const problems = new Problems(root);
    const { document, files } = await bundle(root, problems, allowOutsideRefs);
    problems.settle();
    if (files.length > 0) text = `${JSON.stringify(document, null, 2)}\n`;
  }
  // Laying it out would drop the first of two equal keys, which the compiler has to report.
  if (isJson(text) && isCrowded(text) && root.repeated.length === 0) {
    const value = tryParseJson(text);
    if (value) text = `${stringifyJson(value, 2)}\n`;
  }
  return { file: isJson(text) ? 'contract.json' : 'contract.yaml', text, tag: tagOf(root.value) };
}
