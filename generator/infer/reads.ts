// Where the method misleads: a GET that acts, and a POST that only reads.
import {
  type Evidence,
  hasField,
  idVerbs,
  isPlural,
  isVerb,
  objectIn,
  pathVerbs,
  verbsIn,
  wordsOf,
} from './evidence.js';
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
  /^(open|push|restore|import|exchange|start|mark|accept|confirm|copy|move|save|make|place|issue|register|change|join|leave|book|order|call|(un)?subscribe|assign|turns?_on)s?$/;

/** These act where both the path and the summary open with them. */
const ACTS_IF_SAID = /^(save|copy|restore|start|stop|clear|flush|pause|resume|move|merge|mark|confirm|accept|lock)$/;
/** Beside one of these a word is a verb: "Transfer funds", but not "Transfer details". */
const ACTED_ON =
  /^(funds|money|credits?|card|customer|payment|order|number|domain|job|task|script|command|user|account|server)$/;
const RENDERING = /^(zip|pdf|qr_code|barcode|json|csv|thumbnail|screenshot|chart|preview)$/;

/** "Create a ZIP archive" and "Send a name to get its logo" say how the answer comes about. */
function describesAnswer({ headline, last }: Evidence): boolean {
  const [verb = ''] = headline;
  if (last.some(is.PLAIN_ACTS)) return false;
  if (verb.startsWith('create')) return objectIn(headline).some((word) => RENDERING.test(word));
  const words = headline.join(' ');
  return (
    verb.startsWith('send') &&
    /\b(to (receive|get)|analytics|statistics)\b/.test(words) &&
    !/sms|text|message|mail|code|link|notif|invit|pay|money/.test(words)
  );
}

