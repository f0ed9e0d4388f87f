#!/usr/bin/env node
import manifest from '../package.json' with { type: 'json' };
import { registerSandbox } from './commands/sandbox.js';
import { createProgram, examples, runProgram } from './program.js';

const program = createProgram('opuntia')
  .description(manifest.description)
  .version(manifest.version)
  .addHelpText(
    'after',
    examples('opuntia init https://example.com/openapi.yaml --name shop', 'opuntia serve generated/shop'),
  );

registerSandbox(program);

await runProgram(program);
