// What a contract adds to a field's name: its type, its format and its description.
import { isCard, isSecretName, nameOf } from '../../runtime/masking/names.js';
import type { Shape } from '../normalise/shapes.js';

const DESCRIBED_AS_SECRET =
  /\b(auth\w*|access|bearer|api|secret|secure)\W+(\w+ )?token|^(the |an? )?(\w+ ){0,2}secret\b|value of the (\w+ )?(key|secret)\b|token de (acesso|autentica)|\b(unseal|root|master|recovery) key\b/i;
const DESCRIBED_AS_PLAIN = /\bidentif|\bunique id\b|paginat|\b(next|previous) (page|set)|\bcursor\b|idempoten/i;

export const isAlwaysSecret = (key: string): boolean => nameOf(key).hint === 'secret';

const isDescribed = ({ parts }: Shape, pattern: RegExp): boolean =>
  parts.some(({ description = '' }) => pattern.test(description));

/** A flag, a choice from a list or an object holds no secret of its own, whatever it is called. */
function isFreeValue({ types, fields, parts }: Shape): boolean {
  if (fields.size > 0) return false;
  const isOpen = (part: Shape['parts'][number]): boolean => part.type !== undefined && !part.enum && !('const' in part);
  return types.size === 0 || ((types.has('string') || types.has('integer')) && parts.some(isOpen));
}

/** Such a key given as a UUID refers to a stored key. */
const isKeyReference = (key: string, { parts }: Shape): boolean =>
  /(signing|encryption)_?key$/i.test(key) && parts.some(({ format }) => format === 'uuid');

/** A bare `token` may be a page's or a record's. Unless its description tells, the host goes by its value. */
export function isSecretField(key: string, shape: Shape): boolean {
  const isNamed =
    isAlwaysSecret(key) ||
    shape.parts.some(({ format }) => format === 'password') ||
    (/^(token|key|value)$/.test(key) && isDescribed(shape, DESCRIBED_AS_SECRET));
  return isNamed && isFreeValue(shape) && !isKeyReference(key, shape);
}

/** The host would take it for a secret by its name, and the contract says that it is none. */
export function onlyLooksSecret(key: string, shape: Shape): boolean {
  if (!isSecretName(key) || !shape.types.has('string') || shape.fields.size > 0) return false;
  const { hint } = nameOf(key);
  if (hint === 'secret') return !isFreeValue(shape) || isKeyReference(key, shape);
  return hint === 'token' && isDescribed(shape, DESCRIBED_AS_PLAIN) && !isDescribed(shape, DESCRIBED_AS_SECRET);
}

/** A field that is a secret only for what holds it: a card's `number`, an API key's `value`. */
export function innerSecret(key: string, { fields }: Shape): string | undefined {
  if (fields.has('value') && isAlwaysSecret(key)) return 'value';
  const number = ['number', 'numero', 'Number'].find((name) => fields.has(name));
  return number && isCard(key, fields.keys()) ? number : undefined;
}
