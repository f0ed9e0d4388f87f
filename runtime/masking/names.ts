// What a field's name, in English or Portuguese, says about its value. The compiler asks this of a contract's fields,
// and the host of whatever is there at run time.

/**
 * - `secret`: whatever the value is.
 * - `token`, `key`, `authorization`, `login`: a secret if the value looks like one.
 * - `cursor`: a paging token or link, which stays readable whatever it looks like.
 */
export type Hint = 'secret' | 'token' | 'key' | 'authorization' | 'login' | 'cursor';

export interface Name {
  /** In lower case, and after its last dot. Paths are looked up by it. */
  last: string;
  hint?: Hint;
  isPlural: boolean;
  /**
   * - `content` holds what a `label` beside it names, as in `{ "name": "API_KEY", "value": "…" }`.
   * - `flag` says whether that content is secret.
   * - `number` may be a card's, where its holder is a `card` or has a `cardField`.
   */
  role?: 'content' | 'label' | 'flag' | 'number' | 'card' | 'cardField';
  /** It is a secret where its holder has a field of such a name. */
  beside?: RegExp;
  /** It tells a stored secret from another, and is none itself. */
  describes: boolean;
}

const anyOf = (...patterns: string[]): string => `(?:${patterns.join('|')})`;
const endingIn = (...patterns: string[]): RegExp => new RegExp(`(?:^|_)${anyOf(...patterns)}s?$`);

/** Earlier ones win. Each is tried on the name in snake case, less an ending that says how or where the value is kept. */
const HINTS: [RegExp, Hint | undefined][] = [
  [/^(has|is|uses?|masked|redacted|truncated|public|publishable|requires?|num|total|max|min)_/, undefined],
  [
    endingIn(
      '(page|next|prev|previous|continuation|pagination|paging|sync|cursor|resume|start|starting|skip|delta|scroll|forward|backward)_?token',
      'cursor|marker|bookmark|continuation|(next|prev|previous)(_?page)?(_?(url|uri|link|key))?|last_evaluated_key|start_key',
    ),
    'cursor',
  ],
  [
    endingIn(
      '[a-z]*(password|passwd|passphrase|secret)|passcode|senha|segredo|pwd|psk|mnemonic|seed_phrase|(set_)?cookie',
      '(db|smtp|mail|user|admin|root|auth|ftp|ssh|bind|proxy|redis|mysql|postgres|pg|key|store)_?(pass|pw)',
      '(password|senha)_?(confirm|confirmation|confirmacao|repeat|atual|nova|antiga)',
      'cvv|cvc|csc|cvn|security_code|card_code|codigo_(de_)?seguranca|(card|new|old|current|user)_pin|pin_code|cryptogram',
      'card_?(number|num|no)|cc_number|numero_(do_)?cartao|cartao_numero|track_?[12](_data)?',
      '(secret|private|signing|api|hmac|encryption|master|access|session|application|unseal|recovery|root)_?key',
      'keytab|secret_key_base|secret_token|chave_(privada|secreta|(de_|da_)?api)|(recovery|backup|scratch)_code',
      '(access|refresh|id|auth|authori[sz]ation|api|bearer|session|oauth|bot|subject|actor|personal|root|private)_?token',
      'token_(de_)?acesso|dockerconfigjson|dockercfg',
    ),
    'secret',
  ],
  [/^(pan|pin|otp|totp)$/, 'secret'],
  // These stand for a card, a request or a version, and open nothing by themselves.
  [
    endingIn(
      '(card|payment|method|source|idempotency|idempotence|request|change|version|lock|device|base|quote)_?token',
      '(idempotency|idempotence|pix|public|pub|publishable|sort|partition|cache|foreign|primary|object|row|dedupe?)_?key',
    ),
    undefined,
  ],
  [
    endingIn(
      '[a-z]*token|jwt|pass|credential|credenciais',
      '(licen[sc]e|consumer|client|account|shared|stream|webhook|app|auth|admin|service|subscription|server|write)_?key',
    ),
    'token',
  ],
  [endingIn('authori[sz]ation'), 'authorization'],
  [/^auth$/, 'login'],
  [endingIn('key'), 'key'],
];

const ROLES: [RegExp, Name['role']][] = [
  [
    /^((parameter|option|setting|default|current|new|old|string|raw)_)?(values?|val|valor)$|^(content|plaintext)$/,
    'content',
  ],
  [
    /^((parameter|option|setting|header|field)_)?(name|key|variable|field|path|header|label|setting|id|type|nome|chave)$/,
    'label',
  ],
  [/^(is_)?(secret|sensitive|masked|secured?|encrypted|hidden)$/, 'flag'],
  [/^(number|numero)$/, 'number'],
  [/(^|_)(cards?|cartao)$/, 'card'],
  [/^(cv[cvn]2?|security_code|exp(iry|iration)?_?(month|year)|expiry|card_?holder.*|holder_name)$/, 'cardField'],
];

