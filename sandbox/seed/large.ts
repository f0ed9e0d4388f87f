// A busy seller's year, for work that one page of orders cannot show.
import type { Account } from '../account.js';
import { DAY, MINUTE, timestamp } from '../clock.js';
import type { Customer, Offer } from '../records.js';
import { addOffer } from '../resources/offers.js';
import { addOrder, markPaid } from '../resources/orders.js';
import { addProduct } from '../resources/products.js';

/** One order in twenty is a paid ticket to this event, and no ticket was charged twice. */
export const EVENT = 'Congresso de Fotografia';

const OFFERS = 200;
const SUBJECTS = ['Culinária', 'Violão', 'Inglês', 'Desenho', 'Finanças', 'Jardinagem', 'Costura', 'Xadrez'];
const FORMATS = ['Curso', 'Oficina', 'E-book'];
const METHODS = ['pix', 'pix', 'credit_card', 'credit_card', 'boleto'];
const SOURCES = ['instagram', 'youtube', 'google', null];
const STATES = [...Array<string>(16).fill('paid'), 'refunded', 'waiting_payment', 'refused', 'canceled'];

interface Sale {
  offer: Offer;
  customer: Customer;
  status: string;
  at: number;
}

function addCatalog(account: Account): { event: Offer; offers: Offer[] } {
  const price = (): number => (1990 + account.ids.below(960) * 50) / 100;
  const first = account.offers.length;
  const products = SUBJECTS.flatMap((subject) =>
    FORMATS.map((format) => addProduct(account, { name: `${format} de ${subject}`, price: price() })),
  );
  while (account.offers.length < OFFERS - 1) {
    const { id, name } = account.ids.pick(products);
    addOffer(account, { product: id, name: `${name}, turma ${account.offers.length}`, price: price() });
  }
  const offers = account.offers.slice(first);
  addProduct(account, { name: EVENT, price: 297 });
  return { event: account.offers.at(-1) as Offer, offers };
}

function addCustomers(account: Account, count: number): Customer[] {
  const customers = Array.from({ length: count }, (_, index) => {
    const number = String(index + 1).padStart(5, '0');
    const contact = { email: `cliente${number}@example.com`, phone: `55009100${number}` };
    return { id: account.ids.integer(), name: `Cliente ${number}`, ...contact };
  });
  account.customers.push(...customers);
  return customers;
}

/** Nobody buys a product twice, but for one order in a thousand, which is charged again within two minutes. */
function drawSales(account: Account, count: number, total: number): Sale[] {
  const { ids } = account;
  const { event, offers } = addCatalog(account);
  const customers = addCustomers(account, Math.ceil(total / 4));
  const start = account.clock.now() - 400 * DAY;
  const moment = (): number => start + ids.below((329 * DAY) / 1000) * 1000;

  const sales = customers
    .slice(0, Math.min(count, Math.floor(total / 20)))
    .map((customer): Sale => ({ offer: event, customer, status: 'paid', at: moment() }));
  const bought = new Set<string>();
  for (let doubles = Math.ceil(total / 1000); sales.length < count; ) {
    const sale = { offer: ids.pick(offers), customer: ids.pick(customers), status: ids.pick(STATES), at: moment() };
    const purchase = `${sale.customer.id} ${sale.offer.product}`;
    if (bought.has(purchase)) continue;
    bought.add(purchase);
    sales.push(sale);
    if (sale.status === 'paid' && sales.length < count && doubles-- > 0)
      sales.push({ ...sale, at: sale.at + 5000 + ids.below(2 * MINUTE - 5000) });
  }
  return sales.sort((a, b) => b.at - a.at);
}

/** Adds older sales until the account has `total` orders, and offers until it has 200. */
export function seedLargeAccount(account: Account, total: number): void {
  const { ids, orders } = account;
  const recent = orders.splice(0);
  const older = drawSales(account, total - recent.length, total).map(({ offer, customer, status, at }) => {
    const facts = { paymentMethod: ids.pick(METHODS), utm_source: ids.pick(SOURCES), createdAt: timestamp(at) };
    const order = addOrder(account, offer, { customer, ...facts });
    // Each order goes in at the head, which would be quadratic if the list kept them all.
    orders.pop();
    if (status === 'paid' || status === 'refunded') markPaid(account, order, at);
    return Object.assign(order, { status, refundedAt: status === 'refunded' ? timestamp(at + DAY) : null });
  });
  for (const order of [...recent, ...older]) orders.push(order);
}
