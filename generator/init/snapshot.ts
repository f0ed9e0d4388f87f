import { bundle } from '../load/bundle.js';
import { parseSource } from '../load/parse.js';
import { Problems } from '../load/problems.js';
import { readSource } from '../load/source.js';

/**
 * A contract as one file to keep. One that has a single file is kept as it was published; one of many is joined,
 * so that later runs need neither the other files nor the network.
 */
export async function snapshotOf(location: string, allowOutsideRefs = false): Promise<{ file: string; text: string }> {
  const root = await parseSource(await readSource(location));
  let { text } = root;
  if (root.survey.refersOutside) {
    const problems = new Problems(root);
    const { document, files } = await bundle(root, problems, allowOutsideRefs);
    problems.settle();
    if (files.length > 0) text = `${JSON.stringify(document, null, 2)}\n`;
  }
  return { file: /^\s*\{\s*"/.test(text) ? 'contract.json' : 'contract.yaml', text };
}
