// All that a contract says of an operation, as words.
import { isReadMethod } from '../../runtime/core/declaration/safety.js';
import { isVariable, pathShape, segmentsOf, topicSegments } from '../contract/path-template.js';
import { asText, isTrue } from '../contract/reader.js';
import { memoise } from '../memoise.js';
import { snakeCase, splitWords } from '../names.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import { headlineOf, openingOf } from '../normalise/summary.js';
import { type Field, fieldsOf } from './fields.js';
import * as is from './vocabulary.js';

type Phrase = readonly string[];

export interface Evidence {
  method: string;
  /** The words of each segment that is no parameter or version. `auth.revoke` and `things:cancel` are two each. */
  steps: Phrase[];
  /** The last of those. */
  last: Phrase;
  /** The path ends with the id of a record. */
  endsWithId: boolean;
  /** Its last step follows the id of a record. */
  followsId: boolean;
  id: Phrase;
  /** The contract's summary, or else the first sentence of its description. */
  summary?: string;
  /** Its words from its verb on. */
  headline: Phrase;
  /** The same of the description's first sentence. */
  opening: Phrase;
  /** The start of the description. */
  prose: string;
  /** The values that a call may have. For a GET, only those that it must have. */
  fields: Field[];
  /** It takes a body whose fields the contract does not describe. */
  hasOpenBody: boolean;
  /** The reply's own fields, in snake case. */
  replyFields: () => string[];
  scopes: string[];
  /** It succeeds only with 201, or takes an idempotency key. */
  declaresEffect: boolean;
  /** The extension by which the contract tells another tool to ask first. */
  graveMark?: string;
  /** What a GET on the same path gives. */
  sibling?: 'record' | 'list';
  /** Records are addressed below this path. */
  isCollection: boolean;
  /** Something in the API creates, changes or deletes a record. */
  keepsRecords: boolean;
  /** Some path of the API is about payments, prices or plans. */
  dealsInMoney: boolean;
  /** Some path of the API is about servers, deployments or the like. */
  runsSystems: boolean;
}

const PROSE_LENGTH = 600;
const INFRASTRUCTURE =
  /server|cluster|instance|machine|container|deploy|host|dns|subnet|firewall|vpn|vlan|proxy|gateway|balancer|region|pool|reboot|restart|upstream|ss[hl]|tls|cert|backup|snapshot|\b(vms?|ips?|apps|records)\b/i;

const VERB_LISTS = [
  ...[
    is.READS,
    is.COMPUTES,
    is.MAY_COMPUTE,
    is.CREATES,
    is.UPDATES,
    is.MILD_ACTS,
    is.ARRANGES,
    is.LIGHT_ACTS,
    is.SENDS,
  ],
  ...[is.LOSES, is.STOPS, is.GRANTS, is.RUNS, is.COMMITS, is.PLAIN_ACTS],
];

export const isVerb = memoise((word): boolean => VERB_LISTS.some((list) => list(word)));

/** It only looks plural: `address`, `status`, `analysis`. */
export const isPlural = (word = ''): boolean => /[^sui]s$/.test(word);

/** `cancelorder` and `appkey` are two words each. `cancelled`, `address` and `monkey` are one. */
const OPENS_WITH_VERB =
  /^(delete|remove|cancel|revoke|refund|create|update|reset|send|get|set|add)(?!l?(?:ed|ing|ation|able)|a[rdmc]$|ament|d$|rs?$|ers?$|t[eil]|ups?$|ress|ons?$|itio|end)([a-z]{2,})$/;
const ENDS_WITH_NOUN =
  /^(?!mon|hot|tur|hoc|re[cms]|pre)([a-z]{3,})((?:key|user|token|password|role|permission|account|member|order|payment|transfer|search|policy)s?)$/;
const OPENS_WITH_NOUN =
  /^(security|password|permission|firewall|payment|maintenance|access(?!or|ib|ed|ion))([a-z]{4,})$/;

const unglue = memoise((word): Phrase => {
  const parts = OPENS_WITH_VERB.exec(word) ?? ENDS_WITH_NOUN.exec(word) ?? OPENS_WITH_NOUN.exec(word);
  return parts && !isVerb(word) ? parts.slice(1) : [word];
});

