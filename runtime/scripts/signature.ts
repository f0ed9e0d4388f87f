// An operation as a script calls it, in TypeScript, cut to a length that a model can afford.
import type { CatalogTool, JsonSchema, JsonSchemaObject, Reference } from '../core/declaration/catalog.js';
import type { Paging } from '../core/declaration/tool.js';
import { refName } from '../schema/keywords.js';
import { declaredAt } from './shapes.js';

type Table = Reference['schemas'];

/** How much is shown: levels of objects, and members of each object or enum. */
interface Detail {
  depth: number;
  members: number;
}

const DETAILS: Detail[] = [
  { depth: 3, members: 80 },
  { depth: 2, members: 60 },
  { depth: 2, members: 25 },
  { depth: 1, members: 40 },
  { depth: 1, members: 12 },
  { depth: 1, members: 4 },
];
/** References and unions take no level, and may go round in a circle. */
const MAX_HOPS = 6;

const keyOf = (name: string): string => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name));
const literalOf = (value: unknown): string => JSON.stringify(value).replace(/^"([^"'\\]*)"$/, "'$1'");

function some(parts: string[], total: number, separator: string): string {
  return [...new Set(parts), ...(total > parts.length ? ['…'] : [])].join(separator);
}

class Printer {
  constructor(
    private readonly table: Table,
    private readonly members: number,
    /** Types left to print before the text is certain to be too long. */
    private fuel: number,
  ) {}

  type(schema: JsonSchema | undefined, depth: number, hops = 0): string {
    if (typeof schema !== 'object' || hops > MAX_HOPS || this.fuel-- < 0) return 'unknown';
    const inner = (part: JsonSchema | undefined): string => this.type(part, depth, hops + 1);
    if (schema.$ref) return inner(this.table[refName(schema.$ref)]);
    const values: unknown[] | undefined = 'const' in schema ? [schema.const] : schema.enum;
    if (values) return some(values.slice(0, this.members).map(literalOf), values.length, '|');
    const choices: JsonSchema[] | undefined = schema.anyOf ?? schema.oneOf;
    if (choices && !schema.properties) return some(choices.slice(0, this.members).map(inner), choices.length, '|');
    const own = [schema.type ?? (schema.properties ? 'object' : [])].flat().map((type: string) => {
      if (type === 'array') return `Array<${inner(schema.items)}>`;
      return type === 'object' ? this.#object(schema, depth) : type.replace('integer', 'number');
    });
    const parts = [own.join('|'), ...(schema.allOf ?? []).map(inner)].filter((part) => part && part !== 'unknown');
    return [...new Set(parts)].join('&') || 'unknown';
  }

  #object({ properties = {}, required = [] }: JsonSchemaObject, depth: number): string {
    const names = Object.keys(properties);
    if (depth === 0 || names.length === 0) return 'object';
    const needed = (name: string): boolean => required.includes(name);
    const shown = names.length > this.members ? names.toSorted((a, b) => Number(needed(b)) - Number(needed(a))) : names;
    const fields = shown
      .slice(0, this.members)
      .map((name) => `${keyOf(name)}${needed(name) ? '' : '?'}: ${this.type(properties[name], depth - 1)}`);
    return `{${some(fields, names.length, ', ')}}`;
  }
}

/** A typed tool's arguments: the path's at the top level, beside the other parts. */
function argumentsOf({ renamed = {} }: CatalogTool, input: JsonSchemaObject): JsonSchemaObject {
  const { path, ...parts } = input.properties ?? {};
  const nameOf = (wire: string): string => Object.keys(renamed).find((name) => renamed[name] === wire) ?? wire;
  const inPath = Object.entries(path?.properties ?? {}).map(([wire, schema]) => [nameOf(wire), schema] as const);
  return {
    properties: { ...Object.fromEntries(inPath), ...parts },
    required: [...inPath.map(([name]) => name), ...(input.required ?? [])],
  };
}

/** The schema of a listing's array of items. */
export function itemsSchemaOf(output: JsonSchema | undefined, paging: Paging | undefined, table: Table): JsonSchema {
  const path = paging?.items?.split('.') ?? [];
  const last = path.pop();
  if (last === undefined) return output ?? true;
  return (declaredAt(output, path, table).find((fields) => last in fields)?.[last] as JsonSchema | undefined) ?? true;
}

/** `length` is in characters. The call gets two fifths of it, and what it gives the rest. */
export function signatureOf(
  tool: CatalogTool,
  paging: Paging | undefined,
  reference: Reference,
  length: number,
): string {
  const { input = {}, output } = reference.tools[tool.name] ?? {};
  const print = (schema: JsonSchema | undefined, room: number, levels = 0): string => {
    for (const { depth, members } of DETAILS) {
      const text = new Printer(reference.schemas, members, room).type(schema, depth + levels);
      if (text.length <= room) return text;
    }
    return 'object';
  };
  const given = argumentsOf(tool, input);
  const hasArguments = Object.keys(given.properties).length > 0;
  if (tool.risk !== 'read') return `plan.add('${tool.name}', ${hasArguments ? print(given, length, 1) : '{}'})`;
  const args = hasArguments ? print(given, length * 0.4, 1) : '';
  const room = length - args.length;
  if (!paging) return `api.${tool.name}(${args}): Promise<${print(output, room)}>`;
  const item = print(itemsSchemaOf(output, paging, reference.schemas), room).replace(/^Array<(.*)>(\|null)?$/, '$1');
  return `api.${tool.name}.all(${args}): AsyncIterable<${item}>`;
}
