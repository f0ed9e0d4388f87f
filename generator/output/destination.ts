import { basename, dirname, join, resolve } from 'node:path';
import { UsageError } from '../../runtime/core/errors.js';
import type { CompileOptions } from '../compile.js';
import { findApiFiles } from '../load/api-folder.js';
import { GENERATED_ROOT, resolveSource, SOURCES_ROOT } from '../sources.js';
import { type Files, type Plan, planOutput } from './plan.js';

/** An overlay holds safety rules, so a bare contract must not replace the tools that were made with one. */
function refuseLostOverlay(out: string, { contract, overlay }: CompileOptions): void {
  if ((overlay ?? resolveSource(contract).overlay) || basename(dirname(resolve(out))) !== GENERATED_ROOT) return;
  const folder = join(out, '../..', SOURCES_ROOT, basename(resolve(out)));
  const lost = findApiFiles(folder).overlay;
  if (!lost) return;
  throw new UsageError(
    `Nothing was written: ${out} is made with ${lost}, whose rules ${contract} alone would drop. ` +
      `Run \`opuntia update ${folder} --from ${contract}\`, or give --overlay, or another folder with --out.`,
  );
}

/** Plans a generated folder, unless `out` has another purpose. */
export function planGenerated(out: string, files: Files, options: CompileOptions): Plan {
  refuseLostOverlay(out, options);
  const plan = planOutput(out, files);
  if (plan.stale.includes('server.mjs')) {
    throw new UsageError(`${out} is a build, which generating would replace. Choose another folder with --out.`);
  }
  return plan;
}
