// The keys of `x-mcp` that say how to read a reply: its pages, its errors and its secrets.
import { z } from 'zod';
import { fieldPath, statuses, text, valueRef } from './values.js';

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

export const rootReplies = {
  /** Applies to each read whose query has the `parameter`, and whose reply, if described, has the `items`. */
  paging: paging.optional(),
  errors: z.strictObject({ message: fieldPath.optional(), refusalStatuses: statuses.optional() }).optional(),
};

export const operationReplies = {
  /** Added to the inferred secrets. `reveal` names inferred ones that are no secret, as `body.pin` or `reply.token`. */
  secrets: z
    .strictObject({
      request: z.array(valueRef).optional(),
      reply: z.array(fieldPath).optional(),
      reveal: z.array(valueRef).optional(),
    })
    .optional(),
  paging: z.union([z.literal(false), paging]).optional(),
  refusalStatuses: statuses.optional(),
};
