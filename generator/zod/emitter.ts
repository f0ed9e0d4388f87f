import type { JsonSchema } from '../../runtime/declaration/catalog.js';
import type { Schemas } from '../../runtime/schema/keywords.js';
import { writeSchema } from './expression.js';
import { call, commentOn } from './layout.js';
import { planForms } from './plan.js';
import { typeOf } from './types.js';
import type { Writer } from './writer.js';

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

export interface ZodEmitter {
  expression(schema: JsonSchema): Emitted;
  /** A shared schema's exported constant and type. */
  declaration(name: string): Emitted;
}

/** Comments and strings come first in the alternation, so that a call inside one is passed over. */
const CODE_TOKENS = /\/\*\*[\s\S]*?\*\/|'(?:\\.|[^'\\])*'|\bz\.\w+\(/g;

function callsZod(code: string): boolean {
  for (const [token] of code.matchAll(CODE_TOKENS)) if (token.startsWith('z')) return true;
  return false;
}

export function createZodEmitter(schemas: Schemas): ZodEmitter {
  const forms = planForms(schemas);

  function emit(writeCode: (writer: Writer, typeRef: (name: string) => string) => string): Emitted {
    const [refs, typeRefs, helpers] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const noting = (names: Set<string>, name: string): string => {
      names.add(name);
      return name;
    };
    const writer: Writer = {
      schemas,
      planning: new Set(),
      write: (schema, known) => writeSchema(schema, known, writer),
      ref: (name) => noting(refs, name),
      helper: (name, ...args) => call(noting(helpers, name), ...args),
      shapeOf: (name) => forms.get(name)?.shape,
    };
    const code = writeCode(writer, (name) => noting(typeRefs, name));
    return {
      code,
      refs: [...refs].sort(),
      typeRefs: [...typeRefs].filter((name) => !refs.has(name)).sort(),
      helpers: [...helpers].sort(),
      callsZod: callsZod(code),
    };
  }

  const declaration = (name: string): Emitted =>
    emit((writer, typeRef) => {
      const schema = schemas[name] ?? true;
      const { wrapper } = forms.get(name) ?? {};
      const code = writer.write(schema);
      if (wrapper === 'recursive') {
        const constant = `export const ${name}: z.ZodType<${name}, ${name}> = ${writer.helper(wrapper, `() => ${code}`)};`;
        return `${commentOn(schema)}${constant}\n\nexport type ${name} = ${typeOf(schema, typeRef)};\n`;
      }
      const constant = `export const ${name} = ${wrapper ? writer.helper(wrapper, code) : code};`;
      return `${commentOn(schema)}${constant}\n\nexport type ${name} = z.infer<typeof ${name}>;\n`;
    });

  return { expression: (schema) => emit((writer) => writer.write(schema)), declaration };
}
