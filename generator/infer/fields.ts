// The values that a call may have, and those of them that make a mild operation grave.
import type { ApproveWhen, ValueRef } from '../../runtime/core/declaration/safety.js';
import { memoise } from '../memoise.js';
import { snakeCase, splitWords } from '../names.js';
import type { Endpoint } from '../normalise/endpoint.js';
import type { Shape, Shapes } from '../normalise/shapes.js';
import * as is from './vocabulary.js';

export interface Field {
  ref: ValueRef;
  /** Its own key, in snake case. */
  name: string;
  /** How far it is inside the body, not counting a wrapper such as `data.attributes`. */
  depth: number;
  /** No call is without it. */
  required: boolean;
  shape: Shape;
}

const MAX_DEPTH = 2;
const MAX_FIELDS = 400;
const WRAPPER = /^(data|attributes|relationships|properties|spec|settings|config|options|params|input|payload)$/;

const nameOf = memoise(snakeCase);

export function fieldsOf({ parameters, body }: Endpoint, requiredOnly: boolean, shapes: Shapes): Field[] {
  const fields = parameters
    .filter(({ location, required }) => (location === 'query' || location === 'path') && (required || !requiredOnly))
    .map(({ location, name, schema, required }): Field => {
      return { ref: `${location}.${name}`, name: nameOf(name), depth: 0, required, shape: shapes.of(schema) };
    });
  const holders = body ? [{ ref: 'body', depth: 0, required: true, shape: shapes.of(body.schema) }] : [];
  const seen = new Set<unknown>();
  // Breadth first, so that the limit drops the deepest.
  for (const holder of holders) {
    for (const [key, schemas] of holder.shape.fields) {
      const required = holder.required && holder.shape.parts.some((part) => part.required?.includes?.(key));
      for (const schema of schemas) {
        const shape = shapes.of(schema);
        if (shape.parts.some(({ readOnly }) => readOnly)) continue;
        const field = { ref: `${holder.ref}.${key}`, name: nameOf(key), depth: holder.depth, required, shape };
        fields.push(field);
        const depth = field.depth + (WRAPPER.test(field.name) || holder.shape.fields.size === 1 ? 0 : 1);
        if (shape.fields.size === 0 || depth > MAX_DEPTH || seen.has(schema) || fields.length > MAX_FIELDS) continue;
        seen.add(schema);
        holders.push({ ...field, depth });
      }
    }
  }
  return fields;
}

export const choicesOf = ({ shape }: Field): string[] => [
  ...new Set(shape.parts.flatMap((part): unknown[] => part.enum ?? [part.const]).filter((v) => typeof v === 'string')),
];

export const descriptionOf = ({ shape }: Field): string => shape.parts.map((part) => part.description ?? '').join(' ');

/** All that the call can change is what a record is called. */
export function onlyRenames(fields: Field[]): boolean {
  const names = fields.flatMap(({ ref, name }) => (ref.startsWith('path.') ? [] : name));
  return (
    names.length > 0 &&
    names.every((name) => /^(((display|friendly)_)?name|title|description|labels?|tags|notes?|comment)$/.test(name))
  );
}

export const ACTION_FIELD = /^(action|action_type|operation|op|command|cmd|state_event|transition|acao|operacao)$/;
export const AMOUNT_FIELD = /^(\w+_)?(amount|valor|quantia|cents)(_\w+)?$/;

const FLAG = '(is_|make_|mark_|set_)?';

/** What a field's name says that it decides. The first that fits counts. */
const KINDS = Object.entries({
  action: ACTION_FIELD,
  state: /^(\w+_)?(status|state|situacao)$/,
  visibility: /^(visibility|privacy|access_level|visibilidade)$/,
  // Grave when true.
  power: `${FLAG}(\\w+_)?(admin|administrator|superuser|super_user|staff|owner|root|privileged|sudo|moderator)`,
  force:
    /^(force|overwrite|purge|cascade|delete|destroy|cancel|refund|cancelar|excluir)(_\w+)?$|^(auto_)?(charge|pay)_now$/,
  shut: `${FLAG}(deleted|disabled|suspended|banned|blocked|revoked|cancell?ed|paused|deactivated|restricted|in_trash|trashed|public|published|prohibit_login|excluido|cancelado|bloqueado|suspenso|publico|maintenance(_mode)?|archived|locked)`,
  // Grave when it has a date.
  end: /^(deleted|cancell?ed|cancel|revoked|suspended|disabled|terminated|banned)_(at|on)$/,
  // Grave when false.
  open: `${FLAG}(private|active|enabled|protected|ativo|(require|enforce)_\\w+)`,
  // Grave whenever they are given.
  access:
    /^(\w+_)?(roles?|permissions?|privileges?|acls?|scopes|policies|grants|password|passwd|senha|owner|(ssh|public|private|authorized)_?keys?|(white|allow)_?list|(allowed|trusted)_(ips?|origins|hosts|domains|users))(_ids?|_names?)?$|^(access|read|write|admins|members|collaborators|shared_link|secret|credentials|(is_)?(mfa|2fa|two_factor)\w*)$/,
  code: /^(\w+_)?(script|source_code|sql|shell|entrypoint|user_data|cloud_init|bytecode|commands?)$/,
  address: /^((webhook|hook|forward|forwarding|push|notify|notification)_(url|uri|to|address|email)|redirect_ur[il]s)$/,
  payee:
    /^(iban|account_number|routing_number|bank_account|external_account|pix_key|chave_pix|card_(token|number)|credit_limit|payout_\w+)$/,
  terms: /^(plan|tier|instance_type|machine_type|replicas|node_count|retention\w*)(_id)?$/,
  login: /^(new_)?(e_?mail(_address)?|login(_name)?|user_?name|groups?(_ids)?)$/,
}).map(([kind, pattern]) => [kind, typeof pattern === 'string' ? new RegExp(`^${pattern}$`) : pattern] as const);

