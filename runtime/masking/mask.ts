// The one place that masks. It walks a request's values or a reply, and goes by what the tool declares, what the
// owner's rules hide, and the names and looks of what is there.
import type { Call, CallArguments, FieldPath, ToolDeclaration } from '../core/declaration/tool.js';
import { MASK } from '../core/field-path.js';
import {
  isContainer,
  isObject,
  type JsonObject,
  mapChildren,
  nestsDeeperThan,
  stringifyJson,
  tryParseJson,
} from '../core/json.js';
import { type Hint, isCard, isSecretAmong, isSecretName, looksSecret, type Name, nameOf } from './names.js';
import { scrub } from './scrub.js';
import { maskTable, maskText, type TextJudge } from './text.js';

const MAX_JSON_TEXT_LENGTH = 1_000_000;
const MAX_JSON_TEXT_DEPTH = 64;
const CARD_NUMBER = /^[2-6](?:[ -]?\d){12,18}$/;
const SESSION_COOKIE = /sess|sid$|auth/;
const SECRET_TYPE = /^(secure_?string|secret(_text)?|password|sensitive|encrypted)$/i;

/** A Kubernetes Secret, which may turn up in any API that keeps manifests. */
const isManifestData = (holder: JsonObject, key: string): boolean =>
  (key === 'data' || key === 'stringData') && holder.kind === 'Secret';

/** Paths in which `*` stands for any key, and `**` for any number of them. */
class Paths {
  readonly #lasts: Set<string>;
  readonly #hasWildEnd: boolean;
  readonly #pattern: RegExp;

  constructor(paths: readonly FieldPath[]) {
    this.#lasts = new Set(paths.map((path) => nameOf(path).last));
    this.#hasWildEnd = [...this.#lasts].some((last) => last.includes('*'));
    const wildcards: Record<string, string> = { '**.': '(?:.*\\.)?', '**': '.*', '*': '[^.]*' };
    const sourceOf = (path: FieldPath): string =>
      path.replace(/\*\*\.?|\W/g, (mark) => wildcards[mark] ?? (mark < '\x80' ? `\\${mark}` : mark));
    this.#pattern = new RegExp(`^(?:${paths.map(sourceOf).join('|')})$`, 'is');
  }

  has(trail: string[], { last }: Name): boolean {
    return this.#lasts.size > 0 && (this.#hasWildEnd || this.#lasts.has(last)) && this.#pattern.test(trail.join('.'));
  }
}

const NO_PATHS = new Paths([]);
const toolPaths = new WeakMap<ToolDeclaration, { declared: Paths; revealed: Paths }>();
const hiddenPaths = new WeakMap<readonly FieldPath[], Paths>();

/** What a listing is paged by stays readable, whatever it is called. */
function pathsOf(tool: ToolDeclaration): { declared: Paths; revealed: Paths } {
  const known = toolPaths.get(tool);
  if (known) return known;
  const { request = [], reply = [], reveal = [] } = tool.safety.secrets ?? {};
  const { in: place = 'query', parameter, next, header } = (tool.reply?.paging ?? {}) as Record<string, string>;
  const paging = [parameter && `${place}.${parameter}`, next && `reply.${next}`, header && `reply-headers.${header}`];
  const paths = {
    declared: new Paths([...request, ...reply.map((path) => `reply.${path}`)]),
    revealed: new Paths([...reveal, ...paging.filter((path) => path !== undefined), 'reply-headers.link']),
  };
  toolPaths.set(tool, paths);
  return paths;
}

/**
 * - `whole`: in a store of secrets, where all is secret that does not describe one.
 * - `record`: in a secret's own record, such as an API key's, where its `value` is the secret.
 * - `revealed`: only the owner's rules still apply.
 */
type Scope = 'plain' | 'whole' | 'record' | 'revealed';

export interface MaskOptions {
  tool?: ToolDeclaration;
  /** What the owner's rules hide. Nothing reveals these. */
  hide?: readonly FieldPath[];
  /** In an error, the sentence under `password` says what is wrong with it. */
  inError?: boolean;
}

export interface Found {
  path: FieldPath;
  value: string;
  /** Only the owner's rules mask it. */
  isHidden: boolean;
}

/** Masks values, and keeps what it took out of them. */
export class Masker {
  readonly found: Found[] = [];
  readonly #trail: string[] = [];
  readonly #declared: Paths;
  readonly #revealed: Paths;
  readonly #hidden: Paths;
  /** The id of the record at hand. A token that equals it names the record. */
  #id: unknown;
  #isRevealed = false;

