import type { z } from 'zod';
import type { Path } from './problem.js';

/** The keys that a zod schema declares for the object at a path, as far as plain objects lead there. */
export function declaredKeys(schema: z.core.$ZodType | undefined, path: Path): string[] {
  if (!schema) return [];
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const [key, ...rest] = path;
  if ('innerType' in def) return declaredKeys(def.innerType, path);
  if (def.type === 'pipe') return [...declaredKeys(def.in, path), ...declaredKeys(def.out, path)];
  if (def.type === 'lazy') return declaredKeys(def.getter(), path);
  if (def.type === 'array' && key !== undefined) return declaredKeys(def.element, rest);
  if (def.type !== 'object') return [];
  if (key === undefined) return Object.keys(def.shape);
  return Object.hasOwn(def.shape, key) ? declaredKeys(def.shape[String(key)], rest) : [];
}
