import type { Account } from '../account.js';
import { byId } from '../http/errors.js';
import type { Offer, Product } from '../records.js';
import { addOffer } from '../resources/offers.js';
import { addBump } from '../resources/order-bumps.js';
import { addProduct } from '../resources/products.js';
import { addWebhook } from '../resources/webhooks.js';

export interface OnSale {
  single: Offer[];
  recurring: Offer;
}

/** Adds products with their offers, order bumps and a webhook, and gives the offers that sales are made of. */
export function seedCatalog(account: Account): OnSale {
  const category = { id: account.ids.uuid(), name: 'Educação' };
  const sell = (name: string, price: number, fields: Partial<Product> = {}): Offer => {
    const description = `${name}, um produto fictício do sandbox.`;
    addProduct(account, { name, description, price, category, salesPage: 'https://example.com/vendas', ...fields });
    return account.offers.at(-1) as Offer;
  };

  const course = sell('Curso de Fotografia', 197);
  const book = sell('E-book de Receitas', 29.9);
  const mentoring = sell('Mentoria de Carreira', 497);
  const recurring = sell('Clube de Leitura', 39.9, { type: 'subscription' });
  sell('Photography Course', 49, { currency: 'USD' });
  sell('Planilha Antiga', 19.9, { status: 'blocked' });
  const promotion = addOffer(account, { product: course.product, name: 'Promoção de lançamento', price: 147 });
  addOffer(account, { product: course.product, name: 'Turma encerrada', price: 97, status: 'disabled' });

  for (const { id } of [book, mentoring]) addBump(account, byId(account.products, course.product), { offer: id });
  addWebhook(account, {
    name: 'Avisos de venda',
    url: 'https://example.com/cakto',
    products: [course.product],
    events: ['purchase_approved', 'refund'],
  });
  return { single: [course, book, promotion, mentoring], recurring };
}
