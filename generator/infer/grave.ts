// The signs that a write loses data, stops a service, changes access, runs code or reaches many people.
import { type Action, SETTINGS } from './action.js';
import { type Evidence, hasField, isPlural, isVerb, namesSystem, objectIn, pathVerbs } from './evidence.js';
import { descriptionOf, onlyRenames } from './fields.js';
import { moneyReason } from './money.js';
import * as is from './vocabulary.js';

const GRAVE_VERBS: [is.Words, string][] = [
  [is.LOSES, 'may not be undone'],
  [is.STOPS, 'may stop a service'],
  [is.GRANTS, 'may change who has access'],
  [is.RUNS, 'may run code'],
];

const WARNING =
  /\birreversibl[ey]|\b(cannot|can't|can not) be (undone|reversed|recovered|reverted)|\bpermanently|\b(will|may) be (charged|billed|deleted|lost|erased|overwritten|destroyed|revoked)|\bincurs?\b|\bdowntime|\b(replaces?|overwrites?) (all|any|the entire|existing)\b(?! (the )?(\w+ )?(properties|fields|attributes|values))|irrevers[ií]vel|n[aã]o pode ser desfeit/i;
const CREDENTIAL_FIELD = /^((api|access|secret|private)_(key|token)|(client_)?secret(_key)?|root_token)$/;
const RECIPIENTS_FIELD = /^(to|recipients|destinations|numbers|messages|personalizations|\w*(segment|list)s?_ids)$/;
const SEVERAL = /\b(comma|multiple|several|groups?)\b|\(s\)/i;
const REGION_FIELD = /^(region|location|zone|datacenter)(_id)?$/;
const SIZE_FIELD = /^(image|plan|size|flavor|sku|tier|(instance|machine|server|node)_type)(_id)?$/;

const says = (word: string | undefined, what: string): string | undefined =>
  word && `"${word.replace('_', ' ')}" says that it ${what}.`;

/** As in "Run a search" and "Trigger a sync". */
export const runsCheck = (verb: string, { headline, opening }: Evidence): boolean =>
  /^(run|trigger)s?$/.test(verb) &&
  [headline, opening].some((phrase) => phrase[0] === verb && is.CHECKS(objectIn(phrase).at(-1) ?? ''));

function graveVerb(evidence: Evidence, { verbs, subject, isLight, tidies }: Action): string | undefined {
  const { method, steps, last, id, headline, endsWithId } = evidence;
  const overwrites = method === 'PUT' || [...steps.flat(), ...subject].some(is.BACKUPS);
  const loss = overwrites && !isLight ? verbs.find((verb) => /^(import|restore)s?$/.test(verb)) : undefined;
  // A plural names records, as in `/blocks` and `/runs`. A loss counts wherever it stands.
  const counted = [
    ...verbs,
    ...(endsWithId ? [] : last.filter((word) => !isPlural(word))),
    ...(is.BEGINS(headline[0] ?? '') ? objectIn(headline).filter((word) => is.LOSES(word) || is.STOPS(word)) : []),
    ...(isVerb(headline[0] ?? '') ? [] : headline.slice(0, 4)),
    ...[...steps.flat(), ...id].filter((word) => is.LOSES(word) && !is.LIGHT_ACTS(word)),
  ].filter((word) => !(isLight && is.LIGHT_ACTS(word)) && !(tidies && is.CLEARS(word)) && !runsCheck(word, evidence));
  for (const [list, what] of GRAVE_VERBS) {
    const reason = says(counted.find(list), what);
    if (reason) return reason;
  }
  return says(loss, 'may overwrite what is there');
}

function reachesMany({ id, last, fields }: Evidence, { verbs, subject, isUpdate }: Action): string | undefined {
  const sends = verbs.some(is.SENDS) || subject.some((word) => /^(sms|mms|e?mails|messages|push)$/.test(word));
  const word = [...subject, ...last, ...id].find(
    (each) => (sends && is.MANY(each)) || (!isUpdate && is.AUDIENCES(each)),
  );
  const takesMany = (field: Evidence['fields'][number]): boolean =>
    RECIPIENTS_FIELD.test(field.name) && (field.shape.types.has('array') || SEVERAL.test(descriptionOf(field)));
  return (
    says(word, 'may reach many people') ??
    (sends && !isUpdate && fields.some(takesMany) ? 'It sends to a list of people.' : undefined)
  );
}

/** `/users/{id}/status` sets a standing, whatever its body is like. */
function setsStanding({ steps, last, headline: [verb = ''], endsWithId, followsId }: Evidence): string | undefined {
  const [parent = '', own = ''] = steps.length > 1 ? steps.slice(-2).map((step) => step.at(-1)) : [];
  const isHeld = [is.PRINCIPALS, is.SYSTEMS, is.COMMITMENTS, is.BILLS].some((list) => list(parent));
  if (isHeld && /(status|state)$|^(type|level|power)$/.test(own))
    return `It sets the ${own} of a record in "${parent}".`;
  if (endsWithId && /^(add|assign|attach)s?$/.test(verb) && [parent, own].includes('teams'))
    return 'It gives a team access to something.';
  if (/^(domain|zone)s$/.test(parent) && own === 'records') return 'It changes where a domain leads.';
  if (followsId && /^(log|sign)_?(out|off)$/.test(own)) return "It ends someone's session.";
  if (own === 'proxy' && is.MACHINES(parent)) return 'It passes any request on.';
  if (is.PRINCIPALS(parent) && /^(groups?|e?mails?)$/.test(own)) return says(own, 'may change who has access');
  return last.length > 1 && last.includes('public') ? says('public', 'may change who has access') : undefined;
}

function graveSubject(evidence: Evidence, action: Action): string | undefined {
  const { steps, headline, fields, hasOpenBody, endsWithId, followsId } = evidence;
  const { subject, heads, verbs, isUpdate, isLight, isHook } = action;
  // The name of a role or a policy may be what gives it its power.
  const isInert = heads.some((word) => /^(key|token|certificate|\w+list)s?$/.test(word));
  if (isInert && isUpdate && endsWithId && !hasOpenBody && onlyRenames(fields)) return undefined;
  const access = subject.find(is.ACCESS) ?? (isLight ? undefined : steps.flat().find(is.ACCESS));
  if (access) return says(access, 'may change who has access');
  const onlyMarks = [headline[0] ?? '', ...pathVerbs(evidence)].some(is.MILD_ACTS) && !verbs.some(is.UPDATES);
  const administers =
    steps.flat().includes('admin') &&
    steps.flat().some((word) => (is.PRINCIPALS(word) && word !== 'admin') || SETTINGS.test(word));
  if (administers && !isLight) return says('admin', 'may change who has access');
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
  const onlyAdds =
    verbs.length > 0
      ? verbs.some(is.CREATES) && pathVerbs(evidence).every((verb) => is.CREATES(verb) || is.UPDATES(verb))
      : !isUpdate && isPlural(evidence.last.at(-1));
  const takesPassword = hasField(evidence, /password|senha/) && !/^(register|sign_?up)$/.test(evidence.last.join());
  const issuesCredential =
    !isUpdate && !followsId && evidence.replyFields().some((name) => CREDENTIAL_FIELD.test(name));
  // A member of a mailing list is let into nothing.
  const isListed =
    heads.some((word) => word.startsWith('member')) &&
    /^(list|audience|segment|conversation)s?$/.test(steps.at(-2)?.at(-1) ?? '');
  const onlyChecks = verbs.length > 0 && verbs.every((verb) => /^(check|validate|test|subscribe)s?$|^verif/.test(verb));
  const system = onlyChecks
    ? undefined
    : heads.find((word) => namesSystem(evidence, word) && (!onlyAdds || is.MACHINES(word)));
  return (
    says(
      isListed ? undefined : heads.find(onlyAdds && !takesPassword ? is.PEOPLE : is.PRINCIPALS),
      'may change who has access',
    ) ??
    says(
      action.isSystem && SETTINGS.test(heads[0] ?? '') ? heads[0] : system,
      'may change a running service, or its cost',
    ) ??
    (issuesCredential ? 'Its reply has a credential.' : undefined)
  );
}

export function graveReason(evidence: Evidence, action: Action): string | undefined {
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
