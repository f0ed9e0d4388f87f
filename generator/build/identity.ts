import type { Catalog } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';

export interface IdentityOptions {
  packageName?: string;
  packageVersion?: string;
  registryName?: string;
}

// The lengths are npm's limit on a name, and the MCP registry's on a name and on a version.
const NUMBER = '(?:0|[1-9]\\d{0,14})';
const LABEL = '(?:0|[1-9]\\d*|\\d*[a-z-][\\da-z-]*)';
const SEMVER = new RegExp(`^(?=.{1,255}$)${NUMBER}\\.${NUMBER}\\.${NUMBER}(?:-${LABEL}(?:\\.${LABEL})*)?$`, 'i');
const NPM_NAME = /^(?=.{1,214}$)(?:@[a-z\d][\w.-]*\/)?[a-z\d][a-z\d_.-]*$/;
const REGISTRY_NAME = /^(?=.{1,200}$)[a-z\d.-]+\/[\w.-]+$/i;

/** npm takes only semantic versions, and APIs also use `v2` and `2024-06-20`: these give 2.0.0 and 2024.6.20. */
export function semverOf(version: string): string {
  const bare = version.replace(/^v/i, '');
  if (SEMVER.test(bare)) return bare;
  const [major = 0, minor = 0, patch = 0] = (version.match(/\d{1,15}/g) ?? []).map(Number);
  return `${major}.${minor}.${patch}`;
}

function checked(value: string, form: RegExp, option: string, example: string): string {
  if (form.test(value)) return value;
  throw new UsageError(`${option} cannot be "${value}". Give one like ${example}.`);
}

/** What npm, a desktop client and the MCP registry call a build. */
export function identityOf({ api }: Catalog, options: IdentityOptions): Required<IdentityOptions> {
  const name = `${api.name.replaceAll('_', '-')}-mcp`;
  const { packageName = name, packageVersion = semverOf(api.version), registryName = `com.example/${name}` } = options;
  return {
    packageName: checked(packageName, NPM_NAME, '--package-name', `@acme/${name}`),
    packageVersion: checked(packageVersion, SEMVER, '--package-version', '1.4.0'),
    registryName: checked(registryName, REGISTRY_NAME, '--registry-name', `io.github.acme/${name}`),
  };
}
