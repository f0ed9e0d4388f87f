import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { Finding } from './finding.js';
import { ALTERNATIVE, compareSchemas, type Direction, type Step } from './schema-changes.js';
import { nameOf } from './shape.js';

export interface SchemaPair {
  tool: string;
  before: JsonSchema;
  after: JsonSchema;
}

/** A pair of schemas that is compared once, however many places lead to it. */
interface Comparison {
  before: JsonSchema;
  after: JsonSchema;
  path: string;
  isAlternative: boolean;
  findings: Finding[];
  parents: Set<Comparison>;
  tool?: string;
}

const extend = (path: string, key = ''): string => (path && key && key[0] !== '[' ? `${path}.${key}` : path + key);

/** Only a reference, or a merge that may hide one, can lead back to a schema that has been seen. */
const isShared = (schema: JsonSchema): boolean => typeof schema === 'object' && ('$ref' in schema || 'allOf' in schema);

function toolsAbove(comparison: Comparison): string[] {
  const reached = new Set([comparison]);
  for (const { parents } of reached) for (const parent of parents) reached.add(parent);
  return [...reached].flatMap(({ tool }) => tool ?? []);
}

/** Gives each difference once, with every tool whose schema reaches it. */
export function schemaChanges(
  roots: SchemaPair[],
  direction: Direction,
  schemas: Step['schemas'],
): { finding: Finding; tools: string[] }[] {
  const queue = roots.map(
    (root): Comparison => ({ ...root, path: '', isAlternative: false, findings: [], parents: new Set() }),
  );
  const seen = new Map<string, Comparison>();

  function share(before: JsonSchema, after: JsonSchema, path: string, isAlternative: boolean): Comparison {
    const key = JSON.stringify([before, after, isAlternative]);
    let comparison = seen.get(key);
    if (!comparison) {
      comparison = { before, after, path: nameOf(after) ?? path, isAlternative, findings: [], parents: new Set() };
      seen.set(key, comparison);
      queue.push(comparison);
    }
    return comparison;
  }

  function stepAt(path: string, owner: Comparison): Step {
    return {
      direction,
      schemas,
      report: (finding, key) => owner.findings.push({ ...finding, field: extend(path, key) || undefined }),
      descend(before, after, key) {
        const [inner, isAlternative] = [extend(path, key), key === ALTERNATIVE];
        if (isShared(before) || isShared(after)) share(before, after, inner, isAlternative).parents.add(owner);
        else compareSchemas(before, after, stepAt(inner, owner), isAlternative);
      },
    };
  }

  for (const comparison of queue) {
    const { before, after, path, tool, isAlternative } = comparison;
    const step = stepAt(path, comparison);
    if (tool) step.descend(before, after);
    else compareSchemas(before, after, step, isAlternative);
  }

  return queue.flatMap((comparison) => {
    const tools = comparison.findings.length > 0 ? toolsAbove(comparison) : [];
    return comparison.findings.map((finding) => ({ finding, tools }));
  });
}
