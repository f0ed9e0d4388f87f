// Sends the generated example of every operation to Prism, and lists those that it refuses.
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { sendExamples } from './examples.js';
import { mendDeepObjects, startPrism } from './validator.js';

const LEAST_SHARE = 0.99;

const options = { unmended: { type: 'boolean' } } as const;
const { values, positionals: contracts } = parseArgs({ options, allowPositionals: true });
if (contracts.length === 0) {
  console.error('Usage: make prism CONTRACTS="[--unmended] FILE..."');
  process.exit(2);
}
if (!values.unmended) mendDeepObjects();

const reasonOf = ({ details, message }): string =>
  details?.validation?.map((fault) => `${fault.location?.join('.') ?? ''} ${fault.message}`).join('; ') ?? message;

const countAccepted = (results): number => results.filter(({ ok }) => ok).length;

const all = [];
for (const contract of contracts) {
  const prism = await startPrism(contract);
  const results = [];
  for await (const { method, path, result } of sendExamples(contract, prism.url)) {
    results.push(result);
    if (!result.ok) console.log(`  ${method} ${path}: ${result.http_status} ${reasonOf(result).slice(0, 240)}`);
  }
  await prism.close();
  console.log(`${basename(contract)}: ${countAccepted(results)} of ${results.length}`);
  all.push(...results);
}

const share = countAccepted(all) / all.length;
console.log(`Accepted: ${countAccepted(all)} of ${all.length} (${(share * 100).toFixed(2)}%)`);
process.exitCode = share >= LEAST_SHARE ? 0 : 1;
