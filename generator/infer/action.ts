// Reads a write as a verb and the thing that it is done to.
import { type Evidence, idVerbs, isVerb, namesSystem, objectIn, pathVerbs, verbsIn } from './evidence.js';
import type { Target } from './fields.js';
import * as is from './vocabulary.js';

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
  /** It removes a tag, a cache or the like. */
  tidies: boolean;
}

export const SETTINGS = /^(settings?|configs?|configurations?|rules?|options|parameters|variables?|env|environment)$/;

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
  // A shipping label is bought, and to export a key is to hand it over.
  const isMore = is.MONEY(headline[0] ?? '') || (head === 'export' && [...id, ...object].some(is.ACCESS));
  const annotates =
    !isMore &&
    ((is.ANNOTATIONS(head) && !thing.some(is.CODE) && !(head === 'metadata' && steps.flat().some(is.ACCESS))) ||
      (is.ANNOTATIONS(last.join()) && is.MILD_ACTS(last.join())));
  const isSystem = (word: string): boolean => namesSystem(evidence, word);
  return {
    verbs,
    subject: [...thing, ...object, ...(thing.length === 0 ? id : [])],
    // A summary's object is the thing only where the path does not name one, or the summary says that it makes one.
    heads: [head, ...(thing.length === 0 || is.CREATES(verb) ? object.slice(-1) : [])],
    annotates,
    // `/tags/{id}/remove` deletes the tag itself.
    tidies:
      verbs.some(is.CLEARS) &&
      is.DISPOSABLE(head) &&
      !evidence.followsId &&
      steps.length > 1 &&
      !endsWithId &&
      !steps.flat().some(is.MANY),
    isUpdate: verbs.some(is.UPDATES) || (setsRecord && !acts),
    isLight: annotates || is.LIGHT(head) || (inPath.length > 0 && is.LIGHT(object.at(-1) ?? '')),
    isSystem: isSystem(head) || (SETTINGS.test(head) && steps.flat().some((word) => isSystem(word) || is.CODE(word))),
    isHook: thing.some(is.HOOKS),
    isPrincipal: is.PRINCIPALS(head) || /^(me|self|profile)$/.test(head),
  };
}
