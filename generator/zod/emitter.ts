import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import type { Schemas } from '../../runtime/schema/keywords.js';
import type * as helpers from '../../runtime/tool.js';
import { writeSchema } from './expression.js';
import { type Form, planForms } from './forms.js';
import { call, commentOn, print } from './print.js';
import { typeOf } from './types.js';

export interface Emitted {
  code: string;
  /** The shared schemas whose constants the code uses, sorted. */
  refs: string[];
  /** Those of which it uses only the type. */
  typeRefs: string[];
  /** What it uses of `opuntia/tool`, sorted. */
  helpers: string[];
  /** False where `z` is needed only for its types. */
  callsZod: boolean;
}

/** Writes the code of one file, and notes what that file must import. */
export class Writer {
  readonly schemas: Schemas;
  /** The schemas whose `unevaluated` keywords are being written. */
  readonly planning = new Set<JsonSchemaObject>();
  readonly #forms: Map<string, Form>;
  readonly #refs = new Set<string>();
  readonly #helpers = new Set<string>();
  #callsZod = false;

  constructor(schemas: Schemas, forms: Map<string, Form>) {
    this.schemas = schemas;
    this.#forms = forms;
  }

  /** `known` has the types that a neighbouring schema already holds the value to. */
  write(schema: JsonSchema, known?: string[]): string {
    return writeSchema(schema, known, this);
  }

  /** A shared schema's constant. */
  ref(name: string): string {
    this.#refs.add(name);
    return name;
  }

  /** A call of one of zod's functions. */
  zod(name: string, ...args: string[]): string {
    this.#callsZod = true;
    return call(`z.${name}`, ...args);
  }

  /** A call of one of the runtime's helpers. */
  helper(name: keyof typeof helpers, ...args: string[]): string {
    this.#helpers.add(name);
    return call(name, ...args);
  }

  /** The merged keywords of a shared schema whose constant is a zod object, which can be extended. */
  shapeOf(name: string): JsonSchemaObject | undefined {
    return this.#forms.get(name)?.shape;
  }

  finish(code: string, typeRefs: string[] = []): Emitted {
    return {
      code,
      refs: [...this.#refs].sort(),
      typeRefs: [...new Set(typeRefs)].filter((name) => !this.#refs.has(name)).sort(),
      helpers: [...this.#helpers].sort(),
      callsZod: this.#callsZod,
    };
  }
}

export class ZodEmitter {
  readonly #schemas: Schemas;
  readonly #forms: Map<string, Form>;

  constructor(schemas: Schemas) {
    this.#schemas = schemas;
    this.#forms = planForms(schemas);
  }

  /** `level` is the indent of the line that the expression starts on. */
  expression(schema: JsonSchema, level = 0): Emitted {
    const writer = new Writer(this.#schemas, this.#forms);
    return writer.finish(print(writer.write(schema), level));
  }

  /** A shared schema's exported constant and type. */
  declaration(name: string): Emitted {
    const writer = new Writer(this.#schemas, this.#forms);
    const schema = this.#schemas[name] ?? true;
    const { wrapper } = this.#forms.get(name) ?? {};
    const code = writer.write(schema);
    const declare = (constant: string, type: string): string =>
      print(`${commentOn(schema)}export const ${name}${constant};\n\nexport type ${name} = ${type};\n`);
    if (wrapper !== 'recursive')
      return writer.finish(declare(` = ${wrapper ? writer.helper(wrapper, code) : code}`, `z.infer<typeof ${name}>`));
    const type = typeOf(schema);
    const constant = `: z.ZodType<${name}, ${name}> = ${writer.helper(wrapper, `() => ${code}`)}`;
    return writer.finish(declare(constant, type.code), type.refs);
  }
}
