import { Hono } from 'hono';
import type { Account } from '../account.js';
import { DAY, timestamp } from '../clock.js';
import { needs } from '../http/auth.js';
import { byId, refusal } from '../http/errors.js';
import { contains, dated, exact, type Filters, numeric, oneOf } from '../http/filters.js';
import { listing } from '../http/listing.js';
import { decimal, feeOn, rateOf, toCents } from '../money.js';
import type { Offer, Order } from '../records.js';
import { analytics } from './analytics.js';
import { announce } from './deliveries.js';

export const TRACKING = ['utm_source', 'utm_medium', 'utm_campaign', 'utm_term', 'utm_content', 'sck'] as const;
const INITIALLY_NULL = [
  ...['coupon', 'couponCode', 'reason', 'refund_reason', 'subscription_period', 'due_date', 'paidAt'],
  ...['refundedAt', 'chargedbackAt', 'canceledAt', ...TRACKING],
];

const filters: Filters<Order> = {
  ...exact('status', 'type', 'offer_type', 'paymentMethod', ...TRACKING),
  ...numeric('amount'),
  ...dated('paidAt'),
  customer: oneOf(({ customer }) => [customer.id, customer.email]),
  product: oneOf(({ product }) => [product.id]),
  search: contains(({ id, refId, customer, product }) => [id, refId, customer.name, customer.email, product.name]),
};

type NewOrder = Pick<Order, 'customer' | 'paymentMethod'> & Partial<Order>;

/** Adds an unpaid order, at the head of the list. */
export function addOrder(account: Account, offer: Offer, fields: NewOrder, quantity = 1): Order {
  const cents = toCents(offer.price) * quantity;
  const fee = feeOn(cents, fields.paymentMethod);
  const order: Order = {
    id: account.ids.uuid(),
    refId: account.ids.short(),
    status: 'waiting_payment',
    type: offer.type,
    offer_type: 'main',
    baseAmount: decimal(cents),
    discount: '0.00',
    amount: decimal(cents),
    fees: decimal(fee),
    installments: 1,
    product: byId(account.products, offer.product),
    checkout: account.checkouts.find(({ product }) => product === offer.product)?.id,
    checkoutUrl: `https://pay.example.com/${offer.id}`,
    commissions: [{ userId: 1, type: 'producer', commissionPercentage: 100, commissionValue: (cents - fee) / 100 }],
    subscription: null,
    createdAt: account.clock.stamp(),
    releaseDate: null,
    ...Object.fromEntries(INITIALLY_NULL.map((field) => [field, null])),
    ...fields,
  };
  account.orders.unshift(order);
  account.offerOf.set(order, offer);
  return order;
}

export function markPaid(account: Account, order: Order, at = account.clock.now()): void {
  const releaseDate = timestamp(at + rateOf(order.paymentMethod).days * DAY);
  Object.assign(order, { status: 'paid', paidAt: timestamp(at), releaseDate });
  announce(account, 'purchase_approved', order);
}

export const orderRoutes = (account: Account): Hono =>
  new Hono()
    .use('/orders/*', needs('orders'))
    .get('/orders/', (c) => listing(c, account.orders, filters))
    .get('/orders/analytics/', (c) => c.json(analytics(account, c.req.query())))
    .get('/orders/:id/', (c) => c.json(byId(account.orders, c.req.param('id'))))
    .post('/orders/:id/resend_approved_email/', (c) => {
      if (byId(account.orders, c.req.param('id')).status !== 'paid') {
        throw refusal('Não é possível reenviar o email de aprovação de uma ordem que não está paga');
      }
      return c.json({ detail: 'Email reenviado com sucesso!' });
    })
    .post('/orders/:id/resend_access/', (c) => {
      byId(account.orders, c.req.param('id'));
      return c.json({ detail: 'Acesso reenviado com sucesso!' });
    });
