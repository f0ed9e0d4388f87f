import { Hono } from 'hono';
import { z } from 'zod';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { readBody, text } from '../http/body.js';
import { byId, refusal } from '../http/errors.js';
import type { Invoice } from '../records.js';

const cancellation = z.object({ justificativa: text.optional() });

function cancel(invoice: Invoice): object {
  if (invoice.canceled) throw refusal('Nota já cancelada.');
  invoice.canceled = true;
  return { detail: 'Nota cancelada com sucesso.' };
}

export function invoiceRoutes(account: Account): Hono {
  const ofKind = (wanted: Invoice['kind']): Invoice[] => account.invoices.filter(({ kind }) => kind === wanted);

  return new Hono()
    .use('/nfse/*', needs('read', 'nfse'))
    .post('/nfse/notas/:id/cancelar/', async (c) => {
      const invoice = byId(ofKind('standalone'), c.req.param('id'));
      await readBody(c, cancellation);
      return c.json(cancel(invoice));
    })
    .post('/nfse/notas-de-venda/:id/cancelar/', (c) =>
      c.json(cancel(byId(ofKind('sale'), c.req.param('id'), () => refusal('Esta venda não tem nota.')))),
    );
}
