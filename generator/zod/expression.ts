// Writes one schema as a zod expression: a piece for each kind of keyword, joined by `allOf` when there are several.

import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { flatten, merge } from '../../runtime/schema/flatten.js';
import {
  acceptsAnything,
  allowsType,
  asObject,
  branchesOf,
  constraintsOf,
  pick,
  refName,
  refTo,
  type Schemas,
  typesOf,
  valuesOf,
} from '../../runtime/schema/keywords.js';
import { accepts } from '../schema/accepts.js';
import { checkedFormat } from '../schema/plain-keywords.js';
import { anyPart, summarise } from '../schema/walk.js';
import type { Writer } from './emitter.js';
import { partsOf } from './forms.js';
import { objectShape, writeExtension, writeObject } from './objects.js';
import { list, record } from './print.js';
import { writeArray, writeNumber, writeString, writeValues } from './scalars.js';
import { stringLiteral } from './text.js';
import { hasUnevaluated, writeUnevaluated } from './unevaluated.js';
import { writeAnyOf, writeOneOf, writeUnion } from './unions.js';

const KEYWORDS_BY_TYPE = {
  object: /[pP]ropert|^required$|^dependent/,
  array: /[iI]tems$|^contains$/,
  string: /Length$|^pattern$/,
  number: /imum$|^multipleOf$/,
};

const mergeHeads = summarise<JsonSchemaObject>((part, bases) =>
  merge([...bases, pick(part, (keyword) => /^(type|enum|const)$/.test(keyword))]),
);
const hasChoice = anyPart(branchesOf);

/** A schema's types and listed values, through all its bases. Only a choice, such as "this or null", needs it whole. */
function headOf(schema: JsonSchema, schemas: Schemas): JsonSchemaObject {
  const head = mergeHeads(schema, schemas);
  return typesOf(head) || !hasChoice(schema, schemas) ? head : flatten(schema, schemas);
}

const join = (pieces: string[], writer: Writer): string =>
  pieces.length > 1 ? writer.helper('allOf', ...pieces) : (pieces[0] ?? writer.zod('unknown'));

function writeType(type: string, schema: JsonSchemaObject, writer: Writer): string {
  if (type === 'string') return writeString(schema, writer);
  if (type === 'object') return join(writeObject(schema, writer), writer);
  if (type === 'array') return join(writeArray(schema, writer), writer);
  return type === 'boolean' ? writer.zod('boolean') : writeNumber(schema, type === 'integer', writer);
}

function writeTypes(types: string[], schema: JsonSchemaObject, writer: Writer): string {
  const distinct = types.filter((type) => type !== 'null' && !(type === 'integer' && types.includes('number')));
  return writeAnyOf(
    distinct.map((type) => writeType(type, schema, writer)),
    types.includes('null'),
    writer,
  );
}

/** The types that a schema has keywords for. */
function constrainedTypes(schema: JsonSchemaObject): string[] {
  const keywords = constraintsOf(schema);
  return Object.entries(KEYWORDS_BY_TYPE).flatMap(([type, own]) => (keywords.some((key) => own.test(key)) ? type : []));
}

function writeTypeless(type: string, schema: JsonSchemaObject, writer: Writer): string {
  const code = writeType(type, schema, writer);
  return type === 'object' ? writer.helper('ifObject', code) : writer.helper('ifType', stringLiteral(type), code);
}

/** `type: object` beside a reference or a union of objects says nothing new. */
function isTypeImplied(own: JsonSchemaObject, bases: string[], writer: Writer): boolean {
  const types = typesOf(own) ?? [];
  const staysWithin = (schema: JsonSchema): boolean =>
    typesOf(headOf(schema, writer.schemas))?.every((type) => allowsType(types, type)) ?? false;
  return bases.some((name) => staysWithin({ $ref: refTo(name) })) || (branchesOf(own)?.every(staysWithin) ?? false);
}

function writeOwnTypes(own: JsonSchemaObject, bases: string[], types: string[] | undefined, writer: Writer): string[] {
  if (!types) return constrainedTypes(own).map((type) => writeTypeless(type, own, writer));
  const hasCompany = bases.length > 0 || branchesOf(own) !== undefined;
  if (own.type && !hasCompany) return [writeTypes(types, own, writer)];
  const isIdle =
    constrainedTypes(own).length === 0 && (!own.type || (!checkedFormat(own) && isTypeImplied(own, bases, writer)));
  return isIdle ? [] : [writeTypes(types, own, writer)];
}

/** The commonest exclusion is of fields that may not go together, and its error names them. */
function describeExclusion(schema: JsonSchema): string[] {
  const { required } = asObject(schema);
  const isSimple = required && constraintsOf(asObject(schema)).every((keyword) => /^(required|type)$/.test(keyword));
  return isSimple ? [list(required.map(stringLiteral))] : [];
}

function writeLogic(own: JsonSchemaObject, types: string[] | undefined, writer: Writer): string[] {
  const write = (schema: JsonSchema): string => writer.write(schema, types);
  const pieces: string[] = own.allOf?.map(write) ?? [];
  if (own.anyOf) pieces.push(writeUnion(own.anyOf, types, writer));
  if (own.oneOf) pieces.push(writeOneOf(own.oneOf, types, writer));
  if ('not' in own) pieces.push(writer.helper('not', write(own.not), ...describeExclusion(own.not)));
  if ('if' in own && ('then' in own || 'else' in own)) {
    const parts = Object.entries({ when: own.if, must: own.then, otherwise: own.else });
    const written = record(parts.map(([key, part]) => [key, part === undefined ? undefined : write(part)]));
    pieces.push(writer.helper('conditional', written));
  }
  return pieces;
}

export function writeSchema(schema: JsonSchema, known: string[] | undefined, writer: Writer): string {
  if (typeof schema === 'boolean') return schema ? writer.zod('unknown') : writer.zod('never');
  if (schema.$ref && constraintsOf(schema).length === 1) return writer.ref(refName(schema.$ref));
  const { own, bases } = partsOf(schema);
  const [base] = bases;
  if (base && bases.length === 1 && acceptsAnything(own)) return writer.ref(base);

  const flat = base ? headOf(schema, writer.schemas) : own;
  const values = valuesOf(flat);
  if (values)
    return writeValues(
      values.filter((value) => accepts(schema, value, writer.schemas)),
      writer,
    );
  if (hasUnevaluated(schema)) return writeUnevaluated(schema, known, writer);
  const extended = base && objectShape(own, bases, writer);
  if (extended) return writeExtension(extended, bases, writer);

  const types = typesOf(own) ?? typesOf(flat) ?? known;
  const pieces = [
    ...bases.map((name) => writer.ref(name)),
    ...writeOwnTypes(own, bases, types, writer),
    ...writeLogic(own, types, writer),
  ];
  return join(pieces, writer);
}
