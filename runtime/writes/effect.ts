import type { ToolDeclaration } from '../declaration/tool.js';
import { maskAt } from '../field-path.js';
import { stringifyJson } from '../json.js';
import type { PreparedCall } from '../upstream/port.js';
import { valueOfRef } from './lookup.js';
import type { Setting } from './setting.js';

const PLACEHOLDER = /\{((?:path|query|headers|cookies|body)\.[^{}]+)\}/g;
const MAX_VALUE_LENGTH = 120;

/** Spells out what could fake a line or reorder the text that a person is about to approve. */
export const visible = (line: string): string =>
  line.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

function inline(value: unknown): string {
  const text = typeof value === 'string' ? value : stringifyJson(value);
  return visible(text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text);
}

/** The sentence for the person who agrees, with the call's values in it and its secrets masked. */
export function effectOf({ say }: Setting, { tool, args }: PreparedCall): string {
  return (tool.safety.effect ?? tool.summary).replace(PLACEHOLDER, (_match, ref: string) => {
    const value = valueOfRef(maskAt(args, tool.safety.secrets?.request), ref);
    return value === undefined ? say.notGiven : inline(value);
  });
}

export const withWarning = ({ say, upstream }: Setting, effect: string): string =>
  upstream.target.production ? `${say.production} ${effect}` : effect;

export const idempotencyWarning = ({ say }: Setting, tool: ToolDeclaration | undefined): Record<string, string> =>
  tool?.safety.idempotency?.honoured ? {} : { [say.idempotencyKey]: say.idempotency };
