// A delivery is only written into the history. The sandbox never makes a request of its own.
import type { Account } from '../account.js';
import type { Delivery, Order, Webhook } from '../records.js';

export const EVENTS = [
  ...['purchase_approved', 'purchase_refused', 'initiate_checkout', 'checkout_abandonment', 'refund_requested'],
  ...['refund', 'chargeback', 'dispute_defense_requested', 'pix_expirado'],
  ...['pix', 'boleto', 'picpay', 'openfinance_nubank', 'oxxo', 'spei', 'pse', 'nequi'].map((way) => `${way}_gerado`),
  ...['created', 'renewed', 'renewal_refused', 'canceled', 'paused', 'resumed', 'late', 'late_recovered'].map(
    (change) => `subscription_${change}`,
  ),
];

export function recordDelivery(account: Account, fields: object): Delivery {
  const outcome = { event_status: 200, response: 'OK', sentAt: account.clock.stamp() };
  const delivery = { ...fields, id: account.ids.integer(), ...outcome };
  account.deliveries.unshift(delivery);
  return delivery;
}

export function deliver(account: Account, { id, url, fields }: Webhook, event: string, data: object): Delivery {
  const payload = { secret: fields.secret, event, data };
  return recordDelivery(account, { app_id: id, url, event_id: event, event_name: event, payload });
}

/** Delivers an event to each webhook that listens for it on the order's product. */
export function announce(account: Account, event: string, order: Order): void {
  const { id, refId, status, amount, paymentMethod, customer, product } = order;
  const data = { id, refId, status, amount: Number(amount), paymentMethod, customer };
  for (const webhook of account.webhooks) {
    const listens = webhook.products.includes(product) && webhook.events.some(({ custom_id }) => custom_id === event);
    if (!listens || webhook.status !== 'active') continue;
    deliver(account, webhook, event, { ...data, product: { id: product.id, name: product.name } });
  }
}
