// A project's layout: what people edit is in openapi/<api>/, and what Opuntia writes is in generated/<api>/.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isGenerated } from '../runtime/compiled/load-folder.js';
import { UsageError } from '../runtime/core/errors.js';
import { findApiFiles, isContractName } from './load/api-folder.js';

export const SOURCES_ROOT = 'openapi';
export const GENERATED_ROOT = 'generated';

export interface Source {
  contract: string;
  overlay?: string;
  guides?: string;
  extension?: string;
  /** The name of the API's folder, where it has one. */
  defaultName?: string;
}

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Every API folder of the project in the current directory. */
export function apiFolders(): string[] {
  const names = isFolder(SOURCES_ROOT) ? readdirSync(SOURCES_ROOT).filter((name) => !name.startsWith('.')) : [];
  const folders = names.sort().map((name) => join(SOURCES_ROOT, name));
  if (!folders.some(isFolder)) {
    throw new UsageError(
      `There is no folder under ${SOURCES_ROOT}/ here. Name a contract, or start with \`opuntia init\`.`,
    );
  }
  return folders.filter(isFolder);
}

/** Generated folders with no contract under their name: what a rename leaves behind, or the output of a lone contract. */
export function orphanedOutputs(root: string): string[] {
  const names = isFolder(root) ? readdirSync(root).sort() : [];
  return names
    .filter((name) => isGenerated(join(root, name)) && !folderSource(join(SOURCES_ROOT, name)))
    .map((name) => join(root, name));
}

/** What an API folder holds, or `undefined` while its contract has not been fetched. */
export function folderSource(folder: string): Source | undefined {
  const { contract, ...others } = findApiFiles(folder);
  return contract ? { contract, ...others, defaultName: basename(resolve(folder)) } : undefined;
}

/** Takes a contract's file or URL, or an API folder. */
export function resolveSource(given: string): Source {
  if (isFolder(given)) {
    const source = folderSource(given);
    if (!source)
      throw new UsageError(
        `${given} holds no contract.yaml or contract.json. Name a contract, or a folder such as openapi/shop.`,
      );
    return source;
  }
  // The overlay holds safety rules, so naming the contract of an API folder must not leave it behind.
  const folder = dirname(given);
  const isInApiFolder = isContractName(basename(given)) && basename(resolve(folder, '..')) === SOURCES_ROOT;
  const source = isInApiFolder && isFolder(folder) && folderSource(folder);
  return source && resolve(source.contract) === resolve(given) ? source : { contract: given };
}
