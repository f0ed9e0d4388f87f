// Builds small contracts and compiles them to a model, in this process.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { type CompiledModel, type CompileOptions, compileModel } from '../../generator/compile-model.js';
import { CompileError, type Diagnostic } from '../../generator/diagnostics.js';
import { asFile, runCli, scratch } from './cli.js';

export const contractOf = (paths: object, rest: object = {}) => ({
  openapi: '3.1.0',
  info: { title: 'Shop', version: '1' },
  servers: [{ url: 'https://shop.test' }],
  paths,
  ...rest,
});

export const overlayOf = (...actions: object[]) => ({ overlay: '1.1.0', info: { title: 'T', version: '1' }, actions });

export const json = (schema: object) => ({ content: { 'application/json': { schema } } });
export const replying = (schema: object) => ({ responses: { 200: json(schema) } });
export const record = (properties: object) => ({ type: 'object', properties });
export const text = { type: 'string' };
export const whole = { type: 'integer' };

export const inPath = (name: string) => ({ name, in: 'path', required: true, schema: text });
export const inQuery = (name: string, schema: object = text) => ({ name, in: 'query', schema });

/** Writes each text, or each object as JSON, into a new folder. */
export function folderOf(files: Record<string, string | Uint8Array | object>): string {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}

export const fileOf = (name: string, content: string | Uint8Array) => join(folderOf({ [name]: content }), name);

type Options = Omit<CompileOptions, 'contract' | 'overlay'> & { overlay?: object | string };

export const compiled = async (contract: object | string, { overlay, ...options }: Options = {}) =>
  withLookUps(
    await compileModel({ ...options, contract: asFile(contract), overlay: overlay && asFile(overlay, 'overlay.json') }),
  );

function withLookUps(result: CompiledModel) {
  const tool = (route: string) => {
    const found = result.model.tools.find(({ request }) => `${request.method} ${request.path}` === route);
    if (!found) throw new Error(`no tool for ${route}`);
    return found;
  };
  return { ...result, ...result.model, tool, codes: result.warnings.map(({ code }) => code) };
}

/** The tool of a contract with this one operation. */
export async function toolOf(route: string, operation: object, rest?: object) {
  const [method = '', path = ''] = route.split(' ');
  return (await compiled(contractOf({ [path]: { [method.toLowerCase()]: operation } }, rest))).tool(route);
}

/** The errors of a contract that must not compile. */
export async function errorsOf(contract: object | string, options?: Options): Promise<Diagnostic[]> {
  try {
    await compiled(contract, options);
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics.filter(({ severity }) => severity === 'error');
    throw error;
  }
  throw new Error('the contract compiled');
}

/** A file or folder that is made once for all the test files of a run. Nobody may change it. */
export async function madeOnce(name: string, make: (path: string) => Promise<unknown>): Promise<string> {
  const path = join(process.env.OPUNTIA_TEST_RUN ?? scratch(), name.replace(/[^\w.-]/g, '_'));
  const retries = { retries: 3000, factor: 1, minTimeout: 100 };
  const release = await lock(path, { realpath: false, stale: 300_000, retries });
  try {
    if (!existsSync(path)) await make(`${path}.new`).then(() => renameSync(`${path}.new`, path));
  } finally {
    await release();
  }
  return path;
}

/** As `compiled`, for a file of `$OPUNTIA_SHARED/contracts`, under the name `api`. It is compiled once in a run. */
export async function realContract(file: string) {
  const contract = join(process.env.OPUNTIA_SHARED ?? '', 'contracts', file);
  const kept = await madeOnce(`model-${file}`, async (path) =>
    writeFileSync(path, JSON.stringify(await compileModel({ contract, name: 'api', allowOutsideRefs: true }))),
  );
  return withLookUps(JSON.parse(readFileSync(kept, 'utf8')));
}

/** The folder of a build of generated/cakto, with its sandbox. It is built once in a run. */
export const builtCakto = () =>
  madeOnce('built-cakto', async (out) => {
    const { status, stderr } = await runCli(['build', 'cakto', '--out', out]);
    if (status !== 0) throw new Error(`build exited ${status}: ${stderr}`);
  });
