// Replaces our reconstruction of Cakto's contract with another file, normally Cakto's own.
import { createProgram, runProgram } from '../cli/program.js';
import { readModel } from '../generator/compile.js';
import { CompileError } from '../generator/diagnostics.js';
import { diffModels } from '../generator/diff/diff.js';
import { formatDiff } from '../generator/diff/format.js';
import type { ApiModel } from '../generator/model.js';
import { UsageError } from '../runtime/errors.js';
import { adoptContract } from './adopt-contract.js';

const OFFICIAL = 'https://docs.cakto.com.br/schema.yaml';

/** There is none once the overlay has been mended to fit the next contract. */
async function currentModel(): Promise<ApiModel | undefined> {
  try {
    return (await readModel({ contract: 'openapi/cakto', out: 'generated/cakto' })).model;
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

/** Our overlay gives keywords to each operation that it covers. */
function describeUncovered({ tools }: ApiModel): string[] {
  const uncovered = tools.filter(({ keywords }) => !keywords?.length);
  const lines = uncovered.map(({ request, safety }) => `  ${request.method} ${request.path} (${safety.risk})`).sort();
  return lines.length > 0 ? ['Not in openapi/cakto/overlay.yaml, so their risk is only inferred:', ...lines] : [];
}

async function swap(from?: string): Promise<void> {
  if (!from) throw new UsageError(`Name a file or a URL, as in: make use-cakto-contract FROM=${OFFICIAL}`);
  const before = await currentModel();
  const after = await adoptContract('cakto', from);
  if (before) console.log(formatDiff(diffModels(before, after), 'text'));
  for (const line of describeUncovered(after)) console.log(line);
}

await runProgram(createProgram('use-cakto-contract').argument('[from]', 'a file or a URL').action(swap));
