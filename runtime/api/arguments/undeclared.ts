// Most bodies allow any field, and most APIs ignore one that they do not know: a misspelt field would read as success.
import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import type { CallArguments, ToolDeclaration } from '../../core/declaration/tool.js';
import { isContainer } from '../../core/json.js';
import { fieldName, type Path, reject } from './problems.js';

type Schema = z.core.$ZodType;

const MAX_NOTED = 20;
/** Each unknown name is compared with every declared one, so a body with more of them than this is left alone. */
const MAX_COMPARED = 200;

/** What a place may hold, over all the branches that lead there.
 */
interface Shape {
  fields: Map<string, Schema[]>;
  items: Schema[];
  /** It takes any key on purpose, as a map does, or has a rule that does not say which. */
  isMap: boolean;
}

function shapeOf(schemas: Schema[]): Shape {
  const shape: Shape = { fields: new Map(), items: [], isMap: false };
  const reached = new Set(schemas);
  for (const schema of reached) {
    const { def } = (schema as z.core.$ZodTypes)._zod;
    const { innerType, parts } = def as { innerType?: Schema; parts?(): Schema[] };
    if (parts) for (const part of parts()) reached.add(part);
    else if (innerType) reached.add(innerType);
    else if (def.type === 'pipe') reached.add(def.in).add(def.out);
    else if (def.type === 'lazy') reached.add((schema as z.core.$ZodLazy)._zod.innerType);
    else if (def.type === 'intersection') reached.add(def.left).add(def.right);
    else if (def.type === 'union') for (const option of def.options) reached.add(option);
    else if (def.type === 'array') shape.items.push(def.element);
    else if (def.type === 'record' || def.type === 'custom') shape.isMap = true;
    else if (def.type === 'object') {
      shape.isMap ||= !['unknown', 'never', undefined].includes(def.catchall?._zod.def.type);
      for (const [key, field] of Object.entries(def.shape))
        shape.fields.set(key, [...(shape.fields.get(key) ?? []), field]);
    }
  }
  return shape;
}

const shapes = new WeakMap<object, Shape>();

function cachedShape(key: object, schemas: Schema[]): Shape {
  if (!shapes.has(key)) shapes.set(key, shapeOf(schemas));
  return shapes.get(key) as Shape;
}

const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
const letters = (name: string): string => [...name].sort().join('');

/** Another case or separator, one letter wrong, or two swapped. `line1` and `line2` are two fields, not a slip. */
function isSlip(given: string, declared: string): boolean {
  if (given.length > 2 * declared.length) return false;
  const [a, b] = [fold(given), fold(declared)];
  if (a === b) return true;
  if (Math.min(a.length, b.length) < 3 || Math.abs(a.length - b.length) > 1) return false;
  if (a.replace(/\d/g, '') === b.replace(/\d/g, '') || /^[^a-z]/.test(a)) return false;
  // Short words that are one letter apart are often both meant: `date` and `data`.
  const changes = distance(a, b);
  if (changes === 1) return a.length !== b.length ? Math.max(a.length, b.length) > 3 : a.length > 4;
  return changes === 2 && letters(a) === letters(b);
}

/**
 * The body's undeclared fields. One that is a slip for a declared field, which is itself missing, is refused,
 * unless the contract invites other fields there. */
export function undeclaredFields({ input, request }: ToolDeclaration, { body }: CallArguments): string[] {
  const noted = new Set<string>();
  const compared = new Map<Shape, Map<string, string[]>>();
  let comparisons = 0;

  function visit(value: object, shape: Shape, path: Path): void {
    for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      const schemas = typeof key === 'number' ? shape.items : shape.fields.get(key);
      if (schemas && isContainer(member)) visit(member, cachedShape(schemas, schemas), [...path, key]);
      if (schemas || typeof key === 'number' || shape.isMap || shape.fields.size === 0) continue;
      const slips = compared.get(shape) ?? new Map<string, string[]>();
      if (!slips.has(key)) {
        if (comparisons++ >= MAX_COMPARED) continue;
        compared.set(
          shape,
          slips.set(
            key,
            [...shape.fields.keys()].filter((name) => isSlip(key, name)),
          ),
        );
        if (noted.size < MAX_NOTED) noted.add(fieldName([...path, key].filter((step) => typeof step === 'string')));
      }
      const meant = slips.get(key)?.find((name) => !Object.hasOwn(value, name));
      const holder = path.slice(1).findLast((step) => typeof step === 'string') ?? '';
      if (meant && !request.body?.open?.includes(holder))
        reject([...path, key], (say) => `${say.undeclared} (${say.nearest([meant])})`);
    }
  }

  if (isContainer(body) && input.shape.body) visit(body, cachedShape(input, [input.shape.body]), ['body']);
  return [...noted];
}
