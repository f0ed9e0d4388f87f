// A build's server.mjs. Compiling the host is a third of a start, so V8's compiled code is kept in the user's cache
// folder, as `module.enableCompileCache` does from Node 22.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import envPaths from 'env-paths';

/** By then the functions that a start needs have been compiled. */
const SETTLED_MS = 1000;

const checksumOf = (bytes: Uint8Array): Buffer => Buffer.from(Uint32Array.of(crc32(bytes)).buffer);

/** V8 checks that cached code is for its own version, but not that it is whole. */
function readCache(file: string): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    return checksumOf(bytes.subarray(0, -4)).equals(bytes.subarray(-4)) ? bytes.subarray(0, -4) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(file: string, code: Buffer): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, Buffer.concat([code, checksumOf(code)]));
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // With no folder to write to, each start is as slow as the first.
  }
}

/** Runs an ASCII script that evaluates to a function of `require` and its own URL. `digest` is of that script. */
export function launch(url: URL, digest: string): void {
  const cacheFile = join(envPaths('opuntia', { suffix: '' }).cache, `${digest}-${process.version}-${process.arch}.v8`);
  const script = new Script(readFileSync(url).toString('latin1'), {
    filename: url.href,
    cachedData: readCache(cacheFile),
  });
  if (script.cachedDataRejected !== false) {
    const keep = (): void => {
      process.off('exit', keep);
      writeCache(cacheFile, script.createCachedData());
    };
    process.on('exit', keep);
    setTimeout(keep, SETTLED_MS).unref();
  }
  script.runInThisContext()(createRequire(url), url.href);
}
