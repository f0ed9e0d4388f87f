// The keys of `x-mcp` that say where the API is and how a request gets in.
import { z } from 'zod';
import { isTimeZone } from '../../runtime/core/declaration/api.js';
import { text, texts } from './values.js';

const authScheme = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('bearer') }),
  z.strictObject({ type: z.literal('basic') }),
  z.strictObject({
    type: z.literal('apiKey'),
    in: z.enum(['header', 'query', 'cookie']),
    name: text,
    prefix: text.optional(),
  }),
  z.strictObject({
    type: z.literal('clientCredentials'),
    tokenUrl: text,
    clientAuth: z.enum(['body', 'basic']).default('basic'),
    sendGrantType: z.boolean().default(true),
    scopes: texts.optional(),
  }),
]);

export const rootConnection = {
  environments: z
    .record(text, z.strictObject({ baseUrl: text.optional(), production: z.boolean().default(true) }))
    .optional(),
  timeZone: text.refine(isTimeZone, 'must be an IANA time zone, such as America/Sao_Paulo').optional(),
  /** Replaces the contract's security, for every operation. */
  auth: authScheme.optional(),
};

export const operationConnection = {
  /** Query parameters that work but that the contract may lack, each with its schema. The contract's own win. */
  query: z.record(text, z.record(z.string(), z.unknown())).optional(),
};
