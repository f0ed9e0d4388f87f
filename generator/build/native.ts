// The journal's SQLite is a native library. A build carries one copy of it for each platform that it runs on.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Plugin } from 'esbuild';
import { messageOf, UsageError } from '../../runtime/core/errors.js';
import { render } from '../emit/template.js';

const libsql = createRequire(import.meta.url).resolve('libsql');
const SCOPE = '@libsql/';

/** The version of the native package of each platform. */
function nativeVersions(): Map<string, string> {
  const { optionalDependencies } = JSON.parse(readFileSync(join(libsql, '../package.json'), 'utf8'));
  return new Map(
    Object.entries<string>(optionalDependencies).map(([name, version]) => [name.slice(SCOPE.length), version]),
  );
}

const binaryIn = (modules: string, platform: string): string => join(modules, SCOPE, platform, 'index.node');

const installedBinary = (platform: string): string | undefined =>
  createRequire(libsql)
    .resolve.paths(SCOPE + platform)
    ?.map((modules) => binaryIn(modules, platform))
    .find(existsSync);

/** Unpacks the packages of some platforms under `folder`, in one run of npm. */
async function download(platforms: string[], folder: string): Promise<void> {
  const versions = nativeVersions();
  const packages = platforms.map((platform) => `${SCOPE}${platform}@${versions.get(platform)}`);
  // `--force` lets npm unpack a package that is meant for another platform.
  const flags = ['--prefix', '.', '--force', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'];
  try {
    const options = { cwd: folder, shell: process.platform === 'win32' };
    await promisify(execFile)('npm', ['install', ...flags, ...packages], options);
  } catch (error) {
    throw new UsageError(`Cannot get SQLite for ${platforms.join(', ')} from the npm registry: ${messageOf(error)}`);
  }
}

/** The platforms asked for, or by default those that npm installed on this machine. */
export function choosePlatforms(asked: string[] = []): string[] {
  const known = [...nativeVersions().keys()].sort();
  const unknown = asked.find((platform) => platform !== 'all' && !known.includes(platform));
  if (unknown !== undefined)
    throw new UsageError(`There is no platform "${unknown}". Choose all, or among: ${known.join(', ')}.`);
  if (asked.length === 0) return known.filter(installedBinary);
  return known.filter((platform) => asked.includes('all') || asked.includes(platform));
}

export async function nativeFiles(
  platforms: string[],
  progress: (message: string) => void,
): Promise<Map<string, Buffer>> {
  const absent = platforms.filter((platform) => !installedBinary(platform));
  const folder = mkdtempSync(join(tmpdir(), 'opuntia-native-'));
  const binaryOf = (platform: string): Buffer =>
    readFileSync(installedBinary(platform) ?? binaryIn(join(folder, 'node_modules'), platform));
  try {
    if (absent.length > 0) {
      progress(`Downloading SQLite for ${absent.join(', ')}`);
      await download(absent, folder);
    }
    return new Map(platforms.map((platform) => [`native/${platform}.node`, binaryOf(platform)]));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** libsql looks for its binary in `node_modules`, which a build does not have. */
export const bundledNative: Plugin = {
  name: 'bundled-native',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]libsql[\\/]index\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const patched = source.replace(/require\(`@libsql\/\$\{target\}`\)/, 'requireBundled(target)');
      if (patched === source) throw new Error(`${path} no longer loads its binary in the way that Opuntia knows.`);
      return { contents: patched + render('build/require-native.js', {}) };
    });
  },
};
