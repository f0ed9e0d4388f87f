// Parsing a thousand input schemas only to print them again would be a sixth of a start, so a build keeps them as text.
// `JSON.rawJSON` cannot do this: it takes no objects.
import { randomUUID } from 'node:crypto';
import type { JsonSchemaObject } from '../core/declaration/catalog.js';

const PLACEHOLDER = randomUUID();

/** The texts that the running `stringifyWithSchemas` has met. */
let met: string[] | undefined;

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
    return met?.push(this.#text) ? PLACEHOLDER : this.#parse();
  }

  #parse(): JsonSchemaObject {
    this.#parsed ??= JSON.parse(this.#text) as JsonSchemaObject;
    return this.#parsed;
  }
}

/** `JSON.stringify`, but that each `SchemaText` goes in as it is. */
export function stringifyWithSchemas(value: unknown): string {
  const texts: string[] = [];
  met = texts;
  try {
    const json = JSON.stringify(value);
    let next = 0;
    return texts.length === 0 ? json : json.replaceAll(`"${PLACEHOLDER}"`, () => texts[next++] as string);
  } finally {
    met = undefined;
  }
}
