// The keys of `x-mcp` that say how to read a reply: its pages, its errors and its secrets.
import { z } from 'zod';
import { fieldPath, headerName, text, valueRef } from './values.js';

const statuses = z.array(z.int().min(400).max(599));
const values = z.array(z.union([z.string(), z.number(), z.boolean()])).min(1);

const errorRule = z.strictObject({ value: fieldPath, in: values.optional(), notIn: values.optional() });
const errorRules = z.preprocess((given) => [given].flat(), z.array(errorRule));

const pagingFields = {
  in: z.enum(['body', 'headers']).optional(),
  maxSize: z.int().min(1).optional(),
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
  z.strictObject({ style: z.literal('offset'), parameter: text, first: z.int().optional(), ...pagingFields }),
  z.strictObject({
    style: z.literal('cursor'),
    parameter: text,
    next: fieldPath.optional(),
    header: headerName.toLowerCase().optional(),
    ...pagingFields,
  }),
  z.strictObject({ style: z.literal('last-item'), parameter: text, field: fieldPath, ...pagingFields }),
  z.strictObject({ style: z.literal('link'), next: fieldPath.optional(), ...pagingFields }),
]);

export const rootReplies = {
  /** Applies to each read whose query has the `parameter`, and whose reply, if described, has the `items`. */
  paging: paging.optional(),
  errors: z
    .strictObject({ message: fieldPath.optional(), refusalStatuses: statuses.optional(), when: errorRules.optional() })
    .optional(),
};

export const operationReplies = {
  /** Added to the inferred secrets. `reveal` names what is no secret, as `body.pin` or `reply.token`. */
  secrets: z
    .strictObject({
      request: z.array(valueRef).optional(),
      reply: z.array(fieldPath).optional(),
      reveal: z.array(valueRef).optional(),
      whole: z.boolean().optional(),
    })
    .optional(),
  paging: z.union([z.literal(false), paging]).optional(),
  refusalStatuses: statuses.optional(),
  /** In place of the API's own rules and of the usual signs. An empty list takes every 2xx at its word. */
  errors: z.strictObject({ when: errorRules }).optional(),
};
