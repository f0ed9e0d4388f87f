// Parsing a thousand input schemas only to print them again would be a sixth of a start, so a build keeps them as text.
import type { JsonSchemaObject } from '../core/declaration/catalog.js';
import { rawJson } from '../core/json.js';

/** An input schema that is parsed only when it is looked into. Any serialiser prints it rightly. */
export class SchemaText {
  readonly type = 'object';
  readonly #text: string;
  #parsed?: JsonSchemaObject;

  constructor(text: string) {
    this.#text = text;
  }

  get properties(): JsonSchemaObject {
    return this.#parse().properties;
  }

  toJSON(): unknown {
    return rawJson(this.#text, () => this.#parse());
  }

  #parse(): JsonSchemaObject {
    this.#parsed ??= JSON.parse(this.#text) as JsonSchemaObject;
    return this.#parsed;
  }
}