  constructor(private readonly options: MaskOptions) {
    const { tool, hide } = options;
    ({ declared: this.#declared, revealed: this.#revealed } = tool
      ? pathsOf(tool)
      : { declared: NO_PATHS, revealed: NO_PATHS });
    if (hide && !hiddenPaths.has(hide)) hiddenPaths.set(hide, new Paths(hide));
    this.#hidden = (hide && hiddenPaths.get(hide)) ?? NO_PATHS;
  }

  /** `part` opens the value's paths: `body`, `query`, `reply`. The value itself is never changed. */
  mask<T>(part: string, value: T): T {
    const isStored = this.options.tool?.safety.secrets?.whole && /^(body|reply)$/.test(part) && !this.options.inError;
    this.#id = undefined;
    return this.#field({}, part, value, isStored ? 'whole' : 'plain') as T;
  }

  maskTable(text: string): string {
    return maskTable(text, this.#isNamed, this.#judge);
  }

  #field(holder: JsonObject, key: string, value: unknown, scope: Scope): unknown {
    if (value === null || value === undefined) return value;
    const name = nameOf(key);
    const trail = this.#trail;
    trail.push(key);
    let masked: unknown;
    if (this.#hidden.has(trail, name)) masked = this.#take(value, true);
    else if (scope === 'revealed' || this.#revealed.has(trail, name))
      masked = this.#value(value, undefined, name, 'revealed');
    else if (this.#declared.has(trail, name) && !this.#isVerdict(value)) masked = this.#take(value, false);
    else if (name.role === 'content' && this.#isLabelHidden(holder)) masked = this.#take(value, true);
    else if (isManifestData(holder, key) && isObject(value))
      masked = mapChildren(value, (each) => this.#take(each, false));
    else masked = this.#value(value, this.#hintOf(holder, name, value, scope), name, scope);
    trail.pop();
    return masked;
  }

  /** A field may be secret for the company that it keeps. */
  #hintOf(holder: JsonObject, name: Name, value: unknown, scope: Scope): Hint | undefined {
    if (name.hint === 'cursor') return name.hint;
    if (scope === 'whole' && !name.describes && !isContainer(value)) return 'secret';
    if (scope === 'record' && (name.role === 'content' || (name.hint && !('value' in holder)))) return 'secret';
    if (name.role === 'number' && CARD_NUMBER.test(String(value)))
      return isCard(this.#trail.at(-2) ?? '', Object.keys(holder)) ? 'secret' : undefined;
    if (isSecretAmong(name, holder) || (this.#trail[0] === 'cookies' && SESSION_COOKIE.test(name.last)))
      return 'secret';
    if (name.role !== 'content') return name.hint;
    for (const [key, sibling] of Object.entries(holder)) {
      const { role } = nameOf(key);
      if (role === 'flag' && sibling === true) return 'secret';
      if (role !== 'label' || typeof sibling !== 'string') continue;
      if (SECRET_TYPE.test(sibling)) return 'secret';
      // A product may be called "The Secret", and its `value` is then a price.
      const isPrice = sibling.includes(' ') && /^[\d.,]+$/.test(String(isContainer(value) || value));
      if (isSecretName(sibling) && !isPrice) return nameOf(sibling).hint;
    }
    return undefined;
  }

  #value(value: unknown, hint: Hint | undefined, name: Name, scope: Scope): unknown {
    if (typeof value === 'string') {
      if (this.#isSecret(hint, value)) return this.#take(value, false);
      return hint === 'cursor' ? value : this.#text(value, scope);
    }
    // A number under `passwords` counts them, and a 0 or a 1 is a flag.
    if (!isContainer(value))
      return hint === 'secret' && !name.isPlural && Number(value) > 1 ? this.#take(value, false) : value;
    if (Array.isArray(value)) return this.#items(value, hint, name, scope);
    if (scope === 'revealed' || scope === 'whole') return this.#fields(value, scope);
    if (hint !== 'secret' && hint !== 'token') return this.#fields(value, 'plain');
    // `"secrets": { "DB": "…" }` is a store, and `"api_key": { "id": 1, "value": "…" }` a record.
    const isStore = /(secrets|passwords|credentials)$/.test(name.last) && name.isPlural;
    return this.#fields(value, isStore ? 'whole' : 'record');
  }

  #items(items: unknown[], hint: Hint | undefined, name: Name, scope: Scope): unknown[] {
    const [label, second] = items;
    // A header or a variable as a pair.
    const isPair = items.length === 2 && typeof label === 'string' && typeof second === 'string' && scope === 'plain';
    const own = scope === 'whole' && !name.describes ? 'secret' : hint;
    const one = name.isPlural ? { ...name, isPlural: false } : name;
    let copy: unknown[] | undefined;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      const paired =
        isPair && index === 1 && !own && !isSecretName(second) && !/[\s=]/.test(label) ? nameOf(label).hint : undefined;
      const masked = this.#value(item, paired ?? own, one, scope);
      if (masked === item) continue;
      copy ??= [...items];
      copy[index] = masked;
    }
    return copy ?? items;
  }

  #fields(holder: JsonObject, scope: Scope): JsonObject {
    const outerId = this.#id;
    this.#id = holder.id ?? outerId;
    let copy: JsonObject | undefined;
    for (const key of Object.keys(holder)) {
      const value = holder[key];
      const masked = this.#field(holder, key, value, scope);
      if (masked === value) continue;
      copy ??= { ...holder };
      copy[key] = masked;
    }
    this.#id = outerId;
    return copy ?? holder;
  }

  /** An API may keep a payload as JSON text, and a secret in it is no less a secret. */
  #text(text: string, scope: Scope): string {
    const mayBeJson = text.length <= MAX_JSON_TEXT_LENGTH && (text[0] === '{' || text[0] === '[');
    const parsed = mayBeJson ? tryParseJson(text) : undefined;
    if (parsed !== undefined && !nestsDeeperThan(parsed, MAX_JSON_TEXT_DEPTH)) {
      const masked = this.#value(parsed, undefined, nameOf(''), scope);
      return masked === parsed ? text : stringifyJson(masked);
    }
    this.#isRevealed = scope === 'revealed';
    return maskText(text, this.#isNamed, this.#judge);
  }

  readonly #isNamed = (key: string): boolean => isSecretName(key) || this.#hides(key);

  readonly #judge: TextJudge = {
    secret: (value) => (this.#isRevealed ? value : this.#take(value, false)),
    named: (key, value) => {
      if (this.#hides(key)) return value && this.#take(value, true);
      return this.#isSecret(nameOf(key).hint, value) ? this.#judge.secret(value) : value;
    },
  };

  #hides(key: string): boolean {
    return this.#hidden.has([...this.#trail, key], nameOf(key));
  }

  #isLabelHidden(holder: JsonObject): boolean {
    if (this.#hidden === NO_PATHS) return false;
    return Object.entries(holder).some(
      ([key, label]) => nameOf(key).role === 'label' && typeof label === 'string' && this.#hides(label),
    );
  }

  #isSecret(hint: Hint | undefined, value: string): boolean {
    return looksSecret(hint, value) && !this.#isVerdict(value) && (hint === 'secret' || value !== this.#id);
  }

  #isVerdict(value: unknown): boolean {
    return (
      this.options.inError === true &&
      [value]
        .flat()
        .every((each) => typeof each === 'string' && /^\p{L}+( \S+)+$/u.test(each) && !/^(Bearer|Basic) /.test(each))
    );
  }

  #take(value: unknown, isHidden: boolean): string {
    if (isContainer(value)) for (const inner of Object.values(value)) this.#take(inner, isHidden);
    else if (typeof value !== 'boolean' && value !== null && value !== MASK)
      this.found.push({ path: this.#trail.slice(1).join('.'), value: String(value), isHidden });
    return MASK;
  }
}

function maskParts({ args }: Call, masker: Masker): CallArguments {
  return Object.fromEntries(Object.entries(args).map(([part, value]) => [part, masker.mask(part, value)]));
}

/** A call's values as a person or a model may see them. */
export function maskArguments(call: Call, hide?: readonly FieldPath[]): CallArguments {
  const masker = new Masker({ tool: call.tool, hide });
  const masked = maskParts(call, masker);
  const secrets = masker.found.map(({ value }) => value);
  // The path and query stay as they are, so that a person still sees which record is meant.
  return { ...masked, ...(masked.body !== undefined && { body: scrub(masked.body, secrets) }) };
}

/** The secrets among a call's values, which a reply may repeat. */
export function secretsIn(call: Call, hide?: readonly FieldPath[]): string[] {
  const masker = new Masker({ tool: call.tool, hide });
  maskParts(call, masker);
  return masker.found.map(({ value }) => value);
}

/** Exactly eight, so that a card that the API has masked, or a rule in Markdown, is not taken for ours. */
const OUR_MASK = /(?<!\*)\*{8}(?!\*)/;

export function holdsMask(value: unknown): boolean {
  if (typeof value === 'string') return value.includes(MASK) && OUR_MASK.test(value);
  return isContainer(value) && Object.values(value).some(holdsMask);
}
