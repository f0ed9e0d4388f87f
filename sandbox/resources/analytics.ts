import type { Account } from '../account.js';
import { invalidField } from '../http/errors.js';
import { exact, type Filters, filter, oneOf, timeBetween } from '../http/filters.js';
import { decimal, total } from '../money.js';
import type { Order } from '../records.js';

function timeSince({ createdAt }: Order, parameter: string, date: string): number {
  const difference = timeBetween(createdAt, date.replace(/^(\d\d)-(\d\d)-(\d{4})$/, '$3-$2-$1'));
  if (Number.isNaN(difference)) throw invalidField(parameter, 'Informe uma data válida.');
  return difference;
}

/** The totals of the orders that match: by default, the paid ones. */
export function analytics(account: Account, query: Record<string, string>): object {
  const filters: Filters<Order> = {
    ...exact('status'),
    product: oneOf(({ product }) => [product.id]),
    offer: oneOf((order) => [account.offerOf.get(order)?.id]),
    start_date: (order, date) => timeSince(order, 'start_date', date) >= 0,
    end_date: (order, date) => timeSince(order, 'end_date', date) <= 0,
  };
  const orders = filter(account.orders, filters, { status: 'paid', ...query });
  const gross = total(orders.map(({ amount }) => amount));
  const fees = total(orders.map(({ fees }) => fees));
  const sums = { gross_volume: decimal(gross), net_value: decimal(gross - fees), total_fees: decimal(fees) };
  return { totals: { order_count: orders.length, ...sums } };
}
