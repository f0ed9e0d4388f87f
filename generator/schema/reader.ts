// Reads a contract's schemas into JSON Schema 2020-12 that is the same for requests and replies.
import type { JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { omit, refTo } from '../../runtime/schema/keywords.js';
import { escapeKey } from '../contract/pointer.js';
import type { Report } from '../diagnostics.js';
import {
  admitNull,
  dropIdleKeywords,
  implyType,
  isNullable,
  withModernKeywords,
  withoutRefSiblings,
} from './dialect.js';
import { readDiscriminator } from './discriminator.js';
import { discriminatorOf } from './family.js';
import { nameList, readPattern, readPlainKeywords, reconcileEnum, type Warn } from './plain-keywords.js';
import type { Scope, Targets } from './targets.js';
import { HOLDS } from './walk.js';

export class SchemaReader {
  readonly #targets: Targets;
  readonly #report: Report;
  /** The contract is older than OpenAPI 3.1. */
  readonly #legacy: boolean;

  constructor(targets: Targets, report: Report, legacy: boolean) {
    this.#targets = targets;
    this.#report = report;
    this.#legacy = legacy;
  }

  /** `heir` is the schema whose `allOf` this one is a member of. */
  read(given: unknown, pointer: string, outer: Scope, heir?: string): JsonSchema {
    if (typeof given === 'boolean') return given;
    const warn: Warn = (code, keyword, message, advice) =>
      this.#report({
        severity: 'warning',
        code,
        pointer: keyword ? `${pointer}/${keyword}` : pointer,
        message,
        advice,
      });
    if (!isObject(given)) {
      if (given !== undefined)
        warn('invalid-schema', '', 'This is no schema, so any value passes.', 'Write an object.');
      return {};
    }
    const scope = this.#targets.enter(given, pointer, outer);
    const raw = withModernKeywords(this.#legacy && typeof given.$ref === 'string' ? withoutRefSiblings(given) : given);
    let schema = readPlainKeywords(raw, warn);
    if (!scope.tested) reconcileEnum(schema, warn);
    this.#readChildren(raw, schema, pointer, scope, warn);
    this.#readReferences(raw, schema, pointer, scope, heir);
    dropIdleKeywords(schema);
    if (this.#legacy && !scope.tested && !heir) implyType(schema);
    const discriminator = discriminatorOf(raw);
    if (discriminator)
      schema = readDiscriminator(discriminator, raw, schema, { pointer, scope, targets: this.#targets, warn });
    return isNullable(raw) ? admitNull(schema) : schema;
  }

  #readChildren(raw: JsonObject, schema: JsonSchemaObject, pointer: string, outer: Scope, warn: Warn): void {
    for (const keyword in raw) {
      const holds = HOLDS.get(keyword);
      const held = raw[keyword];
      if (!holds || held === undefined || held === null) continue;
      const place = `${pointer}/${keyword}`;
      const scope = keyword === 'not' || keyword === 'if' ? { ...outer, tested: true } : outer;
      const heir = keyword === 'allOf' ? pointer : undefined;
      if (holds === 'one') {
        const child = this.read(held, place, scope);
        schema[keyword] = keyword in schema ? { allOf: [child, schema[keyword]] } : child;
      } else if (holds === 'list' && Array.isArray(held) && held.length > 0)
        schema[keyword] = held.map((child, index) => this.read(child, `${place}/${index}`, scope, heir));
      else if (holds === 'map' && isObject(held)) schema[keyword] = this.#readMap(held, place, scope);
      else warn('invalid-keyword', keyword, `\`${keyword}\` holds no schemas, and is ignored.`, 'Mend or remove it.');
    }
    if (schema.patternProperties) translateKeyPatterns(schema, warn);
    if (isObject(raw.dependentRequired)) {
      const rules = Object.entries(raw.dependentRequired).map(([name, others]) => [name, nameList(others) ?? []]);
      schema.dependentRequired = Object.fromEntries(rules);
    }
  }

  #readMap(held: JsonObject, pointer: string, scope: Scope): JsonObject {
    const read = { ...held };
    for (const name in held) {
      const child = held[name];
      // An extension among the properties is not one of them.
      if (name.startsWith('x-') && !isObject(child)) delete read[name];
      else read[name] = this.read(child, `${pointer}/${escapeKey(name)}`, scope);
    }
    return read;
  }

  #readReferences(raw: JsonObject, schema: JsonSchemaObject, pointer: string, scope: Scope, heir?: string): void {
    for (const keyword of ['$ref', '$dynamicRef', '$recursiveRef']) {
      const ref = raw[keyword];
      if (typeof ref !== 'string') continue;
      const target = this.#targets.locate(ref, pointer, scope, keyword === '$dynamicRef');
      if (target === undefined) {
        const message = `${JSON.stringify(ref)} names nothing in the contract.`;
        const advice = 'Mend the reference, or add the schema.';
        this.#report({ severity: 'error', code: 'dangling-ref', pointer: `${pointer}/${keyword}`, message, advice });
        continue;
      }
      const $ref = refTo(this.#targets.name(target, scope, this.#targets.inheritsBase(heir, target)));
      if (schema.$ref) schema.allOf = [...(schema.allOf ?? []), { $ref }];
      else schema.$ref = $ref;
    }
  }

  /** What a parent's children inherit: the parent without its choice among them. */
  readBase(given: JsonObject, pointer: string, scope: Scope): JsonSchema {
    return this.read(omit(given, 'discriminator', 'oneOf', 'anyOf'), pointer, scope);
  }
}

function translateKeyPatterns(schema: JsonSchemaObject, warn: Warn): void {
  const entries = Object.entries(schema.patternProperties).flatMap(([source, child]) => {
    const pattern = readPattern(source, 'patternProperties', warn);
    if (pattern !== undefined) return [[pattern, child]];
    // The keys that it stood for can no longer be told from the rest.
    schema.additionalProperties = true;
    return [];
  });
  schema.patternProperties = Object.fromEntries(entries);
}
