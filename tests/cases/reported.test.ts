// Each JSON file here is a small contract, with calls and the exact request that each must send.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { it, onTestFinished } from 'vitest';
import { serveContract } from './play.js';

it.each(readdirSync(import.meta.dirname).filter((name) => name.endsWith('.json')))('%s', async (file) => {
  const { contract, calls } = JSON.parse(readFileSync(join(import.meta.dirname, file), 'utf8'));
  const { play, close } = await serveContract(contract);
  onTestFinished(close);
  for (const call of calls) await play(call);
});