/** The word by which a GET says that it acts, as in `/files/{id}/delete` and "Send SMS". */
export function actingWord(evidence: Evidence): string | undefined {
  const { steps, last, id, headline, fields } = evidence;
  const [verb = '', next = ''] = headline;
  const isQuery = headline.slice(1, 8).some((word) => is.READS(word) || /^(request|report|lookup|check)$/.test(word));
  if (is.READS(verb) || is.COMPUTES(verb) || (isQuery && (is.RUNS(verb) || /^(make|start)/.test(verb))))
    return undefined;
  if (describesAnswer(evidence)) return undefined;
  const [opening = ''] = last;
  const object = objectIn(headline);
  const isNamedTwice =
    verb.replace(/s$/, '') === opening &&
    (ACTS_IF_SAID.test(opening) || (isGraveVerb(opening) && ACTED_ON.test(object.at(-1) ?? '')));
  if (isNamedTwice && !evidence.endsWithId && !isNounPhrase(last)) return opening;
  if (is.PLAIN_ACTS(opening) && !isNounPhrase(last) && last.join() !== 'set') return opening;
  const bare = verb.replace(/s$/, '');
  if (ARTICLE.test(next) && (is.PLAIN_ACTS(bare) || ACTS_ON.test(verb) || isGraveVerb(verb))) return verb;
  const isCommand = is.PLAIN_ACTS(bare) && next !== '' && !/^(of|by|for|list|info|details?|history|status)$/.test(next);
  if (isCommand && (bare !== verb ? !isPlural(last.at(-1)) : !isNounPhrase(object.slice(-2)))) return verb;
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
const CREDENTIAL =
  /^(token|jwt|key|apikey|credential|secret|password|otp|login|auth|authori[sz]ation|signed|presigned|login_?link|keystore|sign_?(in|up))s?$/;
const ISSUED = /^(access|session|pin|code|nonce|lease|lock|ticket|challenge|coupon|voucher|licen[sc]e)s?$/;
/** An answer that is sent on later is a job, and a code that is checked is used up. */
const ACTING_FIELD = /^((callback|webhook)_ur[il]|otp|pin|(verification|confirmation)_code)$/;
const STATEMENT_FIELD = /^(sql|statements?|script|commands?|cypher|mutation|source_code)$/;
/** In a path these are as often a thing that is made, or a mark that is set: `/notifications/read`. */
const AMBIGUOUS = /^(read|view|show|return|filter|download|count|estimate|forecast|preview)$/;
const READ_SCOPE = /(^|[^a-z])read(_?only)?($|[^a-z])/i;

/** What is converted or checked without a record being touched. */
const MATERIAL =
  /^(text|text_to|html|markdown|pdf|xml|speech|spelling|syntax|language|availability|eligibility|sentiment|qr_code|barcode|expression)s?$/;
/** As the end of a path that has no GET, these name an answer. */
const ANSWER =
  /^(validator|calculator|converter|prediction|pricing|available|statistics|stats|overview|suggestions|similarity|distance|aggs|analysis|detection|recognition|validation|calculation)$/;
const MONEY_VERB = /^(pay|charge|refund|capture|transfer|withdraw|debit|deposit|buy|sell|purchase|redeem|order)s?$/;
/** Beside a summary that says "get", these are nouns. */
const ALSO_NOUN =
  /^(log|record|store|track|schedule|link|request|release|process|book|place|open|close|sync|make|duplicate)$/;
/** These say how a request is made or answered, and not what it does. */
const NEUTRAL = /^(provides|accepts|supplies|text|email)$/;

/** As in "Run a search". */
const asksQuestion = (phrase: readonly string[]): boolean =>
  /^(run|execute|submit|send)s?$/.test(phrase[0] ?? '') && /^(search(es)?|lookup)$/.test(objectIn(phrase).at(-1) ?? '');

/** The word that suggests that a POST only reads. */
function suggestsReading(evidence: Evidence, looks: is.Words): string | undefined {
  const { steps, id, headline, opening, scopes, keepsRecords, endsWithId } = evidence;
  const isPlain = (word = ''): boolean => looks(word) && !AMBIGUOUS.test(word);
  const [verb = ''] = headline;
  if (looks(verb)) return verb;
  if (asksQuestion(headline)) return 'search';
  const word =
    pathVerbs(evidence).find((each) => isPlain(each) || /^(preview|count|estimate)$/.test(each)) ??
    (ANSWER.test(evidence.last.at(-1) ?? '') && !evidence.sibling ? evidence.last.at(-1) : undefined) ??
    [id[0], ...[id[1], id.at(-1)].filter((each) => !isPlural(each))].find(isPlain) ??
    (isPlain(opening[0]) && !(keepsRecords && endsWithId) ? opening[0] : undefined) ??
    (keepsRecords
      ? undefined
      : [...steps.flat(), ...objectIn(headline)].find((each) => isPlain(each) && each !== 'lists'));
  const needsOnlyReading =
    scopes.length > 0 && scopes.every((scope) => READ_SCOPE.test(scope) && !/write/i.test(scope));
  const isPaged =
    !endsWithId &&
    !evidence.sibling &&
    hasField(evidence, /^(page|page_(number|token)|offset|cursor|skip)$/) &&
    hasField(evidence, /^(limit|page_size|per_page|max_results)$/);
  return word ?? (needsOnlyReading ? 'read' : isPaged ? 'page' : undefined);
}

/** Another of its verbs, or its description, says that something changes. */
function changesSomething(evidence: Evidence, word: string, looks: is.Words): boolean {
  const { last, id, headline, opening, prose, summary } = evidence;
  const [verb = '', next = ''] = headline;
  const isSaid = word === verb;
  // Django's generator ends the id of every POST with `create`.
  const [named = ''] = idVerbs(evidence).filter((each) => each !== 'create' || id.at(-1) !== 'create');
  const isNoun = (each: string): boolean => isSaid && (is.MILD_ACTS(each) || ALSO_NOUN.test(each));
  const stated = [
    ...[headline, opening].flatMap((phrase) => verbsIn(phrase).slice(asksQuestion(phrase) ? 1 : 0)),
    ...[...pathVerbs(evidence), named].filter((each) => !isNoun(each)),
  ];
  const changes = (each: string): boolean =>
    (isVerb(each) || MONEY_VERB.test(each)) && !looks(each) && !is.MAY_COMPUTE(each) && !NEUTRAL.test(each);
  const actsOtherwise =
    !isSaid && (ARTICLE.test(next) || next === 'on') && !is.MAY_COMPUTE(verb) && !asksQuestion(headline);
  const takesStatement =
    hasField(evidence, STATEMENT_FIELD) || /\b(sql|cypher)\b/i.test(`${last.join(' ')} ${summary}`);
  const mayChange = (choices: string[]): boolean =>
    choices.length > 0 ? choices.some((each) => wordsOf(each).some(changes)) : !(isSaid && is.READS(word));
  const choosesAct = evidence.fields.some(
    (field) => field.depth === 0 && ACTION_FIELD.test(field.name) && mayChange(choicesOf(field)),
  );
  const isJob = !is.READS(word) && hasField(evidence, ACTING_FIELD);
  return (
    stated.some(changes) || actsOtherwise || takesStatement || choosesAct || isJob || KEEPS.test(`${summary} ${prose}`)
  );
}

/** The word by which a POST says that it only reads. Anything that speaks against it wins. */
export function readingWord(evidence: Evidence): string | undefined {
  const { last, steps, headline, keepsRecords, followsId, declaresEffect, isCollection } = evidence;
  const isPure =
    !followsId && (!keepsRecords || [...last, ...headline.slice(0, 8)].some((each) => MATERIAL.test(each)));
  const looks = (each: string): boolean => is.READS(each) || is.COMPUTES(each) || (isPure && is.MAY_COMPUTE(each));
  const word = suggestsReading(evidence, looks);
  if (!word || changesSomething(evidence, word, looks)) return undefined;

  const [verb = '', next = ''] = headline;
  const isInPath = pathVerbs(evidence).includes(word);
  const object = objectIn(headline);
  const isSearch = /^(list|search|find|describe|count|quer|busc|pesquis|consult)/.test(word);
  const isLookup =
    isSearch ||
    /^(get|retrieve|fetch|look|show|preview|returns)/.test(word) ||
    (is.COMPUTES(word) && !/^valid/.test(word));
  const isTraded = (each: string): boolean => is.MONEY(each) || is.COMMITMENTS(each);
  const isIssued =
    [...last, ...object].some((each) => CREDENTIAL.test(each)) ||
    [last, object].some((phrase) => ISSUED.test(phrase.at(-1) ?? ''));
  const checksIn = !isLookup && steps.flat().some((each) => CREDENTIAL.test(each));
  if ((isIssued && !isSearch) || checksIn) return undefined;
  if (!isLookup && [...steps.flat(), ...object].some(isTraded)) return undefined;
  if (word !== verb && !isInPath && last.some((each) => isTraded(each) || isGraveVerb(each))) return undefined;
  // "Return an item" and "List a product" act. So does a check of a stored record, which is then marked as checked.
  const isActOn =
    (word === 'show' && followsId && last.join() === word) ||
    (word === 'return' && last.includes('returns')) ||
    (word === 'list' && (/^an?$/.test(next) || last.includes('listings')));
  if (isActOn || steps.flat().includes('downloads') || (followsId && /^valid/.test(word))) return undefined;

  const isOutright = (word === verb && is.READS(word) && !(declaresEffect && word.startsWith('return'))) || isInPath;
  return (declaresEffect && !(isOutright && isLookup)) || (isCollection && !isOutright) ? undefined : word;
}
