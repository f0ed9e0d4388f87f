import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { readBody, text } from '../http/body.js';
import { byId, invalidField } from '../http/errors.js';
import { contains, dated, exact, type Filters, numeric } from '../http/filters.js';
import { listing } from '../http/listing.js';
import type { Delivery, Webhook } from '../records.js';
import { deliver, EVENTS, recordDelivery } from './deliveries.js';
import { productNamed } from './offers.js';

const creation = z.object({
  name: text.max(255),
  url: z.url({ protocol: /^https?$/ }),
  products: z.array(text).min(1),
  events: z.array(z.enum(EVENTS)).min(1),
  status: text.optional(),
});
const changes = creation.partial();

const historyFilters: Filters<Delivery> = {
  ...exact('id', 'app_id', 'event_id'),
  ...numeric('event_status'),
  ...dated('sentAt'),
};

/** Requests carry ids, and replies carry objects. */
function apply(account: Account, webhook: Webhook, { products, events, ...rest }: z.infer<typeof changes>): Webhook {
  return Object.assign(webhook, rest, {
    products: products?.map((id) => productNamed(account, id)) ?? webhook.products,
    events: events?.map((name) => ({ id: EVENTS.indexOf(name) + 1, name, custom_id: name })) ?? webhook.events,
    updatedAt: account.clock.stamp(),
  });
}

export function addWebhook(account: Account, fields: z.infer<typeof creation>): Webhook {
  const blank: Webhook = {
    id: account.ids.integer(),
    name: '',
    url: '',
    status: 'active',
    products: [],
    events: [],
    fields: { secret: account.ids.uuid() },
    createdAt: account.clock.stamp(),
  };
  const webhook = apply(account, blank, fields);
  account.webhooks.push(webhook);
  return webhook;
}

export const webhookRoutes = (account: Account): Hono =>
  new Hono()
    .use('/webhook/*', needs('webhooks'))
    .get('/webhook/', (c) => listing(c, account.webhooks, { search: contains(({ name, url }) => [name, url]) }))
    .post('/webhook/', async (c) => c.json(addWebhook(account, await readBody(c, creation)), 201))
    .get('/webhook/event_history/', (c) => listing(c, account.deliveries, historyFilters))
    .post('/webhook/event_resend/:id/', (c) => {
      recordDelivery(account, byId(account.deliveries, c.req.param('id')));
      return c.json({ detail: 'Evento reenviado com sucesso' });
    })
    .post('/webhook/event_test/:id/', (c) => {
      const webhook = byId(account.webhooks, c.req.param('id'));
      const event = c.req.query('event_id') ?? c.req.query('event') ?? 'purchase_approved';
      if (!EVENTS.includes(event)) throw invalidField('event_id', 'Evento inválido.');
      deliver(account, webhook, event, { refId: 'EXEMPLO', status: 'paid', amount: 100 });
      return c.json({ detail: 'Evento de teste enviado com sucesso' });
    })
    .get('/webhook/:id/', (c) => c.json(byId(account.webhooks, c.req.param('id'))))
    .put('/webhook/:id/', async (c) =>
      c.json(apply(account, byId(account.webhooks, c.req.param('id')), await readBody(c, changes))),
    )
    .delete('/webhook/:id/', (c) => {
      account.webhooks.splice(account.webhooks.indexOf(byId(account.webhooks, c.req.param('id'))), 1);
      return c.body(null, 204);
    });
