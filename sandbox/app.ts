import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import type { Account } from './account.js';
import { type Faults, faultRules } from './faults.js';
import type { Keys } from './http/auth.js';
import { readBody } from './http/body.js';
import { notFound } from './http/errors.js';
import { balanceRoutes } from './resources/balance.js';
import { checkoutRoutes } from './resources/checkouts.js';
import { customerRoutes } from './resources/customers.js';
import { feeRoutes } from './resources/fees.js';
import { invoiceRoutes } from './resources/invoices.js';
import { offerRoutes } from './resources/offers.js';
import { orderBumpRoutes } from './resources/order-bumps.js';
import { orderRoutes } from './resources/orders.js';
import { paymentRoutes } from './resources/payments.js';
import { productRoutes } from './resources/products.js';
import { refundRoutes } from './resources/refunds.js';
import { subscriptionRoutes } from './resources/subscriptions.js';
import { webhookRoutes } from './resources/webhooks.js';
import { withdrawalRoutes } from './resources/withdrawals.js';

// Products and orders come first: their scope checks cover the routes that others add beneath their paths.
const RESOURCES = [
  productRoutes,
  orderRoutes,
  checkoutRoutes,
  orderBumpRoutes,
  offerRoutes,
  refundRoutes,
  paymentRoutes,
  subscriptionRoutes,
  customerRoutes,
  webhookRoutes,
  feeRoutes,
  balanceRoutes,
  withdrawalRoutes,
  invoiceRoutes,
];

export interface ReceivedRequest {
  method: string;
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body: string;
}

interface Parts {
  account: Account;
  keys: Keys;
  faults: Faults;
  onRequest?: (request: ReceivedRequest) => void;
}

export function createApp({ account, keys, faults, onRequest }: Parts): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.notFound(() => notFound().getResponse());
  app.post('/sandbox/faults', async (c) => {
    faults.add(await readBody(c, faultRules));
    return c.body(null, 204);
  });

  const api = app.basePath('/public_api');
  api.use(async ({ req }, next) => {
    onRequest?.({
      method: req.method,
      path: req.path,
      query: req.query(),
      headers: req.header(),
      body: await req.text(),
    });
    account.clock.runDue();
    await next();
  });
  api.use(faults.middleware());
  api.post('/token/', (c) => keys.issueToken(c));
  api.use(keys.authenticate());
  for (const routes of RESOURCES) api.route('/', routes(account));
  return app;
}
