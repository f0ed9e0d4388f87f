import { Hono } from 'hono';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { byId, notFound, refusal } from '../http/errors.js';
import { listing } from '../http/listing.js';
import type { Order } from '../records.js';
import { announce } from './deliveries.js';

/** The states in which an order's money is held for a refund. */
export const REFUNDING = ['refund_requested', 'in_settlement', 'acquirer_error'];

const hasRefund = ({ status }: Order): boolean => status === 'refunded' || REFUNDING.includes(status);

function refundOf(account: Account, order: Order): object {
  const { id, refId, status, amount, customer, refund_reason } = order;
  const autoApproveAt = account.refundRequests.get(order) ?? null;
  return { id, refId, status, amount, customer, refund_reason, autoApproveAt };
}

function checkSeller(account: Account): void {
  if (account.blocked) throw refusal('Conta do produtor bloqueada.');
}

/** The acquirer confirms later. */
function startRefund(account: Account, order: Order): void {
  order.status = 'in_settlement';
  account.later(() => {
    if (order.status !== 'in_settlement') return;
    Object.assign(order, { status: 'refunded', refundedAt: account.clock.stamp() });
    announce(account, 'refund', order);
  });
}

function approve(account: Account, order: Order): void {
  if (!hasRefund(order)) {
    throw account.refundRequests.has(order) ? refusal('O comprador desistiu do reembolso.', 409) : notFound();
  }
  checkSeller(account);
  if (order.status === 'acquirer_error') throw refusal('A adquirente recusou o reembolso.');
  if (order.status === 'refund_requested') startRefund(account, order);
}

export const refundRoutes = (account: Account): Hono =>
  new Hono()
    .post('/orders/:id/refund/', (c) => {
      const order = byId(account.orders, c.req.param('id'));
      checkSeller(account);
      if (order.status === 'refunded') throw refusal('Pedido já reembolsado');
      if (order.status !== 'paid' && order.status !== 'refund_requested') {
        throw refusal('Não é possível reembolsar uma ordem que não está paga');
      }
      startRefund(account, order);
      return c.json({ detail: 'Reembolso solicitado com sucesso!' });
    })
    .use('/refunds/*', needs('orders'))
    .get('/refunds/', (c) => {
      const refunds = account.orders.filter(hasRefund).map((order) => refundOf(account, order));
      return listing(c, refunds);
    })
    .get('/refunds/:id/', (c) => c.json(refundOf(account, byId(account.orders.filter(hasRefund), c.req.param('id')))))
    .post('/refunds/:id/approve/', (c) => {
      const order = byId(account.orders, c.req.param('id'));
      approve(account, order);
      return c.json(refundOf(account, order));
    })
    .use('/disputes/*', needs())
    .get('/disputes/', (c) => listing(c, account.disputes))
    .get('/disputes/:id/', (c) => c.json(byId(account.disputes, c.req.param('id'))));
