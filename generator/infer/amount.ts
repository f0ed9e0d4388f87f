// How much a write moves: as the overlay declares it, or else where the contract leaves no doubt of field and units.
import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { Amount, ValueRef } from '../../runtime/core/declaration/safety.js';
import { isVariable, segmentsOf } from '../contract/path-template.js';
import { defined } from '../contract/reader.js';
import { snakeCase } from '../names.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import type { Shapes } from '../normalise/shapes.js';
import type { ReadBack } from './follow-up.js';
import { extensionPointer, resolveWithRecord } from './values.js';

const AMOUNT = /^(amount|valor)(_(in_)?cents|_centavos|_money|_to_capture)?$/;
const ANY_AMOUNT = /amount|valor|price|total|quantity|percent|items/i;
const CURRENCY = /^(currency(_code)?|iso_currency_code|moeda)$/;

/** With no amount of its own, such an action moves that of its record. */
const MOVES_THE_RECORD =
  /^(refunds?|capture|pay|confirm|approve|reverse|reversals?|estorn(o|ar)|reembols(o|ar)|pagar|aprovar)$/;

const MINOR_UNITS =
  /\bcents\b|centavos|\bpence\b|(minor|smallest|lowest)( \w+){0,2} (unit|denomination)|local equivalent/i;
const NOT_CENTS = /(not|never|não|nunca)( \w+)? (cents|centavos)/i;
const MAJOR_UNITS = /(major|main) (currency )?units?|decimal|\b(dollars|euros|reais)\b/i;

/** A field, by the reference that names it, with its siblings. */
interface Field {
  ref: ValueRef;
  schemas: JsonSchema[];
  siblings: Field[];
}

function fieldsIn(ref: ValueRef, members: Iterable<[string, JsonSchema[]]>): Field[] {
  const siblings: Field[] = [];
  for (const [name, schemas] of members) siblings.push({ ref: `${ref}.${name}`, schemas, siblings });
  return siblings;
}

const fieldsOf = (ref: ValueRef, schemas: JsonSchema[], shapes: Shapes): Field[] =>
  fieldsIn(
    ref,
    schemas.flatMap((schema) => [...shapes.of(schema).fields]),
  );

const named = (fields: Field[], pattern: RegExp): Field | undefined =>
  fields.find(
    ({ ref }) =>
      /amount|valu?[eo]|currency|moeda/i.test(ref) && pattern.test(snakeCase(ref.slice(ref.lastIndexOf('.') + 1))),
  );

/** `amount`, or `amount.value` where the amount is an object that has its currency too. */
function amountField(fields: Field[], shapes: Shapes): Field | undefined {
  const field = named(fields, AMOUNT);
  const inner = field ? fieldsOf(field.ref, field.schemas, shapes) : [];
  return inner.length > 0 ? named(inner, /^(value|amount)$/) : field;
}

/** Gives `undefined` where the contract does not say. A bare integer may count cents or dollars. */
function countsMinorUnits({ ref, schemas, siblings }: Field, shapes: Shapes): boolean | undefined {
  const parts = schemas.flatMap((schema) => shapes.of(schema).parts);
  const types = new Set(schemas.flatMap((schema) => [...shapes.of(schema).types]));
  const text = parts.map(({ description = '' }) => description).join(' ');
  const isMinor = MINOR_UNITS.test(text) && !NOT_CENTS.test(text);
  if (/cent(s|avos)$/i.test(ref) || (isMinor && (types.has('integer') || !MAJOR_UNITS.test(text)))) return true;
  if (types.has('integer') || isMinor) return undefined;
  const hasPoint = parts.some(
    ({ pattern = '', format }) => pattern.includes('.') || /^(decimal|float|double)$/.test(format ?? ''),
  );
  return MAJOR_UNITS.test(text) || NOT_CENTS.test(text) || hasPoint || named(siblings, CURRENCY) ? false : undefined;
}

function recordFields(readBack: ReadBack | undefined, shapes: Shapes): Field[] {
  const fields = fieldsOf('record', readBack?.read.reply.schemas ?? [], shapes);
  const envelope = fields.find(({ ref }) => ref === 'record.data');
  return envelope && !named(fields, AMOUNT) ? fieldsOf(envelope.ref, envelope.schemas, shapes) : fields;
}

function inferAmount(endpoint: Endpoint, readBack: ReadBack | undefined, { shapes }: Context): Amount | undefined {
  const query = endpoint.parameters.filter(({ location }) => location === 'query');
  const given = [
    ...fieldsOf('body', endpoint.body ? [endpoint.body.schema] : [], shapes),
    ...fieldsIn(
      'query',
      query.map(({ name, schema }) => [name, [schema]]),
    ),
  ];
  const own = amountField(given, shapes);
  const last = segmentsOf(endpoint.path).at(-1) ?? '';
  const movesRecord =
    !isVariable(last) &&
    MOVES_THE_RECORD.test(last) &&
    !given.some(({ ref }) => ref !== own?.ref && ANY_AMOUNT.test(ref));
  if (!own && !movesRecord) return undefined;

  const kept = amountField(recordFields(readBack, shapes), shapes);
  const sources = [own, movesRecord ? kept : undefined].filter((field) => field !== undefined);
  // A contract often states the units once: on the request, the record or the reply.
  const answered = amountField(fieldsOf('reply', endpoint.reply.schemas, shapes), shapes);
  const [minorUnits, ...others] = new Set(
    [own, kept, answered].flatMap((field) => (field && countsMinorUnits(field, shapes)) ?? []),
  );
  if (sources.length === 0 || minorUnits === undefined || others.length > 0) return undefined;
  const currencies = [own, kept].flatMap((field) => (field && named(field.siblings, CURRENCY)?.ref) ?? []);
  // Without its currency, only a field that is named for cents is known to count hundredths.
  if (minorUnits && currencies.length === 0 && !sources.every(({ ref }) => /cent(s|avos)$/i.test(ref)))
    return undefined;
  return defined({
    value: sources.map(({ ref }) => ref).join('|'),
    currency: currencies.join('|') || undefined,
    minorUnits: minorUnits || undefined,
  });
}

export function amountOf(endpoint: Endpoint, readBack: ReadBack | undefined, context: Context): Amount | undefined {
  const declared: Amount | undefined = endpoint.extension.amount;
  if (!declared) return inferAmount(endpoint, readBack, context);
  const resolved = Object.entries(declared).map(([key, refs]) => {
    const pointer = extensionPointer(endpoint, 'amount', key);
    const isRef = typeof refs === 'string' && refs.includes('.');
    return [key, isRef ? resolveWithRecord(refs, endpoint, readBack?.read, pointer, context) : refs];
  });
  return Object.fromEntries(resolved);
}
