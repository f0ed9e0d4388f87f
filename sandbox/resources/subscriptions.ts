import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { DAY } from '../clock.js';
import { needs } from '../http/auth.js';
import { readBody, text } from '../http/body.js';
import { byId, refusal } from '../http/errors.js';
import { contains, exact, type Filters, oneOf } from '../http/filters.js';
import { listing } from '../http/listing.js';
import type { Order, Subscription } from '../records.js';
import { announce } from './deliveries.js';

const creation = z.object({ parent_order_id: text });

const filters: Filters<Subscription> = {
  ...exact('status', 'paymentMethod'),
  search: contains(({ customer }) => [customer.name, customer.email]),
  current_situation: oneOf(({ paid_payments_quantity }) => [paid_payments_quantity > 1 ? 'renewed' : 'new']),
};

export function addSubscription(account: Account, order: Order): Subscription {
  const offer = account.offerOf.get(order);
  if (!offer || order.status !== 'paid') throw refusal('O pedido de origem precisa estar pago.');
  const { recurrence_period, quantity_recurrences, trial_days } = offer;
  const subscription: Subscription = {
    id: account.ids.uuid(),
    status: 'active',
    amount: order.amount,
    paymentMethod: order.paymentMethod,
    product: offer.product,
    offer: offer.id,
    customer: order.customer,
    parent_order: order.id,
    orders: [order.id],
    recurrence_period,
    quantity_recurrences,
    trial_days,
    paid_payments_quantity: 1,
    current_period: 1,
    next_payment_date: account.clock.stamp(recurrence_period * DAY),
    createdAt: account.clock.stamp(),
    updatedAt: account.clock.stamp(),
    canceledAt: null,
  };
  account.subscriptions.unshift(subscription);
  Object.assign(order, { subscription: subscription.id, subscription_period: 1 });
  announce(account, 'subscription_created', order);
  return subscription;
}

export function cancelSubscription(account: Account, subscription: Subscription): void {
  if (subscription.status === 'canceled') throw refusal('Assinatura já cancelada.');
  const now = account.clock.stamp();
  Object.assign(subscription, { status: 'canceled', canceledAt: now, updatedAt: now, next_payment_date: null });
  announce(account, 'subscription_canceled', byId(account.orders, String(subscription.parent_order)));
}

const billingCycles = (account: Account, { orders }: Subscription): object[] =>
  orders.map((orderId, index) => {
    const { id, amount, status, createdAt } = byId(account.orders, orderId);
    return { id, cycle_number: index + 1, amount, status, due_date: createdAt };
  });

export const subscriptionRoutes = (account: Account): Hono =>
  new Hono()
    .use('/subscriptions/*', needs('subscriptions'))
    .get('/subscriptions/', (c) => listing(c, account.subscriptions, filters))
    .post('/subscriptions/', async (c) => {
      const { parent_order_id } = await readBody(c, creation);
      const order = byId(account.orders, parent_order_id, () => refusal('Pedido não encontrado.'));
      if (order.subscription) return c.json(byId(account.subscriptions, order.subscription));
      return c.json(addSubscription(account, order), 201);
    })
    .get('/subscriptions/:id/', (c) => c.json(byId(account.subscriptions, c.req.param('id'))))
    .post('/subscriptions/:id/cancel/', (c) => {
      cancelSubscription(account, byId(account.subscriptions, c.req.param('id')));
      return c.json({ detail: 'Assinatura cancelada com sucesso.', status: 'canceled' });
    })
    .get('/subscriptions/:id/billing-cycles/', (c) =>
      listing(c, billingCycles(account, byId(account.subscriptions, c.req.param('id')))),
    );
