import { snakeCase } from '../names.js';
import type { Shape } from '../normalise/shapes.js';

/** The end of a field's name in snake case, in English and Portuguese. */
const SECRET_NAME = new RegExp(
  `(^|_)(${[
    'password|passwd|passphrase|passcode|senha|secret|segredo',
    '(password|senha)_?(confirm|confirmation|confirmacao|repeat|atual|nova|antiga|[12])',
    'cvv2?|cvc2?|csc|cvn|security_code|card_code|codigo_(de_)?seguranca|(card|new|old|current|user)_pin|pin_code|cryptogram',
    'card_?(number|num|no)|cc_number|numero_(do_)?cartao|cartao_numero|track_?[12](_data)?',
    '(secret|private|signing|api|hmac|encryption|master|access|session|application)_?key|keytab|secret_(value|token)|chave_(privada|secreta)',
    '(access|refresh|id|auth|authori[sz]ation|api|bearer|session|oauth|bot|subject|actor|personal)_?token|token_(de_)?acesso',
  ].join('|')})$|^(pan|pin|pwd)$`,
);

const NOT_THE_SECRET = /^(has|is|use|uses|masked|redacted|truncated|public|require|requires)_/;
const DESCRIBED_AS_SECRET =
  /\b(auth\w*|access|bearer|api|secret|secure)\W+(\w+ )?token|^(the |an? )?(\w+ ){0,2}secret\b|value of the (\w+ )?(key|secret)\b|token de (acesso|autentica)/i;
const CARD_COMPANION = /^(cv[cvn]2?|security_code|exp(iry|iration)?_?(month|year)|expiry|card_?holder.*|holder_name)$/;

const verdicts = new Map<string, boolean>();

export function isSecretName(key: string): boolean {
  let verdict = verdicts.get(key);
  if (verdict === undefined) {
    const name = snakeCase(key);
    verdict = SECRET_NAME.test(name) && !NOT_THE_SECRET.test(name);
    verdicts.set(key, verdict);
  }
  return verdict;
}

/** A flag, a choice from a list or an object holds no secret of its own, whatever it is called. */
function isFreeValue({ types, fields, parts }: Shape): boolean {
  if (fields.size > 0) return false;
  const isOpen = (part: Shape['parts'][number]): boolean => part.type !== undefined && !part.enum && !('const' in part);
  return types.size === 0 || ((types.has('string') || types.has('integer')) && parts.some(isOpen));
}

/** Such a key given as a UUID refers to a stored key. */
const isKeyReference = (key: string, { parts }: Shape): boolean =>
  /(signing|encryption)_?key$/i.test(key) && parts.some(({ format }) => format === 'uuid');

/** A bare `token` is more often a page's or a record's than a credential, so its description must say so. */
export function isSecretField(key: string, shape: Shape): boolean {
  const isNamed =
    isSecretName(key) ||
    shape.parts.some(({ format }) => format === 'password') ||
    (/^(token|key|value)$/.test(key) &&
      shape.parts.some(({ description = '' }) => DESCRIBED_AS_SECRET.test(description)));
  return isNamed && isFreeValue(shape) && !isKeyReference(key, shape);
}

/** A field that is a secret only for what holds it: a card's `number`, an API key's `value`. */
export function innerSecret(key: string, { fields }: Shape): string | undefined {
  if (fields.has('value') && isSecretName(key)) return 'value';
  const number = ['number', 'numero', 'Number'].find((name) => fields.has(name));
  if (!number) return undefined;
  const isCard =
    /(^|_)(card|cartao)$/.test(snakeCase(key)) ||
    [...fields.keys()].some((name) => CARD_COMPANION.test(snakeCase(name)));
  return isCard ? number : undefined;
}
