// Opens a folder that `opuntia generate` wrote. It needs no `node_modules` near it.
import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import type { ApiDeclaration, Catalog, CompiledApi, DataFile, GeneratedFiles } from '../core/declaration/catalog.js';
import { API_DATA_FILE, API_FILE, isDataFile, toolFile, UNFINISHED_FILE } from '../core/declaration/catalog.js';
import { messageOf, UsageError } from '../core/errors.js';

const WAIT = { tries: 40, ms: 50 };
const ADVICE = 'Run `opuntia generate` again.';

/** Release 0.1 kept every tool in this one file. Its names carry over when the folder is generated again. */
export const EARLIER_CATALOG = 'catalog.json';

export const isGenerated = (folder: string): boolean =>
  [API_DATA_FILE, EARLIER_CATALOG].some((file) => existsSync(join(folder, file)));

function readTree(root: string, folder: string, files: Map<string, string>): void {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = folder + entry.name;
    if (!/^(api\.ts$|(data|schemas|tools)(\/|$))/.test(path) || entry.name.startsWith('.')) continue;
    if ((entry.isSymbolicLink() ? statSync(join(root, path)) : entry).isDirectory()) readTree(root, `${path}/`, files);
    else if (/\.(ts|json)$/.test(path)) files.set(path, readFileSync(`${root}/${path}`, 'utf8').replace(/^\uFEFF/, ''));
  }
}

/** Reads all of one version now, so that a server keeps it when the folder is generated again. */
export function readFolder(dir: string): GeneratedFiles {
  const root = resolve(dir);
  const version = (): number => statSync(root).mtimeMs;
  for (let tries = 0; tries < WAIT.tries; tries++) {
    const files = new Map<string, string>();
    try {
      const before = version();
      readTree(root, '', files);
      if (!existsSync(join(root, UNFINISHED_FILE)) && version() === before) return { root, files };
    } catch (error) {
      // A file that goes while the folder is read was removed by a run.
      if (!existsSync(root) || (error as NodeJS.ErrnoException).code !== 'ENOENT')
        throw new UsageError(`Cannot read ${root}: ${messageOf(error)}.`);
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WAIT.ms);
  }
  throw new UsageError(`${root} is half written, since a run was killed or is still at work. ${ADVICE}`);
}

function parseFile<T>({ root, files }: GeneratedFiles, path: string, parse: (text: string) => T): T {
  try {
    const text = files.get(path);
    if (text === undefined) throw new Error('it is missing, as in a folder from Opuntia 0.1');
    return parse(text);
  } catch (error) {
    throw new UsageError(`Cannot read ${join(root, path)}: ${messageOf(error)}. ${ADVICE}`);
  }
}

/** The default export of `api.ts` is a plain literal, so a start evaluates it and loads no TypeScript compiler. */
const evaluateApi = (code: string): ApiDeclaration =>
  compileFunction(`return ${/^export default (.*) satisfies /ms.exec(code)?.[1] ?? code}`)();

/** Hooks can refuse a write, so a folder is not used without an extend.ts that it has, or should have. */
export function extensionOf(generated: GeneratedFiles): string | undefined {
  const { root } = generated;
  const { extension } = parseFile(generated, API_FILE, evaluateApi);
  const file = resolve(root, extension ?? `../../openapi/${basename(root)}/extend.ts`);
  if (!extension && basename(resolve(root, '..')) !== 'generated') return undefined;
  if (existsSync(file) === Boolean(extension)) return extension && file;
  throw new UsageError(
    `${root} was generated ${extension ? `with ${file}, which is gone` : `before ${file} was added`}. ${ADVICE}`,
  );
}

export function loadFiles(generated: GeneratedFiles): CompiledApi {
  const { extension: _, ...api } = parseFile(generated, API_FILE, evaluateApi);
  const extension = extensionOf(generated);
  const { guides = [], search } = parseFile<DataFile>(generated, API_DATA_FILE, JSON.parse);
  const paths = [...generated.files.keys()].filter(isDataFile).sort();
  const data = paths.map((path) => parseFile<DataFile>(generated, path, JSON.parse)).filter((file) => file?.sha256);
  const tools = data.flatMap(({ tool }) => tool ?? []);
  const contractHash = hash('sha256', data.map(({ sha256 }) => sha256).join());
  const byTool = <Key extends keyof DataFile>(key: Key): Record<string, NonNullable<DataFile[Key]>> =>
    Object.fromEntries(data.flatMap((file) => (file.tool && file[key] ? [[file.tool.name, file[key]]] : [])));
  return {
    catalog: {
      api,
      contractHash,
      guides: guides.map(({ topic, title }) => ({ topic, title })),
      disabled: data.flatMap(({ disabled }) => disabled ?? []),
      tools,
    },
    async loadTool(name) {
      const tool = tools.find((candidate) => candidate.name === name);
      if (!tool) throw new Error(`${generated.root} has no tool named ${name}.`);
      return (await import('./tool-code.js')).loadToolCode(generated, toolFile(tool));
    },
    loadReference: async () => ({
      tools: byTool('reference'),
      schemas: Object.fromEntries(data.flatMap(({ schemas = {} }) => Object.entries(schemas))),
      guides: Object.fromEntries(guides.map(({ topic, text }) => [topic, text])),
    }),
    loadSearchData: async () => ({ ...search, tools: byTool('search') }) as never,
    ...(extension && { loadExtension: async () => (await import('./tool-code.js')).loadExtensionCode(extension) }),
  };
}

export const loadFolder = (dir: string): CompiledApi => loadFiles(readFolder(dir));

export const readCatalog = (dir: string): Catalog => loadFolder(dir).catalog;
