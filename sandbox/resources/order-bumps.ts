import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { amount, readBody, text } from '../http/body.js';
import { byId, refusal } from '../http/errors.js';
import type { Offer, OrderBump, Product } from '../records.js';
import { offerNamed } from './offers.js';

const changes = z
  .object({
    offer: text,
    referencePrice: amount,
    cta: z.string(),
    title: z.string(),
    description: z.string(),
    position: z.int().positive(),
    showImage: z.boolean(),
  })
  .partial();
const creation = changes.required({ offer: true });
const positions = z.array(z.object({ id: text, position: z.int().positive() }));

const bumpsOf = (account: Account, { id }: Product): OrderBump[] =>
  account.bumps.filter(({ product }) => product === id).sort((a, b) => a.position - b.position);

function eligibleOffer(account: Account, product: Product, offerId: string): Offer {
  const offer = offerNamed(account, offerId);
  if (offer.currency !== product.currency) throw refusal('O order bump deve ter a mesma moeda do produto.');
  if (bumpsOf(account, product).some((bump) => bump.offer === offer)) {
    throw refusal('Oferta já cadastrada como order bump deste produto.');
  }
  return offer;
}

export function addBump(account: Account, product: Product, fields: z.infer<typeof creation>): OrderBump {
  const offer = eligibleOffer(account, product, fields.offer);
  const bump: OrderBump = {
    id: account.ids.short(),
    product: product.id,
    installments: 1,
    referencePrice: null,
    cta: 'Adicionar à compra',
    title: offer.name,
    description: '',
    position: bumpsOf(account, product).length + 1,
    image: null,
    showImage: false,
    ...fields,
    offer,
  };
  account.bumps.push(bump);
  return bump;
}

export const orderBumpRoutes = (account: Account): Hono =>
  new Hono()
    .use('/bumps/*', needs('products'))
    .get('/products/:id/bumps/', (c) => c.json(bumpsOf(account, byId(account.products, c.req.param('id')))))
    .post('/products/:id/bumps/', async (c) => {
      const product = byId(account.products, c.req.param('id'));
      return c.json(addBump(account, product, await readBody(c, creation)), 201);
    })
    .post('/products/:id/bumps/position_update/', async (c) => {
      const product = byId(account.products, c.req.param('id'));
      const wanted = await readBody(c, positions);
      for (const bump of bumpsOf(account, product)) {
        bump.position = wanted.find(({ id }) => id === bump.id)?.position ?? bump.position;
      }
      return c.json(bumpsOf(account, product));
    })
    .get('/bumps/:id/', (c) => c.json(byId(account.bumps, c.req.param('id'))))
    .put('/bumps/:id/', async (c) => {
      const bump = byId(account.bumps, c.req.param('id'));
      const { offer: offerId = bump.offer.id, ...fields } = await readBody(c, changes);
      const product = byId(account.products, bump.product);
      const offer = offerId === bump.offer.id ? bump.offer : eligibleOffer(account, product, offerId);
      return c.json(Object.assign(bump, fields, { offer }));
    })
    .delete('/bumps/:id/', (c) => {
      account.bumps.splice(account.bumps.indexOf(byId(account.bumps, c.req.param('id'))), 1);
      return c.body(null, 204);
    });
