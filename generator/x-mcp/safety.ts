// The keys of `x-mcp` that say what a write does, and how to find out whether it did.
import { z } from 'zod';
import { GATES, RISKS } from '../../runtime/core/declaration/safety.js';
import { fieldPath, headerName, text, texts, valueRef } from './values.js';

/** Path parameters are matched by position, so the names in braces need not be the contract's. */
const operationAddress = z.string().regex(/^GET \/\S*$/, 'expected an operation such as "GET /orders/{id}"');

const lookup = {
  operation: operationAddress,
  /** One value for each path parameter, in order. By default, those of the write. */
  path: z.array(valueRef).optional(),
  query: z.record(text, valueRef).optional(),
};

const scalars = z.array(z.union([z.string(), z.number(), z.boolean()])).min(1);
const repeatWindowSeconds = z.int().nonnegative().optional();
const callValue = z.string().regex(/^(path|query|headers|cookies|body)\..+/, 'expected a value such as body.id');

const amount = z.strictObject({
  value: z.string().regex(/^(path|query|headers|body|record)\..+/, 'expected a value such as body.amount'),
  currency: z
    .string()
    .regex(/^([A-Z][A-Z\d]{2,9}|(path|query|headers|body|record)\..+)$/, 'expected a code such as USD, or a value')
    .optional(),
  times: callValue.optional(),
  minorUnits: z.boolean().optional(),
});

export const rootSafety = {
  repeatWindowSeconds,
  /** `header` goes with every write, honoured or not. */
  idempotency: z
    .strictObject({ header: headerName.optional(), retentionSeconds: z.int().positive().optional() })
    .optional(),
};

export const operationSafety = {
  risk: z.enum(RISKS).optional(),
  reason: text.optional(),
  /** The inferred risk that a lower `risk` or `gate` knowingly overrules. */
  inferred: z.enum(RISKS).optional(),
  gate: z.enum(GATES).optional(),
  approveWhen: z
    .array(z.strictObject({ value: callValue, in: scalars.optional(), notIn: scalars.optional() }))
    .optional(),
  repeatable: z.boolean().optional(),
  effectKey: z.array(callValue).optional(),
  repeatWindowSeconds,
  amount: amount.optional(),
  /** The API honours this header on this operation. */
  idempotencyHeader: headerName.optional(),
  scopes: texts.optional(),
  /** May hold `{body.amount}`, or `{path.0}` for the first path parameter whatever its name. */
  effect: text.optional(),
  requireVersion: z.boolean().optional(),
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
};
