// Sends every operation's generated example to Prism. Usage: main.ts CONTRACT...
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { loadFolder } from '../../runtime/load-folder.js';
import { createUpstream } from '../../runtime/upstream/index.js';
import { startPrism } from './validator.js';

const silent = { info() {}, warn() {}, error() {} };

for (const contract of process.argv.slice(2)) {
  const folder = mkdtempSync(join(tmpdir(), 'opuntia-prism-'));
  execFileSync('node', ['dist/cli.js', 'generate', contract, '--name', 'api', '--out', join(folder, 'out')], {
    stdio: 'ignore',
  });
  const compiled = loadFolder(join(folder, 'out'));
  const { api, tools } = compiled.catalog;
  const reference = await compiled.loadReference();
  const prism = await startPrism(contract);
  const credential = {
    token: 'example-token',
    username: 'user',
    password: 'example-password',
    tokens: Object.fromEntries(Object.keys(api.authSchemes).map((name) => [name, 'example-token'])),
  };
  const upstream = createUpstream({
    api,
    routes: tools,
    log: silent,
    target: { environment: 'prism', production: false, baseUrl: prism.url, overridden: true },
  });
  let ok = 0;
  for (const { name } of tools) {
    let result, call;
    try {
      call = upstream.prepare(await compiled.loadTool(name), reference.tools[name].example);
      ({ result } = await upstream.send(call, { credential }));
    } catch (error) {
      result = error.result ?? { message: String(error) };
    }
    if (result.ok) ok++;
    else
      console.log(
        '  ',
        name,
        call?.request.method,
        call?.request.url.slice(22, 120),
        call?.request.headers['content-type']?.slice(0, 24),
        result.http_status,
        JSON.stringify(result.details?.validation?.map((v) => `${v.location} ${v.message}`) ?? result.message).slice(
          0,
          200,
        ),
        `${call?.request.body ?? ''}`.slice(0, 100).replace(/\s+/g, ' '),
      );
  }
  console.log(basename(contract), ok, tools.length);
  await upstream.close();
  await prism.close();
  rmSync(folder, { recursive: true });
}