const kindOf = memoise((name) => KINDS.find(([, pattern]) => pattern.test(name))?.[0] ?? '');

const ENDED =
  /^(deleted?|removed?|destroyed|purged|cancel(l?ed)?|terminated?|revoked?|void(ed)?|refund(ed)?|expired?|disabled?|deactivated?|inactive|suspend(ed)?|blocked|banned|stop(ped)?|paused?|off|trash(ed)?|(cancelad|encerrad|excluid|estornad|bloquead|inativ|suspens)[oa])$/;
/** These end or commit something too, unless it is a light thing such as an issue. */
const SETTLED = /^(closed?|archived?|rejected|declined|approved|paid|captured|published|authori[sz]ed|pago|aprovado)$/;
/** For a state whose values the contract does not list. */
const USUAL_ENDS = ['deleted', 'cancelled', 'terminated', 'revoked', 'refunded', 'suspended', 'disabled'];
/** These are grave under any name, as in `stage: deleted` and `kind: admin`. */
const LAST_STAGE = /^(deleted|cancell?ed|terminated|revoked|suspended|banned)$/i;
const HIGH_RANK = /^((super|site|org)[_ ]?)?(admin|administrator|superuser|owner|root)$/i;
const EXPOSED = /public|everyone|anyone|open|world|all|internal|unlisted/i;

const isMildAction = (value: string): boolean => {
  const words = splitWords(value);
  const isMild = (word: string): boolean =>
    [is.READS, is.COMPUTES, is.CREATES, is.UPDATES, is.MILD_ACTS].some((list) => list(word));
  const isGrave = (word: string): boolean =>
    [is.LOSES, is.STOPS, is.GRANTS, is.RUNS, is.MONEY, is.ACCESS].some((list) => list(word));
  return words.some(isMild) && !words.some(isGrave);
};

export interface Target {
  /** It changes a record that exists. */
  isUpdate: boolean;
  /** An issue, a comment or the like. */
  isLight: boolean;
  /** A user or an account. */
  isPrincipal: boolean;
  /** A server, a network or the like, or its settings. */
  isSystem: boolean;
  isHook: boolean;
}

type Test = Omit<ApproveWhen, 'value'>;

const among = (values: string[]): Test | undefined => (values.length > 0 ? { in: values } : undefined);

/** Where a webhook sends its data, or what it runs. */
const HOOK_FIELD = /(^|_)(url|uri|endpoint|address|target)$|^(config|content)$/;
const COSMETIC =
  /(^|_)(id|uuid|name|title|description|labels?|tags?|notes?|comments?|metadata|annotations|colou?r|icon|slug|version|etag|at|kind|links?)$/;

/** It may change how a system behaves. A wrapper is judged by what it holds. */
const isSetting = ({ ref, name, depth, shape }: Field): boolean =>
  ref.startsWith('body.') &&
  depth === 0 &&
  !COSMETIC.test(name) &&
  !/\.(metadata|labels|tags)\./.test(ref) &&
  !(WRAPPER.test(name) && shape.fields.size > 0);

function graveStates(field: Field, isLight: boolean): Test | undefined {
  const choices = choicesOf(field);
  if (choices.length === 0 && (field.name.includes('_') || !field.shape.types.has('string'))) return undefined;
  if (field.depth > 0) {
    // A part of the record may be switched off, but not ended. Its `state` is as often part of an address.
    const known = choices.length === 0 && field.name === 'status' ? ['deleted'] : choices;
    return among(known.filter((choice) => LAST_STAGE.test(choice)));
  }
  const ends = (word: string): boolean => ENDED.test(word) || (!isLight && SETTLED.test(word));
  if (choices.length > 0) return among(choices.filter((choice) => splitWords(choice).some(ends)));
  const described = splitWords(descriptionOf(field)).filter((word) => /ed$|^void$|^inactive$/.test(word) && ends(word));
  return { in: [...new Set([...(isLight ? ['deleted'] : USUAL_ENDS), ...described])] };
}

