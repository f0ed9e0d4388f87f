import { basename, join } from 'node:path';
import { type Compilation, type CompileOptions, compileForFolder, writeGenerated } from '../../generator/compile.js';
import { shownLocation } from '../../generator/load/source.js';
import { driftOf, planGenerated } from '../../generator/output/generated.js';
import type { Plan } from '../../generator/output/plan.js';
import { apiFolders, folderSource, GENERATED_ROOT, orphanedOutputs, SOURCES_ROOT } from '../../generator/sources.js';
import { extensionOf } from '../../runtime/compiled/load-folder.js';
import type { GeneratedFiles } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { describeFailure, EXIT_BAD_INPUT, EXIT_FINDING } from '../program.js';
import { tuneForShortRun } from '../short-run.js';
import { count, describeDrift, describeWrite, printWarnings, STRAY_ADVICE } from './report.js';
import { watchAndRun } from './watch.js';

export interface GenerateFlags extends Omit<CompileOptions, 'contract'> {
  check?: boolean;
  watch?: boolean;
}

function projectJobs(options: Omit<CompileOptions, 'contract'>): CompileOptions[] {
  if (options.name !== undefined || options.overlay !== undefined) {
    throw new UsageError('--name and --overlay are for one contract: name it, or leave them out.');
  }
  return apiFolders().flatMap((folder) => {
    if (folderSource(folder)) {
      return { ...options, contract: folder, out: join(options.out ?? GENERATED_ROOT, basename(folder)) };
    }
    console.error(`Passing over ${folder}: its contract has not been fetched. \`opuntia update ${folder}\` does that.`);
    return [];
  });
}

/** Gives the exit status. Such a folder can still be served and built, so a check must not pass it. */
function reportOrphans(root: string, check?: boolean): number {
  const orphans = orphanedOutputs(root);
  for (const orphan of orphans) {
    const source = join(SOURCES_ROOT, basename(orphan));
    (check ? console.log : console.error)(
      `${orphan} is stale: ${source} has no contract. Restore that, delete this folder, or move it out of ${root}.`,
    );
  }
  return check && orphans.length > 0 ? EXIT_FINDING : 0;
}

function prepare(job: CompileOptions): Promise<Compilation & { out: string }> {
  console.error(`Compiling ${shownLocation(job.contract)}`);
  return compileForFolder(job, printWarnings);
}

/** Compiles one API and writes its folder. Progress and the outcome go to stderr. */
export async function regenerate(job: CompileOptions): Promise<Compilation & { plan: Plan }> {
  const { out, ...compilation } = await prepare(job);
  const plan = await writeGenerated(out, compilation.files);
  for (const stray of plan.strays) console.error(`${join(out, stray)} looks generated. ${STRAY_ADVICE}.`);
  console.error(`${describeWrite(plan)} (${count(compilation.model.tools.length, 'tool')})`);
  return { ...compilation, plan };
}

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** An argument as it may be printed: with no header's value, and no password. */
function withoutSecrets(word: string, index: number, words: string[]): string {
  const isHeader = words[index - 1] === '--header' || word.startsWith('--header=');
  return isHeader ? word.replace(/:.*/s, ': ...') : word.replace(/https?:\/\/.*/is, shownLocation);
}

/** Gives the exit status. */
async function checkExtension(generated: GeneratedFiles): Promise<number> {
  if (!extensionOf(generated)) return 0;
  const faults = await (await import('../../generator/build/type-check.js')).extensionFaults(generated);
  if (faults) console.log(faults);
  return faults ? EXIT_FINDING : 0;
}

async function checkDrift(job: CompileOptions): Promise<number> {
  const { out, files } = await prepare(job);
  const plan = driftOf(planGenerated(out, files));
  const drift = describeDrift(plan);
  if (drift.length === 0) {
    console.log(describeWrite(plan));
    return checkExtension({ root: out, files });
  }
  const fix = [
    'opuntia',
    ...process.argv
      .slice(2)
      .filter((word) => word !== '--check')
      .map(withoutSecrets),
  ]
    .map(quoted)
    .join(' ');
  console.log([`${out} is out of date:`, ...drift, `To fix it, run: ${fix}`].join('\n'));
  return EXIT_FINDING;
}

/** Gives the exit status. One API's failure does not hide the problems of the next. */
export async function generate(
  contract: string | undefined,
  { check, watch, ...options }: GenerateFlags,
): Promise<number> {
  tuneForShortRun();
  const jobs = contract === undefined ? projectJobs(options) : [{ ...options, contract }];
  let status = contract === undefined ? reportOrphans(options.out ?? GENERATED_ROOT, check) : 0;
  for (const job of jobs) {
    try {
      if (watch) await watchAndRun(job, regenerate);
      else if (check) status = Math.max(status, await checkDrift(job));
      else {
        const { plan, files } = await regenerate(job);
        status = Math.max(status, await checkExtension({ root: plan.folder, files }));
      }
    } catch (error) {
      console.error(describeFailure(error));
      status = EXIT_BAD_INPUT;
    }
  }
  return status;
}
