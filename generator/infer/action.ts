// Reads a write as a verb and the thing that it is done to.
import { type Evidence, idVerbs, isVerb, objectIn, pathVerbs, verbsIn } from './evidence.js';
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
