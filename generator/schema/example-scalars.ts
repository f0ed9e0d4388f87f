// Candidates for a string or a number, the most natural first.
import type { JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { samplesOf } from './pattern/sample.js';

const BASE64 = 'ZXhhbXBsZQ==';
const LINK = 'https://example.com/';
const MAX_LENGTH = 10_000;

const BY_FORMAT = new Map([
  ['date', '2030-01-15'],
  ['date-time', '2030-01-15T09:30:00Z'],
  ['time', '09:30:00Z'],
  ['duration', 'P1D'],
  ['email', 'user@example.com'],
  ['idn-email', 'user@example.com'],
  ['hostname', 'example.com'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uri', LINK],
  ['url', LINK],
  ['iri', LINK],
  ['uri-reference', LINK],
  ['uuid', '3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b'],
  ['json-pointer', '/example'],
  ['byte', BASE64],
  ['binary', BASE64],
  ['base64', BASE64],
  ['decimal', '1.00'],
  ['int64', '1'],
  ['snowflake', '1'],
]);

const SECRET_NAME = /secret|passw|senha|token|credential|authorization|signature|(api|private|access)[_-]?key|cv[cv]/i;
/** A vendor's key prefix, a PEM block, a scheme before a credential, a password in a URL, or a long opaque run. */
const SECRET_TEXT =
  /\b([spr]k|gh[opsur]|whsec|xox.)[_-]|-----BEGIN|^(bearer|basic) |:\/\/[^/@]*:[^/@]*@|[A-Za-z\d+=]{24}/i;

/** The contract's own values, unless they might be somebody's credential. */
export function statedValues(schema: JsonSchemaObject, name: string): unknown[] {
  if (SECRET_NAME.test(name) || schema.writeOnly || schema.format === 'password') return [];
  // Contracts' samples of a format are often not in it.
  if (BY_FORMAT.has(schema.format) || schema.contentEncoding) return [];
  return [...(schema.examples ?? []), schema.default].filter((value) =>
    typeof value === 'string'
      ? value.trim() !== '' && value.length <= 80 && !SECRET_TEXT.test(value)
      : typeof value === 'boolean' || (Math.abs(value) <= Number.MAX_SAFE_INTEGER && typeof value === 'number'),
  );
}

export function* strings(schema: JsonSchemaObject): Generator<string> {
  const { minLength = 0, maxLength = MAX_LENGTH, pattern } = schema;
  const formatted = BY_FORMAT.get(schema.contentEncoding ?? schema.format);
  const sized = (text: string): string => text.padEnd(Math.min(minLength, MAX_LENGTH), 'x').slice(0, maxLength);
  if (formatted) yield* [formatted, sized(formatted)];
  yield sized('example');
  if (pattern) yield* samplesOf(pattern, minLength);
  // Others, for an array whose items must differ.
  for (let count = 1; count < 100; count++)
    yield formatted?.replace(/\d\d/, `${count}`.padStart(2, '0')) ?? sized(`${count}example`);
}

export function* numbers(schema: JsonSchemaObject, isInteger: boolean): Generator<number> {
  const low = Math.max(schema.minimum ?? -Infinity, schema.exclusiveMinimum ?? -Infinity);
  const high = Math.min(schema.maximum ?? Infinity, schema.exclusiveMaximum ?? Infinity);
  const step = schema.multipleOf ?? 1;
  const start = Math.ceil(Math.min(Math.max(1, low), high) / step);
  for (let distance = 0; distance < 100; distance++)
    for (const count of [start + distance, start - distance - 1]) yield Number((count * step).toPrecision(15)) || 0;
  if (!isInteger) yield (low + high) / 2;
}
