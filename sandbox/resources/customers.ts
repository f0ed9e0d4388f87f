import { Hono } from 'hono';
import type { Account } from '../account.js';
import { needs } from '../http/auth.js';
import { byId } from '../http/errors.js';
import { contains } from '../http/filters.js';
import { listing } from '../http/listing.js';
import type { Customer } from '../records.js';

/** The customer with this e-mail address, added if new. */
export function customerFor(account: Account, { name, email, phone }: Omit<Customer, 'id'>): Customer {
  const known = account.customers.find((customer) => customer.email === email);
  if (known) return known;
  const customer = { id: account.ids.integer(), name, email, phone };
  account.customers.push(customer);
  return customer;
}

export const customerRoutes = (account: Account): Hono =>
  new Hono()
    .use('/customers/*', needs())
    .get('/customers/', (c) =>
      listing(c, account.customers, { search: contains(({ name, email, phone }) => [name, email, phone]) }),
    )
    .get('/customers/:id/', (c) => c.json(byId(account.customers, c.req.param('id'))));
