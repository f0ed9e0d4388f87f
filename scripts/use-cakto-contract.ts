// Replaces our reconstruction of Cakto's contract with another file, normally Cakto's own.
import { update } from '../cli/generate/update.js';
import { createProgram, runProgram } from '../cli/program.js';
import { readModel } from '../generator/compile.js';
import type { ApiModel } from '../generator/model.js';
import { UsageError } from '../runtime/core/errors.js';

const OFFICIAL = 'https://docs.cakto.com.br/schema.yaml';
const FOLDER = 'openapi/cakto';

/** Our overlay gives keywords to each operation that it covers. */
function describeUncovered({ tools }: ApiModel): string[] {
  const uncovered = tools.filter(({ keywords }) => !keywords?.length);
  const lines = uncovered.map(({ request, safety }) => `  ${request.method} ${request.path} (${safety.risk})`).sort();
  return lines.length > 0 ? [`Not in ${FOLDER}/overlay.yaml, so their risk is only inferred:`, ...lines] : [];
}

async function swap(from?: string): Promise<void> {
  if (!from) throw new UsageError(`Name a file or a URL, as in: make use-cakto-contract FROM=${OFFICIAL}`);
  await update([FOLDER], { from });
  const { model } = await readModel({ contract: FOLDER });
  for (const line of describeUncovered(model)) console.log(line);
}

await runProgram(createProgram('use-cakto-contract').argument('[from]', 'a file or a URL').action(swap));
