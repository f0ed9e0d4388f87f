import { join, resolve } from 'node:path';
import { clientConfig, firstSettings } from '../../generator/init/client-config.js';
import { specificationFaults, startApi, WORKFLOWS } from '../../generator/init/init.js';
import type { FetchOptions } from '../../generator/init/snapshot.js';
import { shownLocation } from '../../generator/load/source.js';
import { packageFile } from '../../runtime/core/package-files.js';
import { count, printWarnings } from './report.js';
import { regenerate } from './run.js';

export async function init(contract: string, options: FetchOptions): Promise<void> {
  console.error(`Reading ${shownLocation(contract)}`);
  const { folder, written, remembered } = await startApi(contract, options);
  const { model, plan } = await regenerate({ contract: folder });
  console.error('Validating the contract in full');
  printWarnings(await specificationFaults(folder));

  const withRisk = (risk: string): number => model.tools.filter(({ safety }) => safety.risk === risk).length;
  const risks = `${withRisk('destructive')} destructive, ${count(withRisk('write'), 'write')}, ${count(withRisk('read'), 'read')}`;
  const overlay = join(folder, 'overlay.yaml');
  // A desktop client starts the server from a folder of its own, and with a short PATH.
  const command = [process.execPath, packageFile('dist/cli.js'), 'serve', resolve(plan.folder)];
  const lines = [
    ...written.map((file) => `Wrote ${file}`),
    '',
    `1. Review the inferred risks in ${join(plan.folder, 'README.md')} (${risks}).`,
    `   It starts with ${count(model.tools.filter(({ review }) => review?.doubt).length, 'doubt')}. Correct them in ${overlay}, then run: npx opuntia generate`,
    '2. The server reads these environment variables:',
    ...firstSettings(model.api).map(({ name, description }) => `     ${name}: ${description}`),
    ...(model.api.login ? [`   Or sign in with your own account: npx opuntia login ${plan.folder}`] : []),
    "3. Paste this into your MCP client's configuration, and fill in the blanks. Keep that file out of git:",
    clientConfig(model.api, command),
    `4. Commit the rest. ${WORKFLOWS.check} checks pull requests, and ${WORKFLOWS.update} opens one when the contract changes.`,
    ...(remembered ? [] : [`   For that, give the contract's public URL as \`extends\` in ${overlay}.`]),
  ];
  console.log(lines.join('\n'));
}
