import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { amount, readBody } from '../http/body.js';
import { byId, invalidField, refusal } from '../http/errors.js';
import { idempotent } from '../http/idempotency.js';
import { listing } from '../http/listing.js';
import { decimal, toCents } from '../money.js';
import type { Withdrawal } from '../records.js';
import { availableCents } from './balance.js';

const LOWEST_CENTS = 1000;
/** The review rejects an amount that ends in these cents, so that a rejection can be tried. */
const REJECTED_CENTS = '.13';

const creation = z.object({ amount });

export function addWithdrawal(account: Account, amount: string): Withdrawal {
  const withdrawal = {
    id: account.ids.integer(),
    status: 'pending',
    amount,
    amountReceived: null,
    paidAt: null,
    reason: null,
    createdAt: account.clock.stamp(),
  };
  account.withdrawals.unshift(withdrawal);
  return withdrawal;
}

export function review(account: Account, withdrawal: Withdrawal): void {
  const verdict = withdrawal.amount.endsWith(REJECTED_CENTS)
    ? { status: 'rejected', reason: 'Saque rejeitado na análise.' }
    : { status: 'approved', amountReceived: withdrawal.amount, paidAt: account.clock.stamp() };
  Object.assign(withdrawal, verdict);
}

export const withdrawalRoutes = (account: Account): Hono =>
  new Hono()
    .get('/withdrawals/', needs('withdrawals_read'), (c) => listing(c, account.withdrawals))
    .get('/withdrawals/:id/', needs('withdrawals_read'), (c) => c.json(byId(account.withdrawals, c.req.param('id'))))
    .post('/withdrawals/', needs('withdrawals_write'), idempotent(account.clock), async (c) => {
      const cents = toCents((await readBody(c, creation)).amount);
      if (cents < LOWEST_CENTS) throw invalidField('amount', 'O valor mínimo é R$ 10.00');
      if (cents > availableCents(account)) throw refusal('Saldo insuficiente.');
      const withdrawal = addWithdrawal(account, decimal(cents));
      account.later(() => review(account, withdrawal));
      return c.json(withdrawal, 201);
    });
