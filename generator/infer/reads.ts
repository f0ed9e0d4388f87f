// Where the method misleads: a GET that acts, and a POST that only reads.
import { type Evidence, hasField, idVerbs, isPlural, isVerb, objectIn, pathVerbs, verbsIn } from './evidence.js';
import { ACTION_FIELD, AMOUNT_FIELD, choicesOf } from './fields.js';
import * as is from './vocabulary.js';

const isGraveVerb = (word: string): boolean =>
  [is.LOSES, is.STOPS, is.GRANTS, is.RUNS].some((list) => list(word)) ||
  (is.MONEY(word) && !/ment|ion|^sales?$/.test(word));

/** `delete_requests` and `cancel_url` are things to read. */
const isNounPhrase = (words: readonly string[]): boolean =>
  words.length > 1 &&
  /s$|^(info|history|url|link|preview|form|reason|policy|request|log|list|date|time|count|config|state|data)$/.test(
    words.at(-1) ?? '',
  );

const ARTICLE = /^(an?|the|all|this|your|uma?|o|tod[oa]s)$/;
/** With an object these act: "Open a view", but not "Open issues". */
const ACTS_ON =
  /^(open|push|exchange|start|mark|accept|confirm|copy|move|save|make|place|issue|register|change|join|leave|book|order|call|(un)?subscribe|assign|turns?_on)s?$/;

/** The word by which a GET says that it acts, as in `/files/{id}/delete` and "Send SMS". */
export function actingWord(evidence: Evidence): string | undefined {
  const { steps, last, id, headline, fields } = evidence;
  const [verb = '', next = ''] = headline;
  const isQuery = headline.slice(1, 8).some((word) => is.READS(word) || /^(request|report|lookup|check)$/.test(word));
  if (is.READS(verb) || is.COMPUTES(verb) || (isQuery && (is.RUNS(verb) || /^(make|start)/.test(verb))))
    return undefined;
  const [opening = ''] = last;
  if (is.PLAIN_ACTS(opening) && !isNounPhrase(last) && last.join() !== 'set') return opening;
  const bare = verb.replace(/s$/, '');
  if (ARTICLE.test(next) && (is.PLAIN_ACTS(bare) || ACTS_ON.test(verb) || isGraveVerb(verb))) return verb;
  const isCommand = is.PLAIN_ACTS(bare) && next !== '' && !/^(of|by|for|list|info|details?|history|status)$/.test(next);
  if (isCommand && (bare !== verb ? !isPlural(last.at(-1)) : !isNounPhrase(objectIn(headline).slice(-2)))) return verb;
  // Generators open an id with the method, so `get` proves nothing.
  if (id.some((word) => is.READS(word) && word !== 'get')) return undefined;
  if (is.PLAIN_ACTS(last.at(-1) ?? '') && last.at(-1) !== 'set' && last.at(-2) !== 'for') return last.at(-1);
  // `/transfer?amount=5` moves it. `/transfers?amount=5` is a filter, and `/transfer_fee?amount=5` a quote.
  if (last.length === 1 && is.MONEY(opening) && !isPlural(opening) && hasField(evidence, AMOUNT_FIELD)) return opening;
  if (hasField(evidence, /^(to|recipients?|msisdn)$/) && hasField(evidence, /^(text|message|body)$/)) return 'send';
  const chosen = fields.flatMap((field) => (ACTION_FIELD.test(field.name) ? choicesOf(field) : []));
  const action = chosen.find((choice) => is.PLAIN_ACTS(choice.toLowerCase()));
  if (action) return action.toLowerCase();

  const [first = ''] = id;
  if (id.includes('get') || isNounPhrase(id)) return undefined;
  const namesLastStep = isGraveVerb(first) && first === last.join() && steps.length > 1 && !isPlural(first);
  const makesPayment = /^(make|do|start|place|issue)$/.test(first) && is.MONEY(id[1] ?? '');
  return is.PLAIN_ACTS(first) || namesLastStep || makesPayment ? first : undefined;
}

const KEEPS =
  /(?<!\b(?:not|without|never|no) )\b(?:(?:and|then|also|will|it) (?:(?:also|be|is) )?(?:sav|stor|creat|send|sent|updat|delet|remov|mark|charg|add|record|lock|start|trigger|consum|reserv)(?:e?s?|ed)|side[- ]effects?|newly (created|added))\b/i;
/** To fetch or check one of these issues it, or uses it up. */
const ISSUED =
  /^(token|jwt|key|apikey|credential|secret|password|session|otp|pin|code|login|auth|authori[sz]ation|nonce|lease|lock|ticket|signed|presigned|challenge|coupon|voucher|licen[sc]e)s?$/;
