import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalog } from '../../runtime/core/declaration/catalog.js';
import { scratch } from '../support/cli.js';

const REAIS = { value: 'body.amount', currency: 'BRL' };
const tool = (name: string, group: string, risk: string, amount?: object) => ({
  name,
  operationId: `op-${name}`,
  group,
  risk,
  amount,
});

/** As much of a catalog as the rules read. */
export const CATALOG = {
  api: { language: 'en' },
  disabled: [{ operationId: 'switchedOff' }],
  tools: [
    tool('list_orders', 'orders', 'read'),
    tool('refund', 'orders', 'destructive', REAIS),
    tool('resend_email', 'orders', 'write'),
    tool('list_payouts', 'payouts', 'read'),
    tool('withdraw', 'payouts', 'destructive', { ...REAIS, currency: 'body.currency|BRL' }),
    tool('transfer', 'payouts', 'destructive', REAIS),
    tool('charge', 'charges', 'destructive', { value: 'body.amount', currency: 'body.currency' }),
    tool('tip', 'tips', 'write', { value: 'body.amount' }),
  ],
} as unknown as Catalog;

export function rulesFile(text: string | Buffer) {
  const file = join(scratch(), 'rules.yaml');
  writeFileSync(file, text);
  return file;
}
