// Puts Kobana's public contracts (MIT) beside our overlays. Git ignores them, and what is generated from them.
import { createProgram, runProgram } from '../cli/program.js';
import { adoptContract } from './adopt-contract.js';

/** The commit that the overlays are tested against. */
const REPOSITORY =
  'https://raw.githubusercontent.com/universokobana/kobana-api-specs/965711f3b58e14bbf1c075015a0cbd554cef8f15';

const CONTRACTS = {
  kobana: 'swagger/v1_0/kobana-api-v1_0-openapi-3_1.json',
  'kobana-v2': 'swagger/v2_0/kobana-api-v2_0-openapi-3_1.json',
};

await runProgram(
  createProgram('fetch-kobana')
    .argument('[repository]', "the address of the raw files of Kobana's repository, at some revision", REPOSITORY)
    .action(async (repository: string) => {
      for (const [api, path] of Object.entries(CONTRACTS)) {
        await adoptContract(api, `${repository.replace(/\/$/, '')}/${path}`);
      }
    }),
);