const STATEMENT_FIELD = /^(sql|statements?|script|commands?|cypher|mutation|source_code)$/;
/** In a path these are as often a thing that is made, or a mark that is set: `/notifications/read`. */
const AMBIGUOUS = /^(read|view|show|return|filter|download|count|estimate|forecast|preview)$/;
const READ_SCOPE = /(^|[^a-z])read(_?only)?($|[^a-z])/i;

const MONEY_VERB = /^(pay|charge|refund|capture|transfer|withdraw|debit|deposit|buy|sell|purchase|redeem|order)s?$/;
/** Beside a summary that says "get", these are nouns. */
const ALSO_NOUN = /^(log|record|store|track|schedule|link|request|release|process|book|place|open|close)$/;

/** The word that suggests that a POST only reads. */
function suggestsReading(evidence: Evidence, looks: is.Words): string | undefined {
  const { steps, id, headline, opening, scopes, keepsRecords, endsWithId } = evidence;
  const isPlain = (word = ''): boolean => looks(word) && !AMBIGUOUS.test(word);
  const [verb = ''] = headline;
  if (looks(verb)) return verb;
  const word =
    pathVerbs(evidence).find((each) => isPlain(each) || /^(preview|count|estimate)$/.test(each)) ??
    [id[0], id[1], id.at(-1)].find(isPlain) ??
    (isPlain(opening[0]) && !(keepsRecords && endsWithId) ? opening[0] : undefined) ??
    (keepsRecords ? undefined : [...steps.flat(), ...objectIn(headline)].find(isPlain));
  const needsOnlyReading =
    scopes.length > 0 && scopes.every((scope) => READ_SCOPE.test(scope) && !/write/i.test(scope));
  return word ?? (needsOnlyReading ? 'read' : undefined);
}

/** The word by which a POST says that it only reads. Anything that speaks against it wins. */
export function readingWord(evidence: Evidence): string | undefined {
  const { last, steps, id, headline, opening, prose, summary, keepsRecords, followsId } = evidence;
  const looks = (word: string): boolean =>
    is.READS(word) || is.COMPUTES(word) || (!keepsRecords && !followsId && is.MAY_COMPUTE(word));
  const word = suggestsReading(evidence, looks);
  if (!word) return undefined;

  const [verb = '', next = ''] = headline;
  const isSaid = word === verb;
  const inPath = pathVerbs(evidence);
  // Django's generator ends the id of every POST with `create`.
  const [named = ''] = idVerbs(evidence).filter((each) => each !== 'create' || id.at(-1) !== 'create');
  const isNoun = (each: string): boolean => isSaid && (is.MILD_ACTS(each) || ALSO_NOUN.test(each));
  const stated = [...[headline, opening].flatMap(verbsIn), ...[...inPath, named].filter((each) => !isNoun(each))];
  const changes = (each: string): boolean =>
    (isVerb(each) || MONEY_VERB.test(each)) && !looks(each) && !is.MAY_COMPUTE(each);
  if (stated.some(changes) || (!isSaid && (ARTICLE.test(next) || next === 'on') && !is.MAY_COMPUTE(verb)))
    return undefined;
  if (KEEPS.test(`${summary} ${prose}`) || hasField(evidence, STATEMENT_FIELD)) return undefined;
  if (/\b(sql|cypher)\b/i.test(`${last.join(' ')} ${summary}`)) return undefined;

  const subject = [...last, ...objectIn(headline)];
  const isSearch = /^(list|search|find|describe|count|quer|busc|pesquis|consult)/.test(word);
  const isLookup = isSearch || /^(get|retrieve|fetch|look|calcul|comput|estimat|preview|returns)/.test(word);
  const isTraded = (each: string): boolean => is.MONEY(each) || is.COMMITMENTS(each);
  if (!isSearch && subject.some((each) => ISSUED.test(each))) return undefined;
  if (!isLookup && [...steps.flat(), ...subject].some(isTraded)) return undefined;
  if (!isSaid && !inPath.includes(word) && last.some((each) => isTraded(each) || isGraveVerb(each))) return undefined;
  // "Return an item" and "List a product" act. So does a check of a stored record, which is then marked as checked.
  if (
    /^(returns?|listings?)$/.test(last.join()) ||
    steps.flat().includes('downloads') ||
    (word === 'list' && /^an?$/.test(next))
  )
    return undefined;
  if (followsId && /^valid/.test(word)) return undefined;

  const isOutright =
    (isSaid && is.READS(word) && !(evidence.declaresEffect && word.startsWith('return'))) || inPath.includes(word);
  if (evidence.declaresEffect && !(isOutright && isLookup)) return undefined;
  return evidence.isCollection && !isOutright ? undefined : word;
}
