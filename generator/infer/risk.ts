// An operation is mild only on evidence. One that is grave, or that is not recognised, is destructive.
import { type ApproveWhen, type Carrier, isReadMethod, type Risk } from '../../runtime/core/declaration/safety.js';
import { type Evidence, hasField, idVerbs, isPlural, isVerb, objectIn, pathVerbs, verbsIn } from './evidence.js';
import { choicesOf, graveValues, type Target } from './fields.js';
import { moneyReason } from './money.js';
import { actingWord, readingWord } from './reads.js';
import * as is from './vocabulary.js';

export interface Verdict {
  risk: Risk;
  reason: string;
  /** It rests on little, so a reviewer should look at it first. */
  doubt?: boolean;
  /** These count wherever the gate is lower than approval. */
  approveWhen?: ApproveWhen[];
  carries?: Carrier;
}

/** What a write does, and to what. */
export interface Action extends Target {
  /** Those that the summary, the path, the id and the description state. */
  verbs: string[];
  /** What they are done to. */
  subject: string[];
  /** The nouns of that, without what only describes them: "label" in "user label". */
  heads: string[];
  /** It writes a note, a tag or the like. */
  annotates: boolean;
}

const SETTINGS = /^(settings?|configs?|configurations?|rules?|options|parameters|variables?|env|environment)$/;

export function actionOf(evidence: Evidence): Action {
  const { method, steps, last, id, headline, opening, endsWithId, sibling } = evidence;
  const inPath = pathVerbs(evidence);
  const verbs = [...verbsIn(headline), ...inPath, ...idVerbs(evidence).slice(0, 1), ...verbsIn(opening)].filter(isVerb);
  // In `/users/{id}/update` and `/servers/{id}/actions/start` the thing comes before the last step.
  const thing =
    steps.findLast(
      (step) =>
        !step.every(
          (word) => inPath.includes(word) || /^(bulk|batch)$/.test(word) || (/^actions?$/.test(word) && step !== last),
        ),
    ) ?? [];
  const object = objectIn(headline);
  const head = thing.findLast((word) => !isVerb(word) || is.ANNOTATIONS(word)) ?? thing.at(-1) ?? '';
  const [verb = ''] = verbs;
  const acts = inPath.some((word) => !is.UPDATES(word) && !is.CREATES(word) && last.length < 3 && word === last[0]);
  const setsRecord =
    method === 'PATCH' || (method === 'PUT' && !is.CREATES(verb) && (endsWithId || sibling !== undefined));
  const annotates =
    (is.ANNOTATIONS(head) && !thing.some(is.CODE) && !(head === 'metadata' && steps.flat().some(is.ACCESS))) ||
    (is.ANNOTATIONS(last.join()) && is.MILD_ACTS(last.join()));
  return {
    verbs,
    subject: [...thing, ...object, ...(thing.length === 0 ? id : [])],
    // A summary's object is the thing only where the path does not name one, or the summary says that it makes one.
    heads: [head, ...(thing.length === 0 || is.CREATES(verb) ? object.slice(-1) : [])],
    annotates,
    isUpdate: verbs.some(is.UPDATES) || (setsRecord && !acts),
    isLight: annotates || is.LIGHT(head) || (inPath.length > 0 && is.LIGHT(object.at(-1) ?? '')),
    isSystem:
      is.SYSTEMS(head) || (SETTINGS.test(head) && steps.flat().some((word) => is.SYSTEMS(word) || is.CODE(word))),
    isHook: thing.some(is.HOOKS),
    isPrincipal: is.PRINCIPALS(head) || /^(me|self|profile)$/.test(head),
  };
}

const GRAVE_VERBS: [is.Words, string][] = [
  [is.LOSES, 'may not be undone'],
  [is.STOPS, 'may stop a service'],
  [is.GRANTS, 'may change who has access'],
  [is.RUNS, 'may run code'],
];

