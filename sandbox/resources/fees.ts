import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { readBody } from '../http/body.js';
import { RATES } from '../money.js';

const interestTable = z.object({
  active: z.boolean().default(false),
  installments: z
    .array(z.object({ installments: z.int().min(2).max(12), interestPercentage: z.number().nonnegative() }))
    .default([]),
});

const FEES = {
  paymentMethods: RATES,
  creditCardInstallments: Array.from({ length: 18 }, (_, index) => ({
    installments: index + 1,
    interestPercentage: index * 2,
  })),
  customerFees: [],
};

export const feeRoutes = (account: Account): Hono =>
  new Hono()
    .get('/fees/', needs('payments'), (c) => c.json(FEES))
    .use('/installment-interest/', needs('payments'))
    .get('/installment-interest/', (c) => c.json(account.installmentInterest))
    .put('/installment-interest/', async (c) => {
      account.installmentInterest = await readBody(c, interestTable);
      return c.json(account.installmentInterest);
    });
