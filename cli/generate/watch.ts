import { existsSync, type FSWatcher, watch } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { CompileOptions } from '../../generator/compile.js';
import { CompileError } from '../../generator/diagnostics.js';
import { shownLocation } from '../../generator/load/source.js';
import { isFolder, resolveSource } from '../../generator/sources.js';
import { UsageError } from '../../runtime/core/errors.js';
import { describeFailure } from '../program.js';

/** An editor saves in several steps; one run follows them all. */
const QUIET_MS = 80;
const SOURCE_NAME = /\.(json|ya?ml|md)$|^(guides|extend\.ts)$/i;

/** Runs now and after each change to a source. It watches folders, since editors replace a file when they save it. */
export async function watchAndRun(
  job: CompileOptions,
  run: (job: CompileOptions) => Promise<{ sources: string[] }>,
): Promise<void> {
  const watchers = new Map<string, FSWatcher>();
  const known = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let queue = Promise.resolve();

  function watchFolder(folder: string): void {
    if (watchers.has(folder) || !isFolder(folder)) return;
    const watcher = watch(folder, (_, name) => {
      if (name && !SOURCE_NAME.test(name) && !known.has(join(folder, name))) return;
      clearTimeout(timer);
      timer = setTimeout(enqueue, QUIET_MS);
    });
    watchers.set(
      folder,
      watcher.on('error', () => watchers.delete(folder)),
    );
  }

  function watchFiles(files: (string | undefined)[]): void {
    for (const file of files) {
      if (!file || !existsSync(file)) continue;
      known.add(resolve(file));
      watchFolder(isFolder(file) ? resolve(file) : dirname(resolve(file)));
    }
  }

  async function runOnce(): Promise<void> {
    try {
      watchFiles([resolveSource(job.contract).guides]);
      watchFiles((await run(job)).sources);
    } catch (error) {
      if (error instanceof CompileError) watchFiles(error.diagnostics.map(({ place }) => place.file));
      console.error(describeFailure(error));
    }
    console.error(`Watching ${shownLocation(job.contract)} for changes`);
  }

  function enqueue(): void {
    queue = queue.then(runOnce);
  }

  watchFiles([job.contract, job.overlay]);
  if (watchers.size === 0)
    throw new UsageError(`--watch needs a local file, and ${shownLocation(job.contract)} is none.`);
  enqueue();
  await queue;
}
