// The `x-mcp` extension: facts that OpenAPI cannot say. Every object is strict, so that a typo is an error.
import { z } from 'zod';
import { LANGUAGES } from '../../runtime/declaration/api.js';
import { GATES, RISKS } from '../../runtime/declaration/safety.js';

const text = z.string().min(1);
const texts = z.array(text);
const fieldPath = text;
const statuses = z.array(z.int().min(400).max(499));
const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'expected the name of a header');
const valueRef = z.string().regex(/^(path|query|headers|cookies|body|reply)\..+/, 'expected a value such as body.id');

/** Path parameters are matched by position, so the names in braces need not be the contract's. */
const operationAddress = z.string().regex(/^GET \/\S*$/, 'expected an operation such as "GET /orders/{id}"');

const lookup = {
  operation: operationAddress,
  /** One value for each path parameter, in order. By default, those of the write. */
  path: z.array(valueRef).optional(),
  query: z.record(text, valueRef).optional(),
};

const pagingFields = {
  items: fieldPath.optional(),
  total: fieldPath.optional(),
  more: fieldPath.optional(),
  sizeParameter: text.optional(),
};

const paging = z.discriminatedUnion('style', [
  z.strictObject({
    style: z.literal('page'),
    parameter: text,
    first: z.int().optional(),
    totalPages: fieldPath.optional(),
    ...pagingFields,
  }),
  z.strictObject({ style: z.literal('offset'), parameter: text, ...pagingFields }),
  z.strictObject({ style: z.literal('cursor'), parameter: text, next: fieldPath, ...pagingFields }),
  z.strictObject({ style: z.literal('last-item'), parameter: text, field: fieldPath, ...pagingFields }),
  z.strictObject({ style: z.literal('link'), next: fieldPath.optional(), ...pagingFields }),
]);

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

export const rootExtension = z.strictObject({
  name: text.optional(),
  language: z.enum(LANGUAGES).optional(),
  instructions: text.optional(),
  environments: z
    .record(text, z.strictObject({ baseUrl: text.optional(), production: z.boolean().default(true) }))
    .optional(),
  /** Replaces the contract's security, for every operation. */
  auth: authScheme.optional(),
  /** Applies to each read whose query has the `parameter`, and whose reply, if described, has the `items`. */
  paging: paging.optional(),
  errors: z.strictObject({ message: fieldPath.optional(), refusalStatuses: statuses.optional() }).optional(),
  /** `header` goes with every write, honoured or not. */
  idempotency: z
    .strictObject({ header: headerName.optional(), retentionSeconds: z.int().positive().optional() })
    .optional(),
  synonyms: z.array(texts.min(2)).optional(),
});

export const operationExtension = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z][a-z0-9_]{0,47}$/, 'expected snake case of at most 48 characters')
    .optional(),
  group: text.optional(),
  disabled: z.boolean().optional(),
  keywords: texts.optional(),
  risk: z.enum(RISKS).optional(),
  reason: text.optional(),
  gate: z.enum(GATES).optional(),
  repeatable: z.boolean().optional(),
  /** The API honours this header on this operation. */
  idempotencyHeader: headerName.optional(),
  scopes: texts.optional(),
  /** May hold `{body.amount}`, or `{path.0}` for the first path parameter whatever its name. */
  effect: text.optional(),
  requireVersion: z.boolean().optional(),
  /** Added to the inferred secrets. `reveal` names inferred ones that are no secret, as `body.pin` or `reply.token`. */
  secrets: z
    .strictObject({
      request: z.array(valueRef).optional(),
      reply: z.array(fieldPath).optional(),
      reveal: z.array(valueRef).optional(),
    })
    .optional(),
  /** Query parameters that work but that the contract may lack, each with its schema. The contract's own win. */
  query: z.record(text, z.record(z.string(), z.unknown())).optional(),
  paging: z.union([z.literal(false), paging]).optional(),
  refusalStatuses: statuses.optional(),
  readBack: z
    .union([
      z.literal(false),
      z.strictObject({ ...lookup, operation: operationAddress.optional(), volatile: z.array(fieldPath).optional() }),
    ])
    .optional(),
  outcome: z
    .strictObject({
      field: fieldPath,
      pending: texts.default([]),
      succeeded: texts,
      failed: texts.default([]),
      reason: fieldPath.optional(),
      /** By default, the read-back. */
      poll: z.strictObject(lookup).optional(),
    })
    .optional(),
  reconcile: z.strictObject({ ...lookup, externalId: valueRef, field: fieldPath }).optional(),
});

export type RootExtension = z.infer<typeof rootExtension>;
export type OperationExtension = z.infer<typeof operationExtension>;