/** Vault's and Consul's credential, the private parts of a JSON Web Key, and a pair of access keys. */
const BESIDE: [RegExp, RegExp][] = [
  [/^secret_?id$/, /accessor|^role_?id$/i],
  [/^(d|p|q|dp|dq|qi|k)$/, /^kty$/],
  [/^(primary|secondary)_key$/, /^secondary_?key$/i],
];

const DESCRIBES = endingIn(
  'id|uuid|object|arn|name|nome|title|slug|path|namespace|type|kind|description|comment|status|state|visibility|scope|tag|label',
  'version|at|on|time|date|created|updated|ttl|duration|count|total|page|limit|size|offset|keys|error|warning|message',
);
const ENCODING =
  /(_(base_?64|b_?64|hex|pem|hash|digest|plain|plaintext|value|string|data|encrypted|raw|v\d|prod|live|test|dev|staging|old|new|current|previous|next))*_?\d*$/;

/** A map's keys are often ids, which say nothing and would crowd the real names out of the cache. */
const RECORD_ID = /^(?=.{0,8}\d)[a-z]{0,2}[\da-f-]{4,40}$/i;
const MAX_NAME_LENGTH = 100;
const MAX_CACHED_NAMES = 20_000;
const names = new Map<string, Name>();

function readName(key: string): Name {
  const name = key
    .slice(-MAX_NAME_LENGTH)
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3_$2$4')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '');
  const stem = name.replace(ENCODING, '');
  const hint = [stem, name].flatMap((each) => HINTS.filter(([pattern]) => pattern.test(each)))[0]?.[1];
  return {
    last: key.slice(key.lastIndexOf('.') + 1).toLowerCase(),
    // In an environment, `STRIPE_KEY` is a credential.
    hint: hint === 'key' && /^[A-Z\d_]+_KEY$/.test(key) ? 'token' : hint,
    isPlural: /[^s]s$/.test(stem),
    role: ROLES.find(([pattern]) => pattern.test(name))?.[1],
    beside: BESIDE.find(([pattern]) => pattern.test(name))?.[1],
    describes: DESCRIBES.test(name),
  };
}

/** Every key of every reply passes through here, so each name is read once. */
export function nameOf(key: string): Name {
  let name = names.get(key);
  if (name) return name;
  if (RECORD_ID.test(key)) return { last: key.toLowerCase(), isPlural: false, describes: false };
  name = readName(key);
  if (names.size >= MAX_CACHED_NAMES) names.clear();
  if (key.length <= MAX_NAME_LENGTH) names.set(key, name);
  return name;
}

/** Whether a header or a variable of this name is likely to hold a credential. */
export const isSecretName = (key: string): boolean => ![undefined, 'cursor'].includes(nameOf(key).hint);

/** A setting's state, a validator's verdict, a reference to a variable, or what the API has masked itself. */
const NO_SECRET =
  /^(|true|false|yes|no|on|off|none|null|required|optional|enabled|disabled|invalid|missing|expired|\$\{.*\}|\{\{.*\}\}|(bearer |basic )?[\d ]{0,8}[*•]{4,}[\d -]{0,6})$/i;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const LOOKS_SECRET: Record<Hint, (value: string) => boolean> = {
  secret: () => true,
  // Not a word, a phrase, a date, an address or a coin's contract.
  token: (value) =>
    value.length >= 8 && !/\s|^[A-Za-z]{8,15}$|^\d{4}-\d\d-\d\d|^https?:\/\/|^0x[\da-f]{40}$/i.test(value),
  // A key is more often a record's name, so only a long random one counts.
  key: (value) =>
    /^(?=.*\d)(?=.*[a-z])([a-z]+[_-]){0,3}[a-z\d+/]{32,}={0,2}$/i.test(value) &&
    !/\/[a-z]{4,}\/[a-z]{3,}\//.test(value),
  // In payments it is the id of a hold on a card.
  authorization: (value) => value.length >= 8 && !/^[a-z]{2,6}_\w+$|^[\dA-Z]+$/.test(value) && !UUID.test(value),
  // A user and a password in base64, as Docker and npm keep them.
  login: (value) => /^[\w+/]{8,}=*$/.test(value) && /^[!-~]+:[ -~]+$/.test(Buffer.from(value, 'base64').toString()),
  cursor: () => false,
};

export const looksSecret = (hint: Hint | undefined, value: string): boolean =>
  hint !== undefined && !NO_SECRET.test(value) && LOOKS_SECRET[hint](value);

/** Whether a field is a secret for the fields that are beside it. */
export const isSecretAmong = ({ beside }: Name, holder: object): boolean =>
  beside !== undefined && Object.keys(holder).some((key) => beside.test(key));

/** Whether the `number` among these fields is a card's. */
export const isCard = (holder: string, fields: Iterable<string>): boolean =>
  nameOf(holder).role === 'card' || [...fields].some((key) => nameOf(key).role === 'cardField');
