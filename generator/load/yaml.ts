import {
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  getScalarValue,
  mergeTag,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
} from 'js-yaml';
import { fatal } from '../diagnostics.js';
import { type Entry, type EntryVisitor, lineCounter, repeatedKeys } from './entries.js';
import { LIMITS, tooDeep, tooLarge } from './limits.js';
import type { Source } from './source.js';

/** YAML 1.2, in which dates and `no` are text, with 1.1's merge keys. */
const SCHEMA = CORE_SCHEMA.withTags(mergeTag);
const MAX_MERGED_KEYS = 5_000_000;

/** An open mapping or sequence. */
interface Frame {
  isMapping: boolean;
  size: number;
  key?: Event;
}

type EventVisitor = (path: readonly string[], value: Event, frames: readonly Frame[]) => void;

function walkEvents(text: string, events: Event[], visit: EventVisitor): void {
  const path: string[] = [];
  const frames: Frame[] = [];
  for (const event of events) {
    const frame = frames.at(-1);
    if (event.type === EVENT_ID.POP) {
      frames.pop();
      path.length = frames.length;
    } else if (frame?.isMapping && frame.size++ % 2 === 0) {
      frame.key = event;
      path[frames.length - 1] = event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : '';
    } else if (frame) {
      if (!frame.isMapping) path[frames.length - 1] = String(frame.size++);
      visit(path, event, frames);
    }
    if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE)
      frames.push({ isMapping: event.type === EVENT_ID.MAPPING, size: 0 });
  }
}

function offsetOf(event: Event): number {
  if (event.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
  return 'start' in event ? event.start : 0;
}

const walkEntries = (text: string, events: Event[], visit: EntryVisitor): void =>
  walkEvents(text, events, (path, value, frames) => visit(path, offsetOf(frames.at(-1)?.key ?? value)));

/** Pasted prose often has control characters, which YAML forbids. Events are offsets, so values keep them. */
const eventsOf = (text: string): Event[] =>
  parseEvents(text.replace(/[^\P{Cc}\t\n\0]/gu, '_'), { maxDepth: LIMITS.depth + 1 });

const CORE_TAG = /^!!(str|int|float|bool|null|map|seq|merge)$/;

/** `!!timestamp`, `!!binary` and CloudFormation's `!Sub` have no JSON form. Their values are read as written. */
function dropForeignTags(text: string, events: Event[]): void {
  for (const event of events)
    if ('tagStart' in event && event.tagStart !== -1 && !CORE_TAG.test(text.slice(event.tagStart, event.tagEnd)))
      event.tagStart = event.tagEnd = -1;
}

export const walkYaml = (text: string, visit: EntryVisitor): void => walkEntries(text, eventsOf(text), visit);

const NUMBER_OR_BOOLEAN = /^(?:[-+.\d][\w.+-]*|true|false)$/i;
const VERSION_KEYS = new Set(['openapi', 'swagger', 'overlay']);
const VALUE_KEYS = new Set(['enum', 'const', 'default', 'example', 'examples']);

/**
 * Reads as written what OpenAPI says is text but YAML would take for a number: keys, `version: 1.10`, a parameter's
 * name, a server variable's `default: 2.0`, and `enum: [001, 033]` beside `type: string`.
 */
function keepText(text: string, events: Event[]): void {
  const quote = (event: Event | undefined): void => {
    if (event?.type !== EVENT_ID.SCALAR || event.style !== SCALAR_STYLE.PLAIN) return;
    if (NUMBER_OR_BOOLEAN.test(getScalarValue(text, event))) event.style = SCALAR_STYLE.SINGLE_QUOTED;
  };
  const types = new Map<Frame | undefined, string>();
  const values: [owner: Frame | undefined, value: Event][] = [];
  walkEvents(text, events, (path, value, frames) => {
    quote(frames.at(-1)?.key);
    if (value.type !== EVENT_ID.SCALAR) return;
    const owner = frames.at(-1)?.isMapping ? -1 : -2;
    const key = path.at(owner) ?? '';
    if (path.length === 1 && VERSION_KEYS.has(key)) quote(value);
    else if (key === 'version' && path.at(-2) === 'info') quote(value);
    else if (key === 'default' && path.at(-3) === 'variables' && path.at(-5) === 'servers') quote(value);
    else if (key === 'name' && path.at(-3) === 'parameters') quote(value);
    else if (VALUE_KEYS.has(key)) values.push([frames.at(owner), value]);
    else if (key === 'type')
      types.set(frames.at(owner), (types.get(frames.at(owner)) ?? '') + getScalarValue(text, value));
  });
  for (const [owner, value] of values) if (/^(null)?string(null)?$/.test(types.get(owner) ?? '')) quote(value);
}

/** The parser's own reason does not name what pasting leaves behind. */
function adviceFor(text: string): string {
  if (/^\s*```/.test(text)) return 'Remove the Markdown fence around the document.';
  const pasted = /^ *(?:[\w$-]+:)?\u00a0/m.exec(text);
  if (pasted) return `Line ${lineCounter(text)(pasted.index)} has a no-break space. Put a plain space in its place.`;
  return 'Mend the syntax. Indent with spaces, and quote text that holds ": " or " #".';
}

export function parseYamlSource({ file, text }: Source): { value: unknown; repeated: Entry[] } {
  if (text.length > LIMITS.yamlBytes) throw tooLarge(file, LIMITS.yamlBytes);
  try {
    const events = eventsOf(text);
    dropForeignTags(text, events);
    keepText(text, events);
    const options = { source: text, schema: SCHEMA, json: true, maxTotalMergeKeys: MAX_MERGED_KEYS };
    const [value, ...others] = constructFromEvents(events, options).filter((document) => document !== null);
    if (others.length > 0)
      throw fatal('invalid-yaml', { file }, 'The file holds several YAML documents.', 'Keep one in each file.');
    return { value, repeated: repeatedKeys(text, (visit) => walkEntries(text, events, visit)) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw tooDeep(file);
    const place = { file, line: error.mark && error.mark.line + 1 };
    throw fatal('invalid-yaml', place, `The file is not valid YAML: ${error.reason}.`, adviceFor(text));
  }
}
