import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';

export const httpError = (status: ContentfulStatusCode, body: object): HTTPException =>
  new HTTPException(status, { res: Response.json(body, { status }) });

/** A business rule says no. */
export const refusal = (detail: string, status: ContentfulStatusCode = 400): HTTPException =>
  httpError(status, { detail });

export const invalidField = (field: string, message: string): HTTPException => httpError(400, { [field]: [message] });

export const notFound = (): HTTPException => refusal('Não encontrado.', 404);

export function byId<T extends { id: string | number }>(
  records: readonly T[],
  id: string | number,
  missing: () => HTTPException = notFound,
): T {
  const record = records.find((candidate) => String(candidate.id) === String(id));
  if (!record) throw missing();
  return record;
}
