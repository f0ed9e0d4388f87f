import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ApiClient } from '../../runtime/api/client.js';
import { loadFolder } from '../../runtime/compiled/load-folder.js';
import { Refusal } from '../../runtime/core/result.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const SILENT = { info() {}, warn() {}, error() {} };

/** Made up, with a value for every scheme. */
const credentialFor = ({ authSchemes }) => ({
  token: 'example-token',
  username: 'example-user',
  password: 'example-password',
  tokens: Object.fromEntries(Object.keys(authSchemes).map((name) => [name, 'example-token'])),
});

function refusalOf(error: unknown) {
  if (error instanceof Refusal) return error.result;
  throw error;
}

/** Compiles a contract, and sends the example of each operation to `baseUrl` and nowhere else. */
export async function* sendExamples(contract: string, baseUrl: string) {
  const folder = mkdtempSync(join(tmpdir(), 'opuntia-prism-'));
  try {
    const out = join(folder, 'api');
    execFileSync(process.execPath, [CLI, 'generate', contract, '--name', 'api', '--out', out], { stdio: 'pipe' });
    const compiled = loadFolder(out);
    const { api, tools } = compiled.catalog;
    const reference = await compiled.loadReference();
    const target = { environment: 'prism', production: false, baseUrl, overridden: true };
    const client = new ApiClient({ api, target, routes: tools, log: SILENT, backoffMs: 1 });
    const options = {
      caller: { credential: async () => credentialFor(api) },
      idempotencyKey: '3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b',
    };

    async function send(name: string) {
      const tool = await compiled.loadTool(name);
      // Prism serves every path at its root, whatever base path an operation's own server has.
      const atRoot = { ...tool, request: { ...tool.request, server: undefined } };
      const call = client.prepare(atRoot, reference.tools[name].example);
      const { failure, status } = await client.send(call, options);
      return failure ?? { ok: true, http_status: status };
    }

    for (const { name, method, path } of tools) yield { method, path, result: await send(name).catch(refusalOf) };
    await client.close();
  } finally {
    rmSync(folder, { recursive: true });
  }
}
