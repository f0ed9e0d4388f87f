import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import { constraintsOf, refName } from '../../runtime/schema/keywords.js';
import type { ApiModel } from '../model.js';

export interface ReplySchemas {
  /** The model's shared schemas, and one more for each reply that the contract describes in place. */
  schemas: Record<string, JsonSchema>;
  /** The name of each tool's reply schema. */
  replies: Map<string, string>;
}

const pascalCase = (name: string): string => name.replace(/(?:^|_+)(.?)/g, (_, first: string) => first.toUpperCase());

const referencedName = (schema: JsonSchema): string | undefined =>
  typeof schema === 'object' && constraintsOf(schema).join() === '$ref' ? refName(schema.$ref) : undefined;

/** With a name, a reply's schema has a file of its own, which programs can import and a call never loads. */
export function nameReplies(model: ApiModel): ReplySchemas {
  const schemas = { ...model.schemas };
  const taken = new Set(Object.keys(schemas).map((name) => name.toLowerCase()));
  const replies = new Map<string, string>();
  for (const { name: tool, output } of model.tools) {
    if (output === undefined) continue;
    let name = referencedName(output);
    if (!name) {
      const base = `${pascalCase(tool)}Reply`;
      name = base;
      for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${base}${count}`;
      taken.add(name.toLowerCase());
      schemas[name] = output;
    }
    replies.set(tool, name);
  }
  return { schemas, replies };
}
