import type { Account } from '../account.js';
import { DAY, HOUR, timestamp } from '../clock.js';
import type { Offer, Order } from '../records.js';
import { customerFor } from '../resources/customers.js';
import { addOrder, markPaid } from '../resources/orders.js';
import { addSubscription, cancelSubscription } from '../resources/subscriptions.js';

const SALES = 72;
const CUSTOMERS = 24;
const METHODS = ['pix', 'credit_card', 'pix', 'credit_card', 'boleto'];
const SOURCES = ['instagram', 'youtube', null];

const DISPUTED = ['chargedback', 'prechargeback', 'in_protest', 'MED'];
const ONCE_PAID = ['refund_requested', 'refund_requested', 'in_settlement', 'acquirer_error', 'refunded', ...DISPUTED];
const NEVER_PAID = [
  ...['waiting_payment', 'processing', 'authorized', 'partially_paid', 'scheduled', 'retrying'],
  ...['refused', 'declined', 'blocked', 'canceled'],
];
const SUBSCRIPTION_STATES = ['canceled', 'expired', 'inactive', 'paused', 'late', 'trial', 'active', 'active'];

const nth = <T>(values: T[], index: number): T => values[index % values.length] as T;

function sell(account: Account, offer: Offer, index: number, age: number, fields: Partial<Order> = {}): Order {
  const number = String((index % CUSTOMERS) + 1).padStart(2, '0');
  const customer = customerFor(account, {
    name: `Cliente ${number}`,
    email: `cliente${number}@example.com`,
    phone: `55009000000${number}`,
  });
  const at = account.clock.now() - age;
  const facts = { paymentMethod: nth(METHODS, index), utm_source: nth(SOURCES, index), createdAt: timestamp(at) };
  const order = addOrder(account, offer, { customer, ...facts, ...fields });
  if (!NEVER_PAID.includes(fields.status ?? 'paid')) markPaid(account, order, at);
  return Object.assign(order, fields);
}

function fillInState(account: Account, order: Order): void {
  const { clock, ids } = account;
  if (order.status === 'refund_requested') {
    order.refund_reason = 'Comprei por engano.';
    account.refundRequests.set(order, clock.stamp(2 * DAY));
  }
  if (order.status === 'refunded') order.refundedAt = order.createdAt;
  if (order.status === 'canceled') order.canceledAt = order.createdAt;
  if (order.status === 'chargedback') order.chargedbackAt = order.createdAt;
  if (DISPUTED.includes(order.status)) {
    account.disputes.unshift({ id: ids.uuid(), order: order.id, status: order.status, amount: order.amount });
  }
}

/** A subscription in each state. The last has been renewed once. */
export function seedSubscriptions(account: Account, offer: Offer): void {
  for (const [index, status] of SUBSCRIPTION_STATES.entries()) {
    const first = sell(account, offer, index, (70 - index) * DAY);
    const subscription = addSubscription(account, first);
    if (status === 'canceled') cancelSubscription(account, subscription);
    Object.assign(subscription, { status, createdAt: first.createdAt });
    if (index < SUBSCRIPTION_STATES.length - 1) continue;

    const renewal = sell(account, offer, index, 33 * DAY, { subscription: subscription.id, subscription_period: 2 });
    Object.assign(subscription, { orders: [first.id, renewal.id], paid_payments_quantity: 2, current_period: 2 });
  }
}

/** A month of sales, oldest first. Every third one takes the next of the states other than `paid`. */
export function seedSales(account: Account, offers: Offer[]): void {
  const states = [...ONCE_PAID, ...NEVER_PAID];
  for (let index = 0; index < SALES; index++) {
    const status = (index % 3 === 1 && states.pop()) || 'paid';
    const order = sell(account, nth(offers, index), index, (SALES - index - 1) * 10 * HOUR, { status });
    fillInState(account, order);
    // This buyer asked for a refund, then withdrew the request.
    if (index === 0) account.refundRequests.set(order, order.createdAt);
  }
}
