// Says what went wrong in a script so that a model can mend it at the first try: the line, and the nearest name.
import { nearest } from '../core/nearest.js';
import { ERROR_KINDS, type ErrorKind, Refusal } from '../core/result.js';
import type { Messages } from '../i18n/index.js';
import { pastLimit, type ScriptContext, type Services } from './context.js';
import type { Fault, Miss, Thrown } from './protocol.js';
import { declaredAt, isMap, type Place } from './shapes.js';
import { itemsSchemaOf } from './signature.js';

const GLOBALS = ['api', 'plan', 'save', 'Decimal', 'day', 'console'];
const DECIMAL_METHODS = 'plus, minus, times, div, mod, abs, neg, round, cmp, eq, gt, gte, lt, lte, toFixed, toNumber';
const OUTSIDE = /^(fetch|process|require|set(Timeout|Interval|Immediate)|Buffer|XMLHttpRequest|window|Deno)$/;
const MAX_MESSAGE_LENGTH = 1500;
const MAX_QUOTED_LENGTH = 160;
const MAX_FIELDS_NAMED = 40;
/** What a failed read may tell the model beside its message. */
const DETAILS = [
  'fatal',
  'http_status',
  'code',
  'retry_after_seconds',
  'missing_scopes',
  'loginUrl',
  'limit',
  'position',
];

/** A failure of the host or of the API, as the script's `catch` gets it. */
export function thrownOf({ result }: Refusal, say: Messages['scripts']): Thrown {
  const { ok: _, message, suggestions, ...details } = result;
  const [near] = Array.isArray(suggestions) ? suggestions : [];
  return { message: typeof near === 'string' ? `${message} ${say.didYouMean(near)}` : message, details };
}

export class ScriptErrors {
  readonly #code: string;
  readonly #context: ScriptContext;
  readonly #operations: Services['operations'];

  constructor(code: string, context: ScriptContext, { operations }: Services) {
    this.#code = code;
    this.#context = context;
    this.#operations = operations;
  }

  of(fault: Fault): Refusal {
    const { say } = this.#context;
    if (fault.fault === 'limit') return pastLimit(say, fault.limit);
    if (fault.fault === 'thrown') return this.thrown(fault.error);
    if ('name' in fault) return this.thrown({ message: say[fault.fault](fault.name.slice(0, MAX_QUOTED_LENGTH)) });
    return this.thrown({ message: say.faults[fault.fault], line: fault.line });
  }

  /** An error keeps its `kind`. One that has none is the script's own. */
  thrown({ name, message, line, details = {} }: Thrown): Refusal {
    const { say } = this.#context;
    const kind = ERROR_KINDS.find((known) => known === details.kind);
    const text = String(message).slice(0, MAX_MESSAGE_LENGTH);
    const own =
      name && !kind ? `${String(name).slice(0, MAX_QUOTED_LENGTH)}: ${text}.${this.#adviceOn(name, text)}` : text;
    const source = line && this.#code.split('\n')[line - 1]?.trim().slice(0, MAX_QUOTED_LENGTH);
    const kept = Object.entries(details).filter(
      ([key, value]) => kind && DETAILS.includes(key) && JSON.stringify(value ?? null).length < MAX_MESSAGE_LENGTH,
    );
    return new Refusal(kind ?? 'validation', line ? say.atLine(line, own) : own, this.#nextStep(kind, details), {
      ...Object.fromEntries(kept),
      line,
      source,
    });
  }

  /** The first field that the script asked for, and that neither any record nor the contract has. */
  async misspelt(misses: Miss[] = []): Promise<Refusal | undefined> {
    const { shapes, say } = this.#context;
    for (const [index, key, line] of misses) {
      const place = shapes.places[index];
      if (!place || place.keys.has(key) || isMap(place)) continue;
      const declared = await this.#declaredAt(place);
      if (declared.includes(key)) continue;
      const fields = [...new Set([...place.keys, ...declared])];
      const elsewhere = shapes.places.find(({ tool, keys }) => tool === place.tool && keys.has(key));
      const near = elsewhere ? [...elsewhere.path, key].join('.') : nearest(key, fields, 1)[0];
      const advice = near ? say.didYouMean(near) : say.fieldsAre(fields.slice(0, MAX_FIELDS_NAMED).join(', '));
      const message = `${say.noField(place.tool, [...place.path, key].join('.'))} ${advice} ${say.optionalField(key)}`;
      return this.thrown({ message, line });
    }
    return undefined;
  }

  async #declaredAt({ tool, path, inListing }: Place): Promise<string[]> {
    const { tools, schemas } = await this.#operations.reference();
    const declaration = await this.#operations.declaration(tool);
    const output = tools[declaration?.name ?? tool]?.output;
    const root = inListing ? itemsSchemaOf(output, declaration?.reply?.paging, schemas) : output;
    return declaredAt(root, path, schemas).flatMap(Object.keys);
  }

  #adviceOn(error: string, message: string): string {
    const { say } = this.#context;
    if (error === 'SyntaxError') return ` ${say.plainCode}`;
    if (message === 'not a function' && this.#code.includes('Decimal'))
      return ` ${say.decimalMethods(DECIMAL_METHODS)}`;
    const name = /^'?([\w$]+)'? is not defined/.exec(message)?.[1];
    if (name === undefined) return '';
    if (OUTSIDE.test(name)) return ` ${say.noOutside}`;
    const words = new Set([...GLOBALS, ...(this.#code.match(/[A-Za-z_$][\w$]*/g) ?? [])]);
    words.delete(name);
    const [near] = nearest(name, words, 1);
    return near ? ` ${say.didYouMean(near)}` : '';
  }

  #nextStep(kind: ErrorKind | undefined, { next_step }: Record<string, unknown>): string {
    const { say } = this.#context;
    return kind && typeof next_step === 'string'
      ? `${say.noResult} ${next_step.slice(0, MAX_MESSAGE_LENGTH)}`
      : say.mend;
  }
}
