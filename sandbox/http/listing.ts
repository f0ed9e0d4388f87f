import type { Context } from 'hono';
import { refusal } from './errors.js';
import { type Filters, filter, order } from './filters.js';

const DEFAULT_LIMIT = 20;
const MAX_LIMIT = 100;

function linkTo(c: Context, page: number): string {
  const url = new URL(c.req.url);
  url.searchParams.set('page', String(page));
  return url.href;
}

/** One page of the records that pass the request's filters, in Cakto's envelope. */
export function listing<T>(c: Context, records: readonly T[], filters: Filters<T> = {}): Response {
  const query = c.req.query();
  const matches = order(filter(records, filters, query), query.ordering);
  const limit = /^[1-9]\d*$/.test(query.limit ?? '') ? Math.min(Number(query.limit), MAX_LIMIT) : DEFAULT_LIMIT;
  const page = Number(query.page ?? 1);
  const lastPage = Math.max(1, Math.ceil(matches.length / limit));
  if (!Number.isInteger(page) || page < 1 || page > lastPage) throw refusal('Página inválida.', 404);

  return c.json({
    count: matches.length,
    next: page < lastPage ? linkTo(c, page + 1) : null,
    previous: page > 1 ? linkTo(c, page - 1) : null,
    results: matches.slice((page - 1) * limit, page * limit),
  });
}