/** For a field whose name says nothing. */
function graveChoices(field: Field, { isUpdate, isPrincipal }: Target): Test | undefined {
  if (field.depth > 0 || field.shape.types.has('array') || /event|reason|filter|trigger/.test(field.name))
    return undefined;
  const ranks = isPrincipal || /user|member|account|level|rank/.test(field.name);
  return among(
    choicesOf(field).filter((each) => (isUpdate && LAST_STAGE.test(each)) || (ranks && HIGH_RANK.test(each))),
  );
}

function testFor(field: Field, target: Target): Test | undefined {
  const { isUpdate, isLight, isPrincipal, isSystem, isHook } = target;
  const kind = isHook && HOOK_FIELD.test(field.name) && field.shape.fields.size === 0 ? 'address' : kindOf(field.name);
  if (!kind) return isSystem && isUpdate && isSetting(field) ? {} : graveChoices(field, target);
  const { types } = field.shape;
  const choices = choicesOf(field);
  const isFlag = types.has('boolean') || types.size === 0 || choices.some((each) => /^(true|yes)$/i.test(each));
  const isOwn = field.depth === 0;
  if (kind === 'action') {
    // A list with these names what has happened, and orders nothing.
    if (choices.some((choice) => /(created|updated|deleted|failed)$/i.test(choice))) return undefined;
    const isMild = (choice: string): boolean =>
      isMildAction(choice) || (isLight && (is.ARRANGES(choice) || is.LIGHT_ACTS(choice)));
    if (choices.length > 0) return among(choices.filter((choice) => !isMild(choice)));
    // What JSON Patch replaces is judged by its path.
    const mild = ['create', 'add', 'update', ...(field.name === 'op' ? ['replace', 'test'] : [])];
    return isOwn && types.has('string') ? { notIn: mild } : undefined;
  }
  if (field.ref.startsWith('path.') && kind !== 'state') return undefined;
  if (kind === 'power' && isFlag) return { in: [true] };
  if (kind === 'force') return isFlag ? { in: [true] } : undefined;
  // A new thing's own password lets nobody into anything that exists.
  if (!isUpdate && /pass|senha|secret|credentials|owner/.test(field.name)) return undefined;
  if (/^(read|write)$/.test(field.name) && !types.has('array')) return undefined;
  if (kind === 'access' || kind === 'code' || kind === 'address')
    return isLight || (!isOwn && !isUpdate && kind !== 'code') ? undefined : {};
  if (!isUpdate) return undefined;

  if (kind === 'state') return graveStates(field, isLight);
  if (kind === 'end') return isOwn ? { notIn: [''] } : undefined;
  const isDecisive = isOwn || /(public|private|deleted)$/.test(field.name);
  if (kind === 'visibility')
    return choices.length > 0 ? among(choices.filter((each) => EXPOSED.test(each))) : { notIn: ['private'] };
  if (kind === 'shut')
    return isFlag && isDecisive && !(isLight && /archived|locked/.test(field.name)) ? { in: [true] } : undefined;
  if (kind === 'open') return isFlag && isDecisive ? { in: [false] } : undefined;
  if (kind === 'login') return isPrincipal && isOwn ? {} : undefined;
  return isLight || (!isOwn && kind !== 'payee') ? undefined : {};
}

/** For an update whose body the contract does not describe. */
const USUAL_RULES: ApproveWhen[] = [
  { value: 'body.status', in: USUAL_ENDS },
  { value: 'body.state', in: USUAL_ENDS },
  { value: 'body.admin', in: [true] },
  { value: 'body.private', in: [false] },
  { value: 'body.public', in: [true] },
  { value: 'body.visibility', in: ['public'] },
  { value: 'body.active', in: [false] },
  { value: 'body.disabled', in: [true] },
  { value: 'body.deleted', in: [true] },
  { value: 'body.role' },
  { value: 'body.roles' },
  { value: 'body.permissions' },
  { value: 'body.password' },
];

export interface GraveValues {
  rules: ApproveWhen[];
  /** A value that every call has, and that is grave whatever it is. */
  always?: ValueRef;
}

export function graveValues(fields: Field[], hasOpenBody: boolean, target: Target): GraveValues {
  const rules = new Map<ValueRef, ApproveWhen>();
  let always: ValueRef | undefined;
  for (const field of fields) {
    const test = testFor(field, target);
    if (!test) continue;
    // A rule on a whole object covers its fields.
    const holder = rules.get(field.ref.slice(0, field.ref.lastIndexOf('.')));
    if (holder && !holder.in && !holder.notIn) continue;
    const earlier = rules.get(field.ref);
    const rule = { value: field.ref, ...test };
    if (rule.in && earlier?.in) rule.in = [...new Set([...earlier.in, ...rule.in])];
    if (!earlier || earlier.in) rules.set(field.ref, rule);
    const isAlone = fields.length === 1 || fields.every(({ ref }) => ref === field.ref || ref.startsWith('path.'));
    const fitsAll = test.in ? test.in.length === choicesOf(field).length : !test.notIn;
    if (fitsAll && field.depth === 0 && (field.required || isAlone)) always ??= field.ref;
  }
  return {
    rules: [...rules.values(), ...(hasOpenBody && target.isUpdate && !target.isLight ? USUAL_RULES : [])],
    always,
  };
}
