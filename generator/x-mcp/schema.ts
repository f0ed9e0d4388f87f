// The `x-mcp` extension: facts that OpenAPI cannot say. Every object is strict, so that a typo is an error.
import { z } from 'zod';
import { LANGUAGES } from '../../runtime/core/declaration/api.js';
import { operationConnection, rootConnection } from './connection.js';
import { operationReplies, rootReplies } from './replies.js';
import { operationSafety, rootSafety } from './safety.js';
import { text, texts } from './values.js';

export const rootExtension = z.strictObject({
  name: text.optional(),
  language: z.enum(LANGUAGES).optional(),
  instructions: text.optional(),
  ...rootConnection,
  ...rootReplies,
  ...rootSafety,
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
  ...operationSafety,
  ...operationReplies,
  ...operationConnection,
});

export type RootExtension = z.infer<typeof rootExtension>;
export type OperationExtension = z.infer<typeof operationExtension>;