export const wordsOf = memoise((text): Phrase => {
  const words: string[] = [];
  for (const word of splitWords(text).flatMap(unglue)) {
    const pair = `${words.at(-1)}_${word}`;
    if (is.PAIRS(pair)) words[words.length - 1] = pair;
    else words.push(word.replace(/(?<=[a-z]{3})\d+$/, ''));
  }
  return words;
});

const LEAD_IN =
  /^(this|the|endpoint|method|operation|api|call|request|function|will|use|used|is|can|be|to|allows?|lets?|you|an?|bulk|batch|mass|[a-z]+(?<!pp|ep)ly|force|deprecated|beta|http|handle|try|attempts?|performs?|permite|para)$/;

/** Without what comes before the verb: "[beta] Files - This endpoint will partially update a file". */
const fromVerb = memoise((sentence): Phrase => {
  const bare = sentence.replace(
    /^\s*[[(][^\])]*[\])]|\(s\)|\b[Ee]nables you\b|\b(POST(ed)?|PUT|PATCH)\b( request)?( for)?/g,
    '',
  );
  const [, label = '', rest = ''] = /^(.{1,30}?)(?::| -| \|) (.+)/.exec(bare) ?? [];
  const [first = ''] = (rest && !isVerb(wordsOf(label)[0] ?? '') ? rest : bare).split(/(?<=[a-z]{3})\. /);
  const words = wordsOf(first);
  // In "Request a refund" the first word is the verb.
  const start = words.findIndex((word, at) => !LEAD_IN.test(word) || (at === 0 && word === 'request'));
  return words.slice(Math.max(start, 0));
});

function stepsOf(path: string): { steps: Phrase[]; endsWithId: boolean } {
  const fixedQuery = /[?#](.*)/s
    .exec(path)?.[1]
    ?.replace(/\{[^}]*\}|\b(action|method|op|operation|cmd|command|x-amz-target)=/gi, '');
  const steps = [...topicSegments(path), fixedQuery ?? '']
    .flatMap((segment) => segment.split(/[.:]/))
    .map((text) => wordsOf(text).filter((word) => !/^v?\d+$/.test(word)))
    .filter((words) => words.length > 0 && !/^(json|xml|php)$/.test(words.join()));
  const end = segmentsOf(path).at(-1) ?? '';
  const choosesAction = /^\{(action|operation|command|verb|method|event|acao)\}/i.test(end);
  return { steps, endsWithId: isVariable(end) && !choosesAction && !fixedQuery };
}

function keepsRecords(endpoints: Endpoint[]): boolean {
  const changes = (word = ''): boolean => /^(create|add|update|delete|remove|cancel|save|send)s?$/.test(word);
  return endpoints.some(
    (endpoint) =>
      !isReadMethod(endpoint.method) &&
      (endpoint.method !== 'POST' ||
        changes(fromVerb(headlineOf(endpoint) ?? '')[0]) ||
        stepsOf(endpoint.path).steps.at(-1)?.some(changes)),
  );
}

function graveMarkOf(operation: Endpoint['node']['value']): string | undefined {
  if (isTrue(operation['x-openai-isConsequential'])) return 'x-openai-isConsequential';
  return isTrue(Object(operation['x-speakeasy-mcp']).destructiveHint) ? 'x-speakeasy-mcp' : undefined;
}

