// Tells a schema from the rest of a contract, and both from free data, by the keys that lead to it.

/** `names` and `schemas` are maps whose keys the author chose, so that a property called `example` is no keyword. */
export type Position = 'object' | 'names' | 'schema' | 'schemas' | 'unused';

const UNUSED = new Set(['example', 'examples', 'default', 'enum', 'const', 'callbacks', 'webhooks', 'links']);
const SCHEMA_MAPS = new Set(['schemas', 'definitions', '$defs', 'properties', 'patternProperties', 'dependentSchemas']);
const NAME_MAPS = new Set([
  'paths',
  'x-ms-paths',
  'responses',
  'parameters',
  'headers',
  'content',
  'requestBodies',
  'securitySchemes',
  'securityDefinitions',
  'pathItems',
  'mediaTypes',
]);

export function positionOf(parent: Position, key: string): Position {
  if (parent === 'names') return 'object';
  if (parent === 'schemas') return 'schema';
  if (parent === 'object' && NAME_MAPS.has(key)) return 'names';
  if (UNUSED.has(key) || key.startsWith('x-')) return 'unused';
  if (SCHEMA_MAPS.has(key)) return 'schemas';
  if (key === 'description' || key === 'discriminator') return 'object';
  return key === 'schema' || key === 'itemSchema' ? 'schema' : parent;
}
