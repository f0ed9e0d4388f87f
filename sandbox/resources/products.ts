import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { amount, readBody, text } from '../http/body.js';
import { byId, refusal } from '../http/errors.js';
import { listing } from '../http/listing.js';
import type { Product } from '../records.js';
import { addCheckout } from './checkouts.js';
import { addOffer, catalogFilters, checkPrice, currency, saleType } from './offers.js';

const changes = z
  .object({
    name: text,
    description: text,
    price: amount,
    type: saleType,
    currency,
    status: z.enum(['active', 'blocked', 'deleted']),
    salesPage: z.url().nullable(),
    image: z.url().nullable(),
    emailAccessLink: z.url().nullable(),
    paymentMethods: z.array(text),
    contentDeliveries: z.array(text),
    category: z
      .union([text, z.object({ id: text }).transform(({ id }) => id)])
      .transform((id) => ({ id, name: 'Outros' })),
    guarantee: z.int().nonnegative(),
    supportEmail: z.email(),
    producerName: text,
    affiliate: z.boolean(),
    affiliateCommission: amount,
    affiliateSalesPage: z.url().nullable(),
    installments: z.int().min(1).max(12),
  })
  .partial();
const creation = changes.required({ name: true, description: true });

function checkProduct(product: Product): void {
  checkPrice(product);
  if (product.currency === 'USD' && product.type === 'subscription') {
    throw refusal('Assinatura não está disponível para produtos internacionais.');
  }
}

/** A product comes with a default offer and a default checkout. */
export function addProduct(account: Account, fields: Pick<Product, 'name'> & Partial<Product>): Product {
  const product: Product = {
    id: account.ids.uuid(),
    short_id: account.ids.short(),
    image: null,
    price: 5,
    currency: 'BRL',
    type: 'unique',
    status: 'active',
    contentDeliveries: ['cakto'],
    emailAccessLink: null,
    salesPage: null,
    paymentMethods: ['pix', 'boleto', 'credit_card'],
    category: null,
    createdAt: account.clock.stamp(),
    updatedAt: account.clock.stamp(),
    ...fields,
  };
  checkProduct(product);
  if (product.currency === 'USD') product.paymentMethods = ['credit_card'];
  account.products.push(product);

  const { id, name, price, currency, type } = product;
  addOffer(account, { product: id, name, price, currency, type, default: true });
  addCheckout(account, product);
  return product;
}

export const productRoutes = (account: Account): Hono =>
  new Hono()
    .use('/products/*', needs('products'))
    .get('/products/', (c) => listing(c, account.products, catalogFilters))
    .post('/products/', async (c) => {
      const fields = await readBody(c, creation);
      const ignored = fields.currency === 'USD' && fields.paymentMethods;
      const warnings = ignored ? ['paymentMethods é ignorado em produtos internacionais.'] : undefined;
      return c.json({ ...addProduct(account, fields), warnings }, 201);
    })
    .get('/products/:id/', (c) => c.json(byId(account.products, c.req.param('id'))))
    .put('/products/:id/', async (c) => {
      const product = byId(account.products, c.req.param('id'));
      const changed = { ...product, ...(await readBody(c, changes)), updatedAt: account.clock.stamp() };
      if (changed.currency !== product.currency) {
        throw refusal('A moeda não pode ser alterada após a criação do produto.');
      }
      checkProduct(changed);
      return c.json(Object.assign(product, changed));
    });
