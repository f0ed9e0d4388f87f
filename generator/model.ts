import type { ApiSettings } from '../runtime/core/declaration/api.js';
import type { Catalog, JsonSchema, JsonSchemaObject } from '../runtime/core/declaration/catalog.js';
import type { Risk } from '../runtime/core/declaration/safety.js';
import type { ToolFacts } from '../runtime/core/declaration/tool.js';

/** One operation, with every decision about it made. */
export interface ToolModel extends ToolFacts {
  /** Snake case, and safe as a folder name on any file system. */
  group: string;
  description?: string;
  /** Words that users have for this operation and the contract lacks. */
  keywords?: string[];
  deprecated?: boolean;
  /** For the reviewer's table and for warnings. */
  review?: { inferred: Risk; declared: boolean; doubt: boolean };
  /**
   * The schema of `CallArguments`: a closed object of `path`, `query`, `headers`, `cookies` (each a closed object of
   * parameters) and `body`. A part that the operation lacks is left out; one with a required member is required.
   */
  input: JsonSchemaObject;
  /** The schema of a successful JSON reply. */
  output?: JsonSchema;
}

export interface Guide {
  topic: string;
  title: string;
  text: string;
}

/** A contract as plain data. Nothing after this stage knows OpenAPI or its versions. */
export interface ApiModel {
  api: ApiSettings;
  /** Sorted by name. */
  tools: ToolModel[];
  disabled: Catalog['disabled'];
  /** The targets of every `$ref`. Names are identifiers, and differ in more than letter case. */
  schemas: Record<string, JsonSchema>;
  guides: Guide[];
  /** Groups of words that mean the same in a search. */
  synonyms: string[][];
}
