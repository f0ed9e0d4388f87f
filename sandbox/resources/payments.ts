import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { HOUR } from '../clock.js';
import { needs } from '../http/auth.js';
import { readBody, text } from '../http/body.js';
import { invalidField, refusal } from '../http/errors.js';
import { idempotent } from '../http/idempotency.js';
import type { Offer, Order } from '../records.js';
import { customerFor } from './customers.js';
import { announce } from './deliveries.js';
import { offerNamed, productNamed } from './offers.js';
import { addOrder, markPaid, TRACKING } from './orders.js';

/** Any other card token is charged. */
const FAILING_CARDS = new Map([
  ['tok_declined', { status: 'declined', reason: 'Cartão recusado pelo banco emissor.' }],
  ['tok_refused', { status: 'refused', reason: 'Falha técnica ao processar o cartão.' }],
]);

const digits = z.string().regex(/^\d+$/);
const chargeRules = z.strictObject({
  paymentMethod: z.enum(['pix', 'pix_auto', 'boleto', 'credit_card', 'threeDs']),
  customer: z.strictObject({
    name: text,
    email: z.email(),
    phone: digits,
    fingerprint: text,
    docType: z.enum(['cpf', 'cnpj']).optional(),
    docNumber: digits.optional(),
    ip: text.optional(),
  }),
  items: z.tuple([
    z.strictObject({ offerId: text, quantity: z.int().positive().default(1), offerType: z.literal('main').optional() }),
  ]),
  card: z.strictObject({ token: text }).optional(),
  antifraud_profiling_attempt_reference: text.optional(),
  threeDSecure: z.looseObject({}).optional(),
  installments: z.int().min(1).max(12).default(1),
  pixExpiresIn: z.int().min(60).max(86_400).optional(),
  coupon: z.string().max(255).optional(),
  metadata: z.partialRecord(z.enum(TRACKING), z.string().max(255)).optional(),
  productId: text.optional(),
});
type Charge = z.infer<typeof chargeRules>;

const CARD_FIELDS: (keyof Charge)[] = ['card', 'antifraud_profiling_attempt_reference'];
const NEEDED: Record<string, (keyof Charge)[]> = {
  credit_card: CARD_FIELDS,
  threeDs: [...CARD_FIELDS, 'threeDSecure'],
};

function offerOnSale(account: Account, charge: Charge): Offer {
  const missing = NEEDED[charge.paymentMethod]?.find((field) => !charge[field]);
  if (missing) throw invalidField(missing, 'Este campo é obrigatório para cartões.');
  const offer = offerNamed(account, charge.items[0].offerId);
  if (offer.status !== 'active' || productNamed(account, offer.product).status !== 'active') {
    throw refusal('Esta oferta não está à venda.');
  }
  return offer;
}

/** A card is decided at once. The buyer of a Pix or a boleto pays later. */
function collect(account: Account, order: Order, { paymentMethod, card }: Charge): void {
  const failure = FAILING_CARDS.get(card?.token ?? '');
  if (!NEEDED[paymentMethod]) {
    announce(account, paymentMethod === 'boleto' ? 'boleto_gerado' : 'pix_gerado', order);
    account.later(() => markPaid(account, order));
  } else if (failure) {
    announce(account, 'purchase_refused', Object.assign(order, failure));
  } else {
    markPaid(account, order);
  }
}

function receipt(order: Order, offer: Offer): object {
  const { id, refId, status, paymentMethod, amount, baseAmount, discount, fees, checkoutUrl, createdAt } = order;
  return {
    id,
    refId,
    status,
    paymentMethod,
    amount,
    baseAmount,
    discount,
    fees,
    checkoutUrl,
    createdAt,
    externalId: null,
    product: { id: order.product.id, short_id: order.product.short_id, name: order.product.name },
    offer: { id: offer.id, name: offer.name, price: offer.price },
  };
}

export const paymentRoutes = (account: Account): Hono =>
  new Hono().post('/payments/', needs('payments'), idempotent(account.clock), async (c) => {
    const charge = await readBody(c, chargeRules);
    const offer = offerOnSale(account, charge);
    const { paymentMethod, installments, metadata, coupon = null, pixExpiresIn } = charge;
    const customer = customerFor(account, charge.customer);
    const fields = { customer, paymentMethod, installments, couponCode: coupon, ...metadata };
    const order = addOrder(account, offer, fields, charge.items[0].quantity);
    collect(account, order, charge);

    const expirationDate = account.clock.stamp(pixExpiresIn ? pixExpiresIn * 1000 : HOUR);
    const pix = paymentMethod.startsWith('pix') ? { qrCode: `SANDBOX-PIX-${order.refId}`, expirationDate } : undefined;
    return c.json({ ...receipt(order, offer), pix }, 201);
  });