const WARNING =
  /\birreversibl[ey]|\b(cannot|can't|can not) be (undone|reversed|recovered|reverted)|\bpermanently|\b(will|may) be (charged|billed|deleted|lost|erased|overwritten|destroyed|revoked)|\bincurs?\b|\bdowntime|\b(replaces?|overwrites?) (all|any|the entire|existing)\b|irrevers[ií]vel|n[aã]o pode ser desfeit/i;
const CREDENTIAL_FIELD = /^((api|access|secret|private)_(key|token)|(client_)?secret(_key)?|root_token)$/;
const REGION_FIELD = /^(region|location|zone|datacenter)(_id)?$/;
const SIZE_FIELD = /^(image|plan|size|flavor|sku|tier|(instance|machine|server|node)_type)(_id)?$/;
const SIGN_IN = /^(login|signin|(log|sign)s?_in|authenticate|authentication)$/;

const says = (word: string | undefined, what: string): string | undefined =>
  word && `"${word.replace('_', ' ')}" says that it ${what}.`;

function graveVerb(
  { steps, last, id, headline, endsWithId }: Evidence,
  { verbs, isLight }: Action,
): string | undefined {
  // A plural names records, as in `/blocks` and `/imports`. A loss counts wherever it stands.
  const others = [
    ...(endsWithId ? [] : last.filter((word) => !isPlural(word))),
    ...(isVerb(headline[0] ?? '') ? [] : headline.slice(0, 4)),
  ];
  const anywhere = [...steps.flat(), ...id].filter((word) => is.LOSES(word) && !is.WORKFLOW_ACTS(word));
  const counted = [...verbs, ...others, ...anywhere].filter((word) => !(isLight && is.WORKFLOW_ACTS(word)));
  for (const [list, what] of GRAVE_VERBS) {
    const reason = says(counted.find(list), what);
    if (reason) return reason;
  }
  return undefined;
}

function reachesMany({ id, last, fields }: Evidence, { verbs, subject, isUpdate }: Action): string | undefined {
  const sends = verbs.some(is.SENDS) || subject.some((word) => /^(sms|mms|e?mails|messages|push)$/.test(word));
  const word = [...subject, ...last, ...id].find(
    (each) => (sends && is.MANY(each)) || (!isUpdate && is.AUDIENCES(each)),
  );
  const takesMany = ({ name, shape }: Evidence['fields'][number]): boolean =>
    shape.types.has('array') &&
    /^(to|recipients|destinations|numbers|messages|personalizations|\w*(segment|list)s?_ids)$/.test(name);
  return (
    says(word, 'may reach many people') ??
    (sends && !isUpdate && fields.some(takesMany) ? 'It sends to a list of people.' : undefined)
  );
}

/** `/users/{id}/status` sets a standing, whatever its body is like. */
function setsStanding({ steps, last, headline: [verb = ''], endsWithId }: Evidence): string | undefined {
  const [parent = '', own = ''] = steps.length > 1 ? steps.slice(-2).map((step) => step.at(-1)) : [];
  const isHeld = [is.PRINCIPALS, is.SYSTEMS, is.COMMITMENTS].some((list) => list(parent));
  if (isHeld && /(status|state)$|^(type|level|power)$/.test(own))
    return `It sets the ${own} of a record in "${parent}".`;
  if (endsWithId && /^(add|assign|attach)s?$/.test(verb) && [parent, own].includes('teams'))
    return 'It gives a team access to something.';
  if (is.PRINCIPALS(parent) && /^(groups?|e?mails?)$/.test(own)) return says(own, 'may change who has access');
  return last.length > 1 && last.includes('public') ? says('public', 'may change who has access') : undefined;
}

function graveSubject(evidence: Evidence, action: Action): string | undefined {
  const { steps, headline, fields, hasOpenBody, endsWithId, followsId } = evidence;
  const { subject, heads, verbs, isUpdate, isLight, isHook } = action;
  const access = subject.find(is.ACCESS) ?? (isLight ? undefined : steps.flat().find(is.ACCESS));
  if (access) return says(access, 'may change who has access');
  const onlyMarks = [headline[0] ?? '', ...pathVerbs(evidence)].some(is.MILD_ACTS) && !verbs.some(is.UPDATES);
  if (isLight || onlyMarks) return undefined;
  const code = [...heads, ...subject.filter((word) => /^(script|cron)$/.test(word))].find(is.CODE);
  const always = says(code, 'may run code') ?? setsStanding(evidence);

  // An update whose fields are described is judged by them, unless it says who is in a group.
  const isDescribed = !hasOpenBody && fields.some(({ ref }) => !ref.startsWith('path.'));
  const listsMembers = !endsWithId && steps.length > 1 && heads.some((word) => /^(user|member)s$/.test(word));
  if (always || (isUpdate && isDescribed && !verbs.some(is.CREATES) && !listsMembers)) return always;
  if (isHook) return 'A webhook sends data to another address.';
  if (hasField(evidence, REGION_FIELD) && hasField(evidence, SIZE_FIELD))
    return 'It takes a region and a size, so it may cost money.';
  const issuesCredential =
    !isUpdate && !followsId && evidence.replyFields().some((name) => CREDENTIAL_FIELD.test(name));
  return (
    says(heads.find(is.PRINCIPALS), 'may change who has access') ??
    says(action.isSystem ? heads[0] : heads.find(is.SYSTEMS), 'may change a running service, or its cost') ??
    (issuesCredential ? 'Its reply has a credential.' : undefined)
  );
}

function graveReason(evidence: Evidence, action: Action): string | undefined {
  const byVerb = graveVerb(evidence, action);
  if (byVerb || action.annotates) return byVerb;
  const [warning] = WARNING.exec(evidence.prose) ?? [];
  return (
    moneyReason(evidence, action.isUpdate) ??
    reachesMany(evidence, action) ??
    graveSubject(evidence, action) ??
    (warning && `Its description says "${warning.toLowerCase()}".`)
  );
}

/** Why it is mild, or `undefined` where it is an action that is not recognised. */
function mildVerdict(evidence: Evidence, { verbs, isLight, annotates }: Action): Verdict | undefined {
  const { method, steps, last, headline, id, endsWithId, sibling, isCollection, declaresEffect } = evidence;
  const isWeighty = [...steps.flat(), ...objectIn(headline)].some((word) =>
    [is.SYSTEMS, is.CODE, is.PRINCIPALS, is.COMMITMENTS, is.MANY].some((list) => list(word)),
  );
  const isMild = (word: string): boolean =>
    [is.CREATES, is.UPDATES, is.MILD_ACTS, is.SENDS, is.COMPUTES, is.READS].some((list) => list(word)) ||
    (isLight && is.WORKFLOW_ACTS(word)) ||
    (!isWeighty && (is.ARRANGES(word) || is.MAY_COMPUTE(word)));
  const [first = '', next = ''] = headline;
  const isRecord = endsWithId || sibling !== undefined || isCollection || isPlural(last.at(-1));
  // "Frobnicate a widget" is not made mild by the shape of its path, nor `/widgets/{id}/frobnicate` by a generated id.
  if (!isVerb(first) && /^(an?|the|all)$/.test(next) && !isLight && !pathVerbs(evidence).some(isMild)) return undefined;
  const generated = !isRecord && id.at(-1) === 'create' && !verbsIn(headline).some(isMild) && !last.includes('create');
  const [verb] = generated ? verbs.filter((each) => each !== 'create') : verbs;
  const stated = [...verbsIn(headline).slice(0, 1), ...pathVerbs(evidence)].filter(isVerb);
  const isActOn = stated.some((word) => !isMild(word) && (word === first || last.length === 1));
  if (isActOn) return undefined;
  if (verb && isMild(verb))
    return {
      risk: 'write',
      reason: `"${verb.replace('_', ' ')}" is a mild act, and nothing says more.`,
      doubt: is.READS(verb) || is.COMPUTES(verb) || is.MAY_COMPUTE(verb),
    };
  if (annotates) return { risk: 'write', reason: 'It writes a note, a label or the like.' };
  const mayBeAct = method === 'POST' && evidence.followsId && !isPlural(last.at(-1));
  if ((isWeighty && mayBeAct) || (!isRecord && !declaresEffect && method !== 'PATCH')) return undefined;
  return { risk: 'write', reason: `By its path, the ${method} adds or changes a record.`, doubt: true };
}

/** The kind of call that it carries inside its own. */
function carrierOf(evidence: Evidence): Carrier | undefined {
  const { last, id, headline, fields } = evidence;
  const named = [...last, ...id, ...headline.slice(0, 6)].join(' ');
  const has = (pattern: RegExp): boolean => hasField(evidence, pattern);
  if (
    /\b(graph ?ql|gql)$/.test(last.join(' ')) ||
    (has(/^query$/) && (has(/^(variables|operation_name)$/) || /graph ?ql/.test(named)))
  )
    return 'graphql';
  if (
    has(/^jsonrpc$/) ||
    (has(/^method$/) && has(/^params$/) && !verbsIn(headline).some(is.UPDATES)) ||
    /\b(json ?)?rpc$/.test(last.join(' '))
  )
    return 'json-rpc';
  const isMethod = (field: Evidence['fields'][number]): boolean =>
    /^(http_)?(method|verb)$/.test(field.name) && !choicesOf(field).some((each) => !/^[a-z]{3,7}$/i.test(each));
  const holdsCalls =
    fields.some(isMethod) && fields.some(({ name }) => /^(relative_)?(url|uri|path|endpoint)$/.test(name));
  return holdsCalls && /\b(batch|bulk|composite|multi|proxy|requests?)\b/.test(last.join(' ')) ? 'batch' : undefined;
}

function judgeWrite(evidence: Evidence): Verdict {
  const action = actionOf(evidence);
  const { steps, last, headline, method } = evidence;
  const signsIn = SIGN_IN.test(last.join()) && method === 'POST' && action.verbs.every((verb) => SIGN_IN.test(verb));
  if (
    signsIn &&
    ![...steps.flat(), ...headline].some((word) => (is.ACCESS(word) && !word.startsWith('auth')) || word === 'as')
  )
    return { risk: 'write', reason: 'It signs in with what the caller already has.' };
  const { rules, always } = graveValues(evidence.fields, evidence.hasOpenBody, {
    ...action,
    isUpdate: action.isUpdate || evidence.endsWithId,
  });
  const reason = graveReason(evidence, action) ?? (always && `Every call has a grave value in ${always}.`);
  const verdict: Verdict = reason
    ? { risk: 'destructive', reason }
    : (mildVerdict(evidence, action) ?? {
        risk: 'destructive',
        reason: 'The action is not known to be mild.',
        doubt: true,
      });
  return { ...verdict, approveWhen: rules.filter(({ value }) => value !== always) };
}

/** `isWrite` says that the overlay treats it as one. */
export function inferRisk(evidence: Evidence, isWrite = false): Verdict {
  const { method } = evidence;
  if (method === 'DELETE') return { risk: 'destructive', reason: 'DELETE removes a record.' };
  if (isReadMethod(method)) {
    const word = method === 'GET' ? actingWord(evidence) : undefined;
    if (!word) return { risk: 'read', reason: `${method} only reads.` };
    const verdict = judgeWrite({
      ...evidence,
      headline: evidence.headline.includes(word) ? evidence.headline : [word, ...evidence.headline],
    });
    return { ...verdict, reason: `It is a GET, but "${word}" says that it acts.`, doubt: true };
  }
  const carries = carrierOf(evidence);
  if (carries) return { risk: 'destructive', reason: 'It carries another call, and is judged by that one.', carries };
  const word = method === 'POST' && !isWrite ? readingWord(evidence) : undefined;
  return word
    ? {
        risk: 'read',
        reason: `It is a POST, but "${word.replace('_', ' ')}" says that it only reads.`,
        doubt: !is.READS(word),
      }
    : judgeWrite(evidence);
}
