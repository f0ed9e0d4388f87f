// The sandbox's rules are written apart from the contract, so that a mistake in one is caught by the other.
import type { Context } from 'hono';
import { z } from 'zod';
import { httpError, refusal } from './errors.js';

export const text = z.string().min(1);
export const amount = z.union([z.number(), z.string().regex(/^\d+(\.\d{1,2})?$/)]).transform(Number);

function messageOf(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'unrecognized_keys') return 'Campo não suportado pelo contrato público.';
  return issue.input === undefined ? 'Este campo é obrigatório.' : 'Valor inválido.';
}

function messagesByField({ issues }: z.ZodError): object {
  const entries = issues.flatMap((issue) => {
    const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
    return paths.map((path) => [path.join('.') || 'non_field_errors', [issue.message]]);
  });
  return Object.fromEntries(entries);
}

/** The request's JSON body, or a 400 that lists each invalid field. No body counts as an empty object. */
export async function readBody<T>(c: Context, rules: z.ZodType<T>): Promise<T> {
  const raw = await c.req.text();
  if (raw && !c.req.header('content-type')?.startsWith('application/json')) {
    throw refusal('Tipo de mídia não suportado.', 415);
  }
  const json = raw ? await c.req.json().catch(() => Promise.reject(refusal('JSON inválido.'))) : {};
  const parsed = rules.safeParse(json, { error: messageOf });
  if (!parsed.success) throw httpError(400, messagesByField(parsed.error));
  return parsed.data;
}
