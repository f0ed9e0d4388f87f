import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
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

const COMMENT_OR_STRING = /\/\*\*[\s\S]*?\*\/|'(?:\\.|[^'\\])*'/g;

/** Unlike the contract's text, which may say anything, what is left shows what the code uses. */
const withoutText = (code: string): string => code.replace(COMMENT_OR_STRING, '');

const callsZod = (code: string): boolean => /\bz\.\w+\(/.test(withoutText(code));

export function createZodEmitter(schemas: Schemas): ZodEmitter {
  const forms = planForms(schemas);

  function emit(writeCode: (writer: Writer) => [code: string, type?: string]): Emitted {
    const refs = new Set<string>();
    const helpers = new Set<string>();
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
    const [code, type = ''] = writeCode(writer);
    const typeRefs = new Set(withoutText(type).match(/\b[A-Z]\w*\b(?!\??:)/g));
    return {
      code,
      refs: [...refs].sort(),
      typeRefs: [...typeRefs].filter((name) => !refs.has(name)).sort(),
      helpers: [...helpers].sort(),
      callsZod: callsZod(code),
    };
  }

  const declaration = (name: string): Emitted =>
    emit((writer) => {
      const schema = schemas[name] ?? true;
      const { wrapper } = forms.get(name) ?? {};
      const code = writer.write(schema);
      if (wrapper === 'recursive') {
        const constant = `export const ${name}: z.ZodType<${name}, ${name}> = ${writer.helper(wrapper, `() => ${code}`)};`;
        const type = typeOf(schema);
        return [`${commentOn(schema)}${constant}\n\nexport type ${name} = ${type};\n`, type];
      }
      const constant = `export const ${name} = ${wrapper ? writer.helper(wrapper, code) : code};`;
      return [`${commentOn(schema)}${constant}\n\nexport type ${name} = z.infer<typeof ${name}>;\n`];
    });

  return { expression: (schema) => emit((writer) => [writer.write(schema)]), declaration };
}
