// A built server has this command too, so nothing here may import the compiler.
import type { Command } from 'commander';
import type { DoctorFlags } from '../doctor.js';
import { type ApiSource, addApiCommand } from './login.js';

export function registerDoctor(program: Command, api: ApiSource): void {
  const command = program
    .command('doctor')
    .summary('make one harmless read, and say what is wrong')
    .description('Check the address, proxy, certificate, credential, scopes and journal, with one harmless read')
    .option('--tool <name>', 'the read to make (default: one that needs no argument)');
  addApiCommand<DoctorFlags>(command, api, async (...given) => (await import('../doctor.js')).runDoctor(...given));
}
