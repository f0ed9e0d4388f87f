// The balance is worked out from the orders and withdrawals, so it cannot drift from them.
import { Hono } from 'hono';
import type { Account } from '../account.js';
import { DAY } from '../clock.js';
import { needs } from '../http/auth.js';
import { decimal, total } from '../money.js';
import type { Order } from '../records.js';
import { REFUNDING } from './refunds.js';

/** A sale can be advanced once its release is this near. */
const ADVANCE_WINDOW = 13 * DAY;

const net = (orders: Order[]): number =>
  total(orders.map(({ amount }) => amount)) - total(orders.map(({ fees }) => fees));

function bucketOf(account: Account, { releaseDate, paymentMethod }: Order): string {
  const wait = Date.parse(releaseDate ?? '') - account.clock.now();
  if (wait <= 0) return 'available';
  return paymentMethod === 'credit_card' && wait <= ADVANCE_WINDOW ? 'anticipatable' : 'pending';
}

const ordersIn = (account: Account, statuses: string[], ...buckets: string[]): Order[] =>
  account.orders.filter((order) => statuses.includes(order.status) && buckets.includes(bucketOf(account, order)));

export function availableCents(account: Account): number {
  const withdrawn = account.withdrawals.filter(({ status }) => status !== 'rejected');
  return net(ordersIn(account, ['paid'], 'available')) - total(withdrawn.map(({ amount }) => amount));
}

function balance(account: Account): object {
  const heldFromAvailable = net(ordersIn(account, REFUNDING, 'available'));
  const heldFromPending = net(ordersIn(account, REFUNDING, 'pending', 'anticipatable'));
  return {
    available: decimal(availableCents(account)),
    pending: decimal(net(ordersIn(account, ['paid'], 'pending'))),
    anticipatable: decimal(net(ordersIn(account, ['paid'], 'anticipatable'))),
    reserved: '0.00',
    refundBlocked: decimal(heldFromAvailable + heldFromPending),
    heldByRefund: decimal(heldFromAvailable),
    refundBlockedFromPending: decimal(heldFromPending),
    refundBlockedFromReserved: '0.00',
    currency: 'BRL',
  };
}

function schedule(account: Account): object[] {
  const orders = ordersIn(account, ['paid'], 'pending', 'anticipatable');
  const dayOf = ({ releaseDate }: Order): string | undefined => releaseDate?.slice(0, 10);
  const days = [...new Set(orders.map(dayOf))].sort();
  return days.map((date) => ({ date, amount: decimal(net(orders.filter((order) => dayOf(order) === date))) }));
}

export const balanceRoutes = (account: Account): Hono =>
  new Hono()
    .use('/balance/*', needs('payments'))
    .get('/balance/', (c) => c.json(balance(account)))
    .get('/balance/schedule/', (c) => c.json({ releases: schedule(account) }));