/** Gives the reader of one operation's evidence, which knows the others. */
export function evidenceReader(
  endpoints: Endpoint[],
  reads: Map<string, { isList: boolean }>,
  { shapes, root }: Context,
): (endpoint: Endpoint) => Evidence {
  const changed = new Set(endpoints.filter(({ method }) => method !== 'POST').map(({ path }) => pathShape(path)));
  const isStateful = keepsRecords(endpoints);
  const dealsInMoney = endpoints.some(({ path }) =>
    /pay|charge|refund|transaction|order|authori|transfer|invoice|billing|price|plan|pag|cobr|fatur/i.test(path),
  );
  const runsSystems = endpoints.some(({ path }) => INFRASTRUCTURE.test(path));
  return (endpoint) => {
    const { method, path, givenId = '', node, body, reply, scopes, idempotency } = endpoint;
    const isRead = isReadMethod(method);
    const { steps, endsWithId } = stepsOf(path);
    const summary = headlineOf(endpoint);
    const sibling = reads.get(pathShape(path));
    const statuses = Object(node.value.responses);
    const fields = method === 'DELETE' ? [] : fieldsOf(endpoint, isRead, shapes);
    return {
      method,
      steps,
      last: steps.at(-1) ?? [],
      endsWithId,
      followsId: isVariable(segmentsOf(path).at(-2)),
      id: wordsOf(givenId),
      summary,
      headline: fromVerb(summary ?? ''),
      opening: isRead ? [] : fromVerb(openingOf(endpoint)),
      prose: isRead ? '' : (asText(node.value.description) ?? '').slice(0, PROSE_LENGTH),
      fields,
      hasOpenBody:
        /json|form/.test(body?.mapping.format ?? '') &&
        (!fields.some(({ ref }) => ref.startsWith('body.')) || /json-patch/.test(body?.mapping.mediaType ?? '')),
      replyFields: () => reply.schemas.flatMap((schema) => [...shapes.of(schema).fields.keys()].map(snakeCase)),
      scopes,
      declaresEffect:
        ('201' in statuses && !('200' in statuses)) ||
        (idempotency !== undefined && idempotency.header !== root.idempotency?.header),
      graveMark: graveMarkOf(node.value),
      sibling: sibling && (sibling.isList ? 'list' : 'record'),
      isCollection: changed.has(`${pathShape(path)}/{}`),
      keepsRecords: isStateful,
      dealsInMoney,
      runsSystems,
    };
  };
}

const JOINER = /^(or|and|ou|e|then)$/;

/** A phrase's first word, and the verbs joined to it, as in "Add or remove" and "Add/Edit/Delete". */
export function verbsIn(phrase: Phrase): string[] {
  return phrase.slice(0, 8).filter((word, at) => {
    const [before = '', after = ''] = [phrase[at - 1], phrase[at + 1]];
    const isListed = isVerb(before) && (JOINER.test(after) || isVerb(after) || isVerb(phrase[at - 2] ?? ''));
    const isOpposite = at === 1 && /^(enable|activate|start|resume)/.test(before) && is.STOPS(word);
    return at === 0 || isOpposite || (isVerb(word) && (JOINER.test(before) || (at < 3 && isListed)));
  });
}

/** The words at either end of the path's last step, unless it names a collection such as `exports`. */
export const pathVerbs = ({ last }: Evidence): string[] =>
  [last[0] ?? '', last.at(-1) ?? ''].filter(
    (word) => isVerb(word) && !isPlural(word) && !/^(text|email|map|test|block)$/.test(word),
  );

/** Generators put the method in an id, so `post` proves nothing there. */
export const idVerbs = ({ id }: Evidence): string[] =>
  id.filter((word) => isVerb(word) && !isPlural(word) && !/^(post|put|patch)$/.test(word));

const PREPOSITION =
  /^(for|to|in|on|of|from|by|with|within|into|at|that|which|using|as|s|against|para|no|na|em|com|do|da)$/;

/** What a sentence's verb is done to: "label" in "Add a label to a user" and in "Add a user's label". */
export function objectIn(phrase: Phrase): Phrase {
  const end = phrase.findIndex((word, at) => at > 0 && PREPOSITION.test(word));
  if (phrase[end] === 's' && end < 5) return objectIn(phrase.toSpliced(1, end));
  return phrase.slice(isVerb(phrase[0] ?? '') ? 1 : 0, end < 0 ? 7 : Math.min(end, 7));
}

/** A word that names a server or the like, in this API. */
export const namesSystem = ({ runsSystems }: Evidence, word: string): boolean =>
  is.SYSTEMS(word) && (runsSystems || !is.ALSO_ORDINARY(word));

export const hasField = ({ fields }: Evidence, pattern: RegExp): boolean =>
  fields.some(({ name, depth }) => depth === 0 && pattern.test(name));
