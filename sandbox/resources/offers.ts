import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { amount, readBody, text } from '../http/body.js';
import { byId, invalidField, refusal } from '../http/errors.js';
import { contains, dated, exact, type Filters, numeric } from '../http/filters.js';
import { listing } from '../http/listing.js';
import type { Offer, Product } from '../records.js';

export const currency = z.enum(['BRL', 'USD']);
export const saleType = z.enum(['unique', 'subscription']);

const changes = z
  .object({
    product: text,
    name: text,
    price: amount,
    currency,
    type: saleType,
    image: z.url().nullable(),
    units: z.int().positive(),
    default: z.boolean(),
    status: z.enum(['active', 'disabled', 'deleted']),
    intervalType: z.enum(['week', 'month', 'year', 'lifetime']),
    interval: z.int(),
    recurrence_period: z.int().positive(),
    quantity_recurrences: z.int(),
    trial_days: z.int().nonnegative(),
    max_retries: z.int().nonnegative(),
    retry_interval: z.int().nonnegative(),
  })
  .partial();
const creation = changes.required({ product: true, name: true, price: true });

/** The filters that products and offers share. */
export const catalogFilters: Filters<Offer | Product> = {
  ...exact('id', 'status', 'type'),
  ...numeric('price'),
  ...dated('createdAt'),
  ...dated('updatedAt'),
  name: contains(({ name }) => [name]),
  search: contains(({ name, id }) => [name, id]),
};

export function checkPrice({ price, currency }: Offer | Product): void {
  const [lowest, symbol] = currency === 'USD' ? [1, 'US$'] : [5, 'R$'];
  if (price < lowest) throw invalidField('price', `O preço mínimo é ${symbol} ${lowest.toFixed(2)}`);
}

export const productNamed = (account: Account, id: string): Product =>
  byId(account.products, id, () => refusal('Produto não encontrado.'));

export const offerNamed = (account: Account, id: string): Offer =>
  byId(account.offers, id, () => refusal('Oferta não encontrada.'));

function checkOffer(account: Account, offer: Offer): void {
  const product = productNamed(account, offer.product);
  if (offer.currency !== product.currency) throw refusal('A oferta deve ter a mesma moeda do produto.');
  checkPrice(offer);
}

export function addOffer(account: Account, fields: Pick<Offer, 'product' | 'name' | 'price'> & Partial<Offer>): Offer {
  const offer: Offer = {
    id: account.ids.short(),
    image: null,
    currency: 'BRL',
    units: 1,
    default: false,
    status: 'active',
    type: 'unique',
    intervalType: 'week',
    interval: 1,
    recurrence_period: 30,
    quantity_recurrences: -1,
    trial_days: 0,
    max_retries: 3,
    retry_interval: 1,
    createdAt: account.clock.stamp(),
    updatedAt: account.clock.stamp(),
    ...fields,
  };
  checkOffer(account, offer);
  account.offers.push(offer);
  return offer;
}

export const offerRoutes = (account: Account): Hono =>
  new Hono()
    .use('/offers/*', needs('offers'))
    .get('/offers/', (c) => listing(c, account.offers, { ...catalogFilters, ...exact('product') }))
    .post('/offers/', async (c) => c.json(addOffer(account, await readBody(c, creation)), 201))
    .get('/offers/:id/', (c) => c.json(byId(account.offers, c.req.param('id'))))
    .put('/offers/:id/', async (c) => {
      const offer = byId(account.offers, c.req.param('id'));
      const changed = { ...offer, ...(await readBody(c, changes)), updatedAt: account.clock.stamp() };
      checkOffer(account, changed);
      return c.json(Object.assign(offer, changed));
    })
    .delete('/offers/:id/', (c) => {
      const offer = byId(account.offers, c.req.param('id'));
      if (offer.default) throw refusal('A oferta padrão não pode ser excluída.');
      account.offers.splice(account.offers.indexOf(offer), 1);
      return c.body(null, 204);
    });
