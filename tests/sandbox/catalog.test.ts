import { expect, it } from 'vitest';
import { openSandbox } from './client.js';

it('gives a new product its default offer and checkout', async () => {
  const { send, get } = await openSandbox();
  const { body } = await send('POST', '/products/', { name: 'Novo', description: 'x', price: '19.90' });
  expect((await get(`/offers/?product=${body.id}`)).results).toMatchObject([{ default: true, price: 19.9 }]);
  expect((await get(`/products/${body.id}/checkouts/`)).results).toMatchObject([{ default: true }]);
});

const product = { name: 'Novo', description: 'x' };
const inDollars = ({ offers }) => offers.find(({ currency }) => currency === 'USD');

it.each([
  ['O preço mínimo é R$ 5.00', () => ['POST', '/products/', { ...product, price: 4.99 }]],
  ['produtos internacionais', () => ['POST', '/products/', { ...product, currency: 'USD', type: 'subscription' }]],
  ['A moeda não pode ser alterada', (a) => ['PUT', `/products/${a.products[0].id}/`, { name: 'x', currency: 'USD' }]],
  ['Produto não encontrado', () => ['POST', '/offers/', { product: 'none', name: 'x', price: 9 }]],
  [
    'A oferta deve ter a mesma moeda',
    (a) => ['POST', '/offers/', { product: inDollars(a).product, name: 'x', price: 9 }],
  ],
  ['A oferta padrão', (a) => ['DELETE', `/offers/${a.offers[0].id}/`]],
  ['já cadastrada', (a) => ['POST', `/products/${a.products[0].id}/bumps/`, { offer: a.bumps[0].offer.id }]],
  ['O order bump deve ter', (a) => ['PUT', `/bumps/${a.bumps[0].id}/`, { title: 'x', offer: inDollars(a).id }]],
  ['Produto não encontrado', (a) => ['PUT', `/webhook/${a.webhooks[0].id}/`, { name: 'x', products: ['none'] }]],
  ['já cancelada', (a) => ['POST', `/subscriptions/${a.subscriptions.at(-1).id}/cancel/`]],
])('refuses with "%s" and changes nothing', async (message, request) => {
  const { send, account } = await openSandbox();
  const before = JSON.stringify(account);
  const { status, body } = await send(...request(account));
  expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining(message)]);
  expect(JSON.stringify(account)).toBe(before);
});

it('reorders bumps, passing over those of other products', async () => {
  const { send, get, account } = await openSandbox();
  const [first, second] = account.bumps;
  const positions = [first, second, { id: 'foreign' }].map(({ id }, index) => ({ id, position: 3 - index }));
  await send('POST', `/products/${first.product}/bumps/position_update/`, positions);
  expect((await get(`/products/${first.product}/bumps/`)).map(({ id }) => id)).toEqual([second.id, first.id]);
});
