// What an operation does, as told by the values that its caller chooses from.
import { splitWords } from '../names.js';
import type { Endpoint } from '../normalise/endpoint.js';
import type { Shapes } from '../normalise/shapes.js';
import { ACTION_FIELD, FINAL_STATE, STATE_FIELD } from './vocabulary.js';

/** The words of each value. An optional parameter is left out: it is a filter, as on an audit log. */
function choicesOf({ parameters, body }: Endpoint, field: RegExp, shapes: Shapes): string[] {
  const fields = body ? [...shapes.of(body.schema).fields] : [];
  const given = parameters.filter(({ required }) => required).map(({ name, schema }) => [name, [schema]] as const);
  return [...given, ...fields]
    .flatMap(([name, schemas]) => (field.test(name) ? schemas : []))
    .flatMap((schema) => shapes.of(schema).parts)
    .flatMap((part): unknown[] => part.enum ?? [part.const])
    .flatMap((value) => (typeof value === 'string' ? splitWords(value) : []));
}

export function actionsOf(endpoint: Endpoint, shapes: Shapes): string[] {
  const words = choicesOf(endpoint, ACTION_FIELD, shapes);
  // A list with these names what has happened, and orders nothing.
  return words.some((word) => /^(created|updated|deleted|failed)$/.test(word)) ? [] : words;
}

/** The state that it sets, where every state that it can set is final. */
export function finalStateOf(endpoint: Endpoint, shapes: Shapes): string | undefined {
  const states = choicesOf(endpoint, STATE_FIELD, shapes);
  return states.every((state) => FINAL_STATE.test(state)) ? states[0] : undefined;
}
