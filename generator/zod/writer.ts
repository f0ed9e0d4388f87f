import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import type { Schemas } from '../../runtime/schema/keywords.js';
import type * as helpers from '../../runtime/tool.js';

export type Helper = keyof typeof helpers;

/** What the code for one kind of schema needs from the emitter. */
export interface Writer {
  readonly schemas: Schemas;
  /** `known` has the types that a neighbouring schema already holds the value to. */
  write(schema: JsonSchema, known?: string[]): string;
  /** A shared schema's constant. */
  ref(name: string): string;
  /** A call of one of the runtime's helpers. */
  helper(name: Helper, ...args: string[]): string;
  /** The merged keywords of a shared schema whose constant is a zod object, which can be extended. */
  shapeOf(name: string): JsonSchemaObject | undefined;
  /** The schemas whose `unevaluated` keywords are being written. */
  readonly planning: Set<JsonSchemaObject>;
}
