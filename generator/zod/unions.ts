import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { flatten, isNullSchema } from '../../runtime/schema/flatten.js';
import { asObject, constraintsOf, propertyOf, valuesOf } from '../../runtime/schema/keywords.js';
import { accepts } from '../schema/accepts.js';
import type { Writer } from './emitter.js';
import { partsOf } from './forms.js';
import { objectShape } from './objects.js';
import { list } from './print.js';
import { stringLiteral } from './text.js';

export function writeAnyOf(codes: string[], nullable: boolean, writer: Writer): string {
  const distinct = [...new Set(codes)];
  const [only] = distinct;
  if (only === undefined) return nullable ? writer.zod('null') : writer.zod('never');
  const code = distinct.length === 1 ? only : writer.zod('union', list(distinct));
  return nullable && !code.endsWith('.nullable()') ? `${code}.nullable()` : code;
}

const isPlainList = (schema: JsonSchemaObject): boolean =>
  constraintsOf(schema).every((keyword) => /^(type|enum|const|format|maxLength)$/.test(keyword));

/** A required field whose values tell the branches apart, where each branch is a zod object. */
function findTag(branches: JsonSchema[], writer: Writer): string | undefined {
  const shapes: JsonSchemaObject[] = [];
  for (const branch of branches) {
    const { own, bases } = partsOf(asObject(branch));
    const shape = objectShape(own, bases, writer);
    if (!shape?.required) return undefined;
    shapes.push(shape);
  }
  return shapes[0]?.required.find((name: string) => {
    const tags = shapes.flatMap((shape) => {
      const tag = flatten(propertyOf(shape, name) ?? true, writer.schemas);
      const values = isPlainList(tag) && shape.required.includes(name) ? valuesOf(tag) : undefined;
      return values?.length && values.every((value) => accepts(tag, value, writer.schemas)) ? values : [null];
    });
    return tags.every((tag) => typeof tag !== 'object') && new Set(tags).size === tags.length;
  });
}

/** A choice of constants, each with its own description, is how 3.1 documents an enum. */
function joinValues(branches: JsonSchema[]): JsonSchema[] {
  const lists = branches.map(asObject);
  if (lists.length < 2 || !lists.every((branch) => valuesOf(branch) && isPlainList(branch))) return branches;
  return [{ enum: lists.flatMap((branch) => (valuesOf(branch) ?? []).filter((value) => accepts(branch, value, {}))) }];
}

export function writeUnion(branches: JsonSchema[], known: string[] | undefined, writer: Writer): string {
  const isJustNull = (branch: JsonSchema): boolean =>
    isNullSchema(branch) && constraintsOf(asObject(branch)).length === 1;
  const others = joinValues(branches.filter((branch) => !isJustNull(branch)));
  const codes = others.map((branch) => writer.write(branch, known));
  const tag = others.length > 1 ? findTag(others, writer) : undefined;
  const options = tag === undefined ? codes : [writer.zod('discriminatedUnion', stringLiteral(tag), list(codes))];
  return writeAnyOf(options, branches.some(isJustNull), writer);
}

export function writeOneOf(branches: JsonSchema[], known: string[] | undefined, writer: Writer): string {
  const codes = list(branches.map((branch) => writer.write(branch, known)));
  const required = branches.map((branch): string[] => flatten(branch, writer.schemas).required ?? []);
  const telling = required.map((names) =>
    names.find((name) => required.filter((all) => all.includes(name)).length === 1),
  );
  if (telling.includes(undefined)) return writer.zod('xor', codes);
  return writer.helper('exactlyOne', stringLiteral(telling.join(', ')), codes);
}
