// A YAML file as a tree that knows its lines. Every scalar stays text, so that an amount keeps its digits.
import { readFileSync } from 'node:fs';
import { EVENT_ID, FAILSAFE_SCHEMA, getScalarValue, load, parseEvents, YAMLException } from 'js-yaml';
import { messageOf, UsageError } from '../core/errors.js';

export interface YamlNode {
  line: number;
  text?: string;
  /** The items of a list, or the keys and values of a mapping in turn. */
  children: YamlNode[];
  kind: 'text' | 'list' | 'mapping';
}

const MAX_BYTES = 1_000_000;

function textOf(file: string): string {
  try {
    const bytes = readFileSync(file);
    if (bytes.length > MAX_BYTES) throw new Error('it is larger than 1 MB');
    // Pasted text often has no-break spaces, and no rule needs one.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  } catch (error) {
    const reason = error instanceof TypeError ? 'it is not UTF-8 text' : messageOf(error);
    throw new UsageError(`Cannot read the rules in ${file}: ${reason}.`);
  }
}

function treeOf(text: string): YamlNode {
  const document: YamlNode = { line: 1, kind: 'list', children: [] };
  const open = [document];
  const anchors = new Map<string, YamlNode>();
  let [line, counted] = [1, 0];
  for (const event of parseEvents(text, {})) {
    if (event.type === EVENT_ID.POP) open.pop();
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) continue;
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    const siblings = open.at(-1)?.children;
    if (event.type === EVENT_ID.ALIAS) {
      siblings?.push(anchors.get(anchor) as YamlNode);
      continue;
    }
    const isText = event.type === EVENT_ID.SCALAR;
    for (const start = isText ? event.valueStart : event.start; counted < start; counted++)
      if (text[counted] === '\n') line++;
    const kind = isText ? 'text' : event.type === EVENT_ID.SEQUENCE ? 'list' : 'mapping';
    const node: YamlNode = { line, kind, children: [], text: isText ? getScalarValue(text, event).trim() : undefined };
    siblings?.push(node);
    anchors.set(anchor, node);
    if (!isText) open.push(node);
  }
  return document.children[0] ?? document;
}

function adviceFor(text: string, reason: string): string {
  if (/^```/m.test(text)) return ' Remove the Markdown fence around the rules.';
  return reason.includes('alias') ? " Put a path that starts with * in quotes, as in '**.phone'." : '';
}

export function readYaml(file: string): YamlNode {
  const text = textOf(file);
  try {
    // The events alone do not show a repeated key, a stray alias or a second document.
    load(text, { schema: FAILSAFE_SCHEMA });
    return treeOf(text);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const place = error.mark ? `${file}:${error.mark.line + 1}` : file;
    throw new UsageError(`${place}: this is not valid YAML: ${error.reason}.${adviceFor(text, error.reason)}`);
  }
}
