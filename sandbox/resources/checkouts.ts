import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { readBody, text } from '../http/body.js';
import { byId } from '../http/errors.js';
import { listing } from '../http/listing.js';
import type { Checkout, Product } from '../records.js';

const changes = z
  .object({ name: text, default: z.boolean(), visits: z.int().nonnegative(), config: z.looseObject({}).nullable() })
  .partial();

export function addCheckout(account: Account, product: Product): void {
  const id = account.ids.integer();
  account.checkouts.push({ id, product: product.id, name: 'Checkout padrão', default: true, visits: 0, config: null });
}

/** These sit under `/products/`, whose routes check the scope. */
export function checkoutRoutes(account: Account): Hono {
  const checkoutsOf = (productId: string): Checkout[] => {
    const { id } = byId(account.products, productId);
    return account.checkouts.filter(({ product }) => product === id);
  };
  const withOffers = (checkout: Checkout): object => ({
    ...checkout,
    offers: account.offers.filter(({ product }) => product === checkout.product),
  });

  return new Hono()
    .get('/products/:product/checkouts/', (c) => listing(c, checkoutsOf(c.req.param('product'))))
    .get('/products/:product/checkouts/:id/', (c) =>
      c.json(withOffers(byId(checkoutsOf(c.req.param('product')), c.req.param('id')))),
    )
    .put('/products/:product/checkouts/:id/', async (c) => {
      const checkout = byId(checkoutsOf(c.req.param('product')), c.req.param('id'));
      return c.json(withOffers(Object.assign(checkout, await readBody(c, changes))));
    });
}
