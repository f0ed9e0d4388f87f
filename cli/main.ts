#!/usr/bin/env node
import manifest from '../package.json' with { type: 'json' };
import { registerApprovals } from './commands/approvals.js';
import { registerAudit } from './commands/audit.js';
import { registerBuild } from './commands/build.js';
import { registerDiff } from './commands/diff.js';
import { registerDoctor } from './commands/doctor.js';
import { registerGenerate } from './commands/generate.js';
import { registerInit } from './commands/init.js';
import { registerLogin } from './commands/login.js';
import { registerSandbox } from './commands/sandbox.js';
import { registerServe } from './commands/serve.js';
import { registerUpdate } from './commands/update.js';
import { openApi } from './open-api.js';
import { createProgram, examples, runProgram } from './program.js';

const program = createProgram('opuntia')
  .description(manifest.description)
  .version(manifest.version)
  .addHelpText(
    'after',
    examples('opuntia init https://example.com/openapi.yaml --name shop', 'opuntia serve generated/shop'),
  );

registerInit(program);
registerGenerate(program);
registerUpdate(program);
registerDiff(program);
registerBuild(program);
registerServe(program);
registerSandbox(program);
registerApprovals(program, openApi);
registerLogin(program, openApi);
registerDoctor(program, openApi);
registerAudit(program);

await runProgram(program);
