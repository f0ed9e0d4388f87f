import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import type { Schemas } from '../../runtime/schema/keywords.js';
import { constraintShifts, type Shift, typeShift } from './constraint-changes.js';
import { type Finding, missingFrom } from './finding.js';
import { pairUp } from './pairing.js';
import { reworded } from './prose.js';
import { alternativesOf, marksOf, type Shape, shapeOf } from './shape.js';

export type Direction = 'input' | 'reply';

/** What one comparison needs from the walk that it is part of. */
export interface Step {
  direction: Direction;
  schemas: [before: Schemas, after: Schemas];
  /** `key` names a property of the value under comparison. */
  report(finding: Finding, key?: string): void;
  descend(before: JsonSchema, after: JsonSchema, key?: string): void;
}

/** Keywords whose effect on the allowed values has no plain direction. */
const OPAQUE = ['not', 'if', 'then', 'else', 'contains', 'propertyNames', 'patternProperties', 'dependentSchemas'];

const withoutProse = (value: unknown): string | undefined =>
  JSON.stringify(value, (key, part) =>
    (key === 'description' || key === 'title') && typeof part === 'string' ? undefined : part,
  );

function reportShifts(step: Step, shifts: Shift[]): void {
  for (const { kind, detail } of shifts) step.report({ rule: `${step.direction}-${kind}`, detail });
}

function compareProperties(before: JsonSchemaObject, after: JsonSchemaObject, step: Step): void {
  const { direction, report, descend } = step;
  const [old, now] = [before.properties ?? {}, after.properties ?? {}];
  const [wasRequired, isRequired]: [string[], string[]] = [before.required ?? [], after.required ?? []];
  const [removed, added] = [
    missingFrom(Object.keys(old), Object.keys(now)),
    missingFrom(Object.keys(now), Object.keys(old)),
  ];

  for (const key of removed) report({ rule: `${direction}-field-removed` }, key);
  for (const key of added)
    report(
      { rule: direction === 'input' && isRequired.includes(key) ? 'input-required' : `${direction}-field-added` },
      key,
    );
  for (const key of missingFrom(isRequired, [...wasRequired, ...added])) report({ rule: `${direction}-required` }, key);
  for (const key of missingFrom(wasRequired, [...isRequired, ...removed]))
    report({ rule: `${direction}-optional` }, key);
  for (const key of missingFrom(Object.keys(old), removed)) descend(old[key], now[key], key);
}

function compareMembers(before: JsonSchemaObject, after: JsonSchemaObject, step: Step): void {
  const visit = (key: string, old?: JsonSchema, now?: JsonSchema): void => {
    if (old !== now) step.descend(old ?? true, now ?? true, key);
  };
  const others = (schema: JsonSchemaObject): JsonSchema => schema.additionalProperties ?? schema.unevaluatedProperties;
  visit('*', others(before), others(after));
  visit('[]', before.items ?? before.unevaluatedItems, after.items ?? after.unevaluatedItems);
  for (let at = 0; at < Math.max(before.prefixItems?.length ?? 0, after.prefixItems?.length ?? 0); at++)
    visit(`[${at}]`, before.prefixItems?.[at], after.prefixItems?.[at]);

  for (const keyword of OPAQUE) {
    const [old, now] = [withoutProse(before[keyword]), withoutProse(after[keyword])];
    const kind = !old ? 'narrowed' : !now ? 'widened' : 'replaced';
    if (old !== now) reportShifts(step, [{ kind, detail: `its "${keyword}" rule changed` }]);
  }
}

function compareAlternatives(before: Shape, after: Shape, step: Step): void {
  const [old, now] = [before, after].map((shape, side) =>
    alternativesOf(shape).map((schema) => ({ schema, marks: marksOf(schema, step.schemas[side as 0 | 1]) })),
  );
  type Alternative = NonNullable<typeof old>[number];
  const byMark = [0, 1, 2, 3].map((level) => (item: Alternative) => item.marks[level]);
  const isOnlyOne = (): true | undefined => (old?.length === 1 && now?.length === 1) || undefined;
  const { pairs, removed, added } = pairUp(old ?? [], now ?? [], [...byMark, isOnlyOne]);
  const label = ({ marks }: Alternative): string | undefined => marks[1] ?? marks[3];

  reportShifts(step, [
    ...removed.map((item): Shift => ({ kind: 'narrowed', detail: `no longer ${label(item)}` })),
    ...added.map((item): Shift => ({ kind: 'widened', detail: `may also be ${label(item)}` })),
  ]);
  // Null was compared for the union as a whole.
  for (const [was, is] of pairs) step.descend(was.schema, is.schema, ALTERNATIVE);
}

/** The key of a step into one alternative of the same value. */
export const ALTERNATIVE = '';

/** Compares the top level of two schemas, and hands their parts back to the walk. */
export function compareSchemas(before: JsonSchema, after: JsonSchema, step: Step, isAlternative: boolean): void {
  if (before === false || after === false) {
    if (after !== false) reportShifts(step, [{ kind: 'widened', detail: 'now allowed' }]);
    if (before !== false) reportShifts(step, [{ kind: 'narrowed', detail: 'no longer allowed' }]);
    return;
  }
  const [old, now] = [shapeOf(before, step.schemas[0]), shapeOf(after, step.schemas[1])];
  for (const finding of reworded('field-reworded', old.own.description, now.own.description)) step.report(finding);

  const types = old.branches || now.branches ? [] : typeShift(old.own, now.own);
  reportShifts(step, types);
  // After a change of type, the other differences only say the same again.
  if (types.some(({ kind }) => kind === 'replaced')) return;
  if (!isAlternative && old.nullable !== now.nullable && !types.some(({ detail }) => detail.includes('any type')))
    reportShifts(step, [
      now.nullable ? { kind: 'widened', detail: 'may be null' } : { kind: 'narrowed', detail: 'no longer null' },
    ]);

  if (old.branches || now.branches) {
    compareAlternatives(old, now, step);
    return;
  }
  reportShifts(step, constraintShifts(old.own, now.own));
  compareProperties(old.own, now.own, step);
  compareMembers(old.own, now.own, step);
}
