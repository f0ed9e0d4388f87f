import type { ApiSettings } from './api.js';
import type { Amount, Gate, Risk } from './safety.js';
import type { Paging, ToolDeclaration } from './tool.js';

export const API_FILE = 'api.ts';
export const API_DATA_FILE = 'data/api.json';
/** Lies in a folder while a run replaces its files. */
export const UNFINISHED_FILE = '.opuntia-unfinished';

export const isDataFile = (path: string): boolean => /^data\/.*\.json$/.test(path);

/** Where a tool's code is, within a generated folder. */
export const toolFile = ({ group, name }: { group: string; name: string }): string => `tools/${group}/${name}.ts`;

/** JSON Schema 2020-12. A `$ref` is always `#/$defs/<Name>`, and names an entry of a table of shared schemas. */
// biome-ignore lint/suspicious/noExplicitAny: keywords are open-ended, and each reader narrows the ones that it uses.
export type JsonSchemaObject = { [keyword: string]: any };
export type JsonSchema = JsonSchemaObject | boolean;

/** A tool as `tools/list` gives it. */
export interface ListedTool {
  name: string;
  description: string;
  inputSchema: JsonSchemaObject & { type: 'object' };
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean; idempotentHint?: boolean };
}

export interface CatalogTool extends ListedTool {
  operationId: string;
  method: string;
  path: string;
  group: string;
  summary: string;
  risk: Risk;
  gate: Gate;
  /** A value of a call can raise the gate to `approval`. */
  mayAsk?: true;
  /** It carries another call, such as a GraphQL query, which may be a read. */
  carries?: true;
  scopes: string[];
  amount?: Amount;
  /** Path parameters that the typed tool had to rename: argument name to wire name. */
  renamed?: Record<string, string>;
  takesCookies?: true;
}

/** All that the host needs to start. */
export interface Catalog {
  api: ApiSettings;
  /** SHA-256 over all that the contract, its overlay and its guides compiled to. */
  contractHash: string;
  guides: { topic: string; title: string }[];
  /** Operations that an overlay switched off, so that a caller is told so. */
  disabled: { operationId: string; method: string; path: string }[];
  tools: CatalogTool[];
}

export interface ToolReference {
  /** The operation's whole description, where the catalog has only its start. */
  description?: string;
  /** The schema of `CallArguments`. */
  input: JsonSchemaObject;
  output?: JsonSchema;
  paging?: Paging;
  /** Valid `CallArguments`. */
  example: object;
}

/** Needed when a caller first asks about an operation or a guide. */
export interface Reference {
  tools: Record<string, ToolReference>;
  schemas: Record<string, JsonSchema>;
  guides: Record<string, string>;
}

/** Needed on the first search. */
export interface SearchData {
  synonyms: string[][];
  /** Each tool's traits (purpose and obscurity), then its `SEARCH_FIELDS` as analysed terms joined by spaces. */
  tools: Record<string, string[]>;
}

/** The default export of a generated `api.ts`. */
export interface ApiDeclaration extends ApiSettings {
  /** The path of the API's hand-written `extend.ts`, from the generated folder. */
  extension?: string;
}

/** A file under a generated folder's `data/`: what is known of one tool, one schema, or the whole API. */
export interface DataFile {
  sha256: string;
  /** The TypeScript files that were written with it. */
  code: string[];
  tool?: CatalogTool;
  reference?: ToolReference;
  search?: object;
  schemas?: Reference['schemas'];
  disabled?: Catalog['disabled'][number];
  guides?: { topic: string; title: string; text: string }[];
}

/** One version of a generated folder, by paths with forward slashes. */
export interface GeneratedFiles {
  root: string;
  files: ReadonlyMap<string, string>;
}

/** A compiled API, wherever it is kept: a generated folder, a build, or memory. Its loaders keep no cache. */
export interface CompiledApi {
  catalog: Catalog;
  loadTool(name: string): Promise<ToolDeclaration>;
  loadReference(): Promise<Reference>;
  loadSearchData(): Promise<SearchData>;
  /** Gives the default export of the API's `extend.ts`. Absent where it has none. */
  loadExtension?(): Promise<unknown>;
}
