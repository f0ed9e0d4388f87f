import { pipeline } from 'node:stream/promises';
import { type Command, InvalidArgumentError } from 'commander';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { examples } from '../program.js';

interface AuditFlags {
  store?: string;
  api?: string;
  since?: Date;
}

function parseDate(text: string): Date {
  const date = new Date(text);
  const day = text.slice(0, 10);
  // `Date` takes 30 February for a day in March.
  if (new Date(day).toJSON()?.slice(0, 10) === day && !Number.isNaN(date.getTime())) return date;
  throw new InvalidArgumentError('Give a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z.');
}

async function* auditLines({ store, api, since }: AuditFlags): AsyncGenerator<string> {
  const [{ defaultStore, defaultStores }, { stringifyJson }, { auditRecords }] = await Promise.all([
    import('../../runtime/journal/store.js'),
    import('../../runtime/core/json.js'),
    import('../../runtime/history/audit.js'),
  ]);
  const named = store ?? (api && defaultStore(api));
  const stores = named ? [named] : defaultStores();
  if (stores.length === 0) throw new UsageError('There is no journal in your data folder. Name one with --store.');
  for (const journal of stores) {
    for await (const record of auditRecords(journal, { api, since })) yield `${stringifyJson(record)}\n`;
  }
}

/** A built server gives `compiled`, and its own API is then the default. */
export function registerAudit(program: Command, compiled?: CompiledApi): void {
  program
    .command('audit')
    .summary('export the journal of writes')
    .description('Export the journaled writes as JSON lines: who, what, approved by whom, and the outcome')
    .option('--store <path|url>', 'a SQLite file or postgres://... (default: the journals in your data folder)')
    .option('--api <name>', "only this API's writes", compiled?.catalog.api.name)
    .option('--since <date>', 'only writes made from this date or time on', parseDate)
    .addHelpText('after', examples(`${program.name()} audit --since 2027-01-01 > writes.jsonl`))
    .action((flags: AuditFlags) =>
      pipeline(auditLines(flags), process.stdout, { end: false }).catch((error) => {
        // A reader such as `head` has had enough.
        if (error.code !== 'EPIPE') throw error;
      }),
    );
}
