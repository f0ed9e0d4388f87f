// An operation is mild only on evidence. One that is grave, or that is not recognised, is destructive.
import { type ApproveWhen, type Carrier, isReadMethod, type Risk } from '../../runtime/core/declaration/safety.js';
import { type Action, actionOf } from './action.js';
import { type Evidence, hasField, isPlural, isVerb, namesSystem, objectIn, pathVerbs, verbsIn } from './evidence.js';
import { choicesOf, graveValues } from './fields.js';
import { graveReason, runsCheck } from './grave.js';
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

const SIGN_IN = /^((log|sign)s?_?(in|out)|authenticates?|authentication)$/;

/** Why it is mild, or `undefined` where it is an action that is not recognised. */
function mildVerdict(evidence: Evidence, { verbs, isLight, annotates, tidies }: Action): Verdict | undefined {
  const { method, steps, last, headline, id, endsWithId, sibling, isCollection, declaresEffect } = evidence;
  const switchesOn = verbs.some((verb) => /^(enable|activate|resume)/.test(verb));
  // A subscription that costs has been found grave before this.
  const isWeighty = [...steps.flat(), ...objectIn(headline)].some(
    (word) =>
      namesSystem(evidence, word) ||
      ([is.CODE, is.COMMITMENTS, is.BILLS, is.AUDIENCES].some((list) => list(word)) &&
        !(word.startsWith('subscription') && verbs.some((verb) => /^(un)?subscribe/.test(verb)))) ||
      (switchesOn && is.PRINCIPALS(word)) ||
      /^(batch|job|deploy)(es|s)?$/.test(word),
  );
  const isMild = (word: string): boolean =>
    [is.CREATES, is.UPDATES, is.MILD_ACTS, is.SENDS, is.COMPUTES, is.READS].some((list) => list(word)) ||
    runsCheck(word, evidence) ||
    (tidies && is.CLEARS(word)) ||
    (isLight && (is.ARRANGES(word) || is.LIGHT_ACTS(word))) ||
    (!isWeighty && (is.ARRANGES(word) || is.MAY_COMPUTE(word)));
  const [first = '', next = ''] = headline;
  const isRecord = endsWithId || sibling !== undefined || isCollection || isPlural(last.at(-1));
  // "Frobnicate a widget" is not made mild by the shape of its path, nor `/widgets/{id}/frobnicate` by a generated id.
  if (!isVerb(first) && /^(an?|the|all)$/.test(next) && !isLight && !pathVerbs(evidence).some(isMild)) return undefined;
  const generated = !isRecord && id.at(-1) === 'create' && !verbsIn(headline).some(isMild) && !last.includes('create');
  const [verb] = generated ? verbs.filter((each) => each !== 'create') : verbs;
  const stated = [...verbsIn(headline).slice(0, 1), ...pathVerbs(evidence)].filter(isVerb);
  const isActOn = stated.some((word) => !isMild(word) && (word === first || last.length === 1));
  // Only a summary tells what is switched on.
  if (isActOn || (switchesOn && headline.length < 2)) return undefined;
  if (verb && isMild(verb))
    return {
      risk: 'write',
      reason: `"${verb.replace('_', ' ')}" is a mild act, and nothing says more.`,
      doubt: is.READS(verb) || is.COMPUTES(verb) || is.MAY_COMPUTE(verb),
    };
  if (annotates) return { risk: 'write', reason: 'It writes a note, a label or the like.' };
  // `PUT /driver-location` sets a thing, where `PUT /branches/{id}/unprotect` may do anything.
  const setsState = method === 'PATCH' || (method === 'PUT' && !isWeighty && !evidence.followsId);
  const mayBeAct = method === 'POST' && evidence.followsId && !isPlural(last.at(-1));
  if ((isWeighty && mayBeAct) || (!isRecord && !declaresEffect && !setsState)) return undefined;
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

/** It gives no more than the credential that it is sent, and nobody else's session. */
function signsIn(evidence: Evidence, { verbs }: Action): boolean {
  const { method, steps, last, headline, followsId } = evidence;
  const exchanges = hasField(evidence, /^(grant_type|refresh(_token)?)$/) && /token|refresh/.test(last.join());
  const isOther = (word: string): boolean =>
    /^(as|admin|impersonate|force|all)$/.test(word) || is.LOSES(word) || is.GRANTS(word);
  return (
    method === 'POST' &&
    !followsId &&
    (exchanges || SIGN_IN.test(last.join()) || SIGN_IN.test(headline[0] ?? '')) &&
    !verbs.some((verb) => is.UPDATES(verb) || is.STOPS(verb) || is.COMMITS(verb) || (is.CREATES(verb) && !exchanges)) &&
    ![...steps.flat(), ...headline].some(isOther)
  );
}

const signsUp = ({ method, steps, last, followsId }: Evidence): boolean =>
  method === 'POST' &&
  !followsId &&
  /^(register|registration|sign_?up)$/.test(last.join()) &&
  /^auth(entication)?$/.test(steps.at(-2)?.join() ?? '') &&
  !steps.flat().includes('admin');

function judgeWrite(evidence: Evidence): Verdict {
  const action = actionOf(evidence);
  if (signsIn(evidence, action))
    return { risk: 'write', reason: 'It signs in or out with what the caller already has.' };
  const { rules, always } = graveValues(evidence.fields, evidence.hasOpenBody, {
    ...action,
    isUpdate: action.isUpdate || evidence.endsWithId,
  });
  if (signsUp(evidence) && !always) return { risk: 'write', reason: 'Anyone may sign up.', approveWhen: rules };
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
  const { method, graveMark } = evidence;
  if (graveMark) return { risk: 'destructive', reason: `Its ${graveMark} says to ask first.` };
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
