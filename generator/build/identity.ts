import semver from 'semver';
import validatePackageName from 'validate-npm-package-name';
import type { Catalog } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';

export interface IdentityOptions {
  packageName?: string;
  packageVersion?: string;
  registryName?: string;
}

/** The length is the MCP registry's limit. */
const REGISTRY_NAME = /^(?=.{1,200}$)[a-z\d.-]+\/[\w.-]+$/i;

const isVersion = (text: string): boolean => text.length < 256 && semver.valid(text) === text;
const isPackageName = (text: string): boolean => validatePackageName(text).validForNewPackages;
const isRegistryName = (text: string): boolean => REGISTRY_NAME.test(text);

/** npm takes only semantic versions, and APIs also use `v2` and `2024-06-20`: these give 2.0.0 and 2024.6.20. */
export function semverOf(version: string): string {
  const bare = version.replace(/^v/i, '');
  if (isVersion(bare)) return bare;
  const [major = 0, minor = 0, patch = 0] = (version.match(/\d{1,15}/g) ?? []).map(Number);
  return `${major}.${minor}.${patch}`;
}

function checked(value: string, isValid: (text: string) => boolean, option: string, example: string): string {
  if (isValid(value)) return value;
  throw new UsageError(`${option} cannot be "${value}". Give one like ${example}.`);
}

/** What npm, a desktop client and the MCP registry call a build. */
export function identityOf({ api }: Catalog, options: IdentityOptions): Required<IdentityOptions> {
  const name = `${api.name.replaceAll('_', '-')}-mcp`;
  const { packageName = name, packageVersion = semverOf(api.version), registryName = `com.example/${name}` } = options;
  return {
    packageName: checked(packageName, isPackageName, '--package-name', `@acme/${name}`),
    packageVersion: checked(packageVersion, isVersion, '--package-version', '1.4.0'),
    registryName: checked(registryName, isRegistryName, '--registry-name', `io.github.acme/${name}`),
  };
}
