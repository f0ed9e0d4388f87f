// The keys of `x-mcp` that say where the API is and how a request gets in.
import { z } from 'zod';
import { isHeaderValue, isTransportHeader } from '../../runtime/api/request/styles.js';
import { isTimeZone } from '../../runtime/core/declaration/api.js';
import { headerName, text, texts } from './values.js';

/** YAML reads `2024-06-20` as text, but `2` and `true` as what they look like. */
const scalar = z.union([text, z.number(), z.boolean()]).transform(String);
const parameters = z.record(text, scalar).optional();
const clientAuth = z.enum(['body', 'basic']);

const tokenEndpoint = { tokenUrl: text, clientAuth: clientAuth.default('basic'), scopes: texts.optional(), parameters };

const login = z
  .strictObject({
    issuer: text.optional(),
    authorizationUrl: text.optional(),
    tokenUrl: text.optional(),
    refreshUrl: text.optional(),
    revocationUrl: text.optional(),
    clientId: text.optional(),
    clientAuth: clientAuth.optional(),
    scopes: texts.optional(),
    parameters,
  })
  .optional();

const authScheme = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('bearer') }),
  z.strictObject({ type: z.literal('basic') }),
  z.strictObject({
    type: z.literal('apiKey'),
    in: z.enum(['header', 'query', 'cookie']),
    name: text,
    prefix: text.optional(),
  }),
  z.strictObject({ type: z.literal('clientCredentials'), ...tokenEndpoint, sendGrantType: z.boolean().default(true) }),
  z.strictObject({ type: z.literal('password'), ...tokenEndpoint }),
]);

export const rootConnection = {
  environments: z
    .record(text, z.strictObject({ baseUrl: text.optional(), production: z.boolean().default(true) }))
    .optional(),
  timeZone: text.refine(isTimeZone, 'must be an IANA time zone, such as America/Sao_Paulo').optional(),
  /** Sent with every request. The overlay is committed, so a secret goes in `N_HEADERS` instead. */
  headers: z
    .record(
      headerName.refine((name) => !isTransportHeader(name), 'expected a header that the HTTP client does not write'),
      scalar.refine(isHeaderValue, 'expected one line of Latin-1 text'),
    )
    .optional(),
  /** Adds to what the contract says of a person's sign-in. */
  login,
  /** Replaces the contract's security, for every operation. */
  auth: authScheme.optional(),
};

export const operationConnection = {
  /** Query parameters that work but that the contract may lack, each with its schema. The contract's own win. */
  query: z.record(text, z.record(z.string(), z.unknown())).optional(),
};
