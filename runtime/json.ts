import { isLosslessNumber, LosslessNumber, parse, stringify } from 'lossless-json';

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isLosslessNumber(value);

const exactNumber = (digits: string): unknown =>
  String(Number(digits)) === digits ? Number(digits) : new LosslessNumber(digits);

/** Like `JSON.parse`, but a number that would not print back digit for digit is kept as its digits. */
export const parseJson = (text: string): unknown => parse(text, undefined, exactNumber);

export const stringifyJson = (value: unknown): string => stringify(value) ?? 'null';
