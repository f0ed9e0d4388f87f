import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import { UsageError } from '../../runtime/core/errors.js';
import { readModel } from '../compile.js';
import { CompileError, type Diagnostic } from '../diagnostics.js';
import { markdownText } from '../emit/markdown.js';
import { render } from '../emit/template.js';
import { isUrl, shownLocation } from '../load/source.js';
import { settingsTable } from '../settings.js';
import { GENERATED_ROOT, resolveSource, SOURCES_ROOT } from '../sources.js';
import { clientConfig } from './client-config.js';
import { startingOverlay } from './overlay.js';
import { type FetchOptions, snapshotOf } from './snapshot.js';

export const WORKFLOWS = { check: '.github/workflows/opuntia.yml', update: '.github/workflows/opuntia-update.yml' };

export interface Started {
  folder: string;
  written: string[];
  /** The overlay records where the contract came from. */
  remembered: boolean;
}

const SECRET_PARAMETER = /token|key|secret|sig|auth|pass|credential|session|code/i;

/** The overlay gets committed, so it takes no address with a secret in its query. A user and password are left out. */
const isPublicUrl = (location: string): boolean =>
  isUrl(location) && ![...new URL(location).searchParams.keys()].some((name) => SECRET_PARAMETER.test(name));

function readmeOf(api: ApiSettings, contract: string): string {
  const generated = posix.join(GENERATED_ROOT, api.name);
  return render('init/README.md', {
    title: markdownText(api.title),
    contract,
    generated,
    settings: settingsTable(api),
    clientConfig: clientConfig(api, ['npx', '--no-install', 'opuntia', 'serve', generated]),
  });
}

/** A relative server is resolved against the contract's URL, which its copy no longer has. */
async function lostAddress({ environments }: ApiSettings, copy: string): Promise<string | undefined> {
  const { api } = (await readModel({ contract: copy })).model;
  const baseUrl = environments.production?.baseUrl;
  return api.environments.production?.baseUrl === baseUrl ? undefined : baseUrl;
}

/** Starts `openapi/<name>/` in the current directory. It writes only once the contract compiles, and replaces nothing. */
export async function startApi(location: string, options: FetchOptions): Promise<Started> {
  const { contract, overlay } = resolveSource(location);
  if (overlay) {
    throw new UsageError(
      `${location} already has an overlay, whose rules a new start would lose. ` +
        `Copy ${dirname(overlay)} under ${SOURCES_ROOT}/ if it is not there, and run \`opuntia generate\`.`,
    );
  }
  const { model } = await readModel({ ...options, contract });
  const folder = join(SOURCES_ROOT, model.api.name);
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw new UsageError(`${folder} already exists. Choose another --name, or run \`opuntia update\` to refresh it.`);
  }
  const snapshot = await snapshotOf(contract, options);
  const remembered = isPublicUrl(contract);
  const written: string[] = [];
  const create = (file: string, text: string): void => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx' });
    written.push(file);
  };
  create(join(folder, snapshot.file), snapshot.text);
  const baseUrl = isUrl(contract) ? await lostAddress(model.api, folder) : undefined;
  create(
    join(folder, 'overlay.yaml'),
    startingOverlay(model, { origin: remembered ? shownLocation(contract) : undefined, baseUrl, tag: snapshot.tag }),
  );
  create(join(folder, 'README.md'), readmeOf(model.api, snapshot.file));
  if (!Object.values(WORKFLOWS).some((file) => existsSync(file)))
    for (const [name, file] of Object.entries(WORKFLOWS)) create(file, render(`init/${name}.yml`, {}));
  return { folder, written, remembered };
}

/** Where a contract that compiles breaks the OpenAPI specification. That is worth knowing, and no reason to stop. */
export async function specificationFaults(folder: string): Promise<Diagnostic[]> {
  try {
    await readModel({ contract: folder, strict: true });
    return [];
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const advice = 'The contract compiles all the same. Only `generate --strict` refuses it.';
    return error.diagnostics
      .filter(({ severity }) => severity === 'error')
      .map((fault) => ({ ...fault, severity: 'warning', advice }));
  }
}
