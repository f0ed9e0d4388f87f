import type { PreparedCall } from '../api/port.js';
import { visible } from '../approvals/hidden-characters.js';
import type { ToolDeclaration } from '../core/declaration/tool.js';
import { maskAt, valueAt } from '../core/field-path.js';
import { stringifyJson } from '../core/json.js';
import type { Setting } from './setting.js';

const PLACEHOLDER = /\{((?:path|query|headers|cookies|body)\.[^{}]+)\}/g;
const MAX_VALUE_LENGTH = 120;

export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

const inline = (value: unknown): string =>
  visible(shortened(typeof value === 'string' ? value : stringifyJson(value), MAX_VALUE_LENGTH));

/** The sentence for the person who agrees, with the call's values in it and its secrets masked. */
export function effectOf({ say }: Setting, { tool, args }: PreparedCall): string {
  return (tool.safety.effect ?? tool.summary).replace(PLACEHOLDER, (_match, ref: string) => {
    const value = valueAt(maskAt(args, tool.safety.secrets?.request), ref);
    return value === undefined ? say.notGiven : inline(value);
  });
}

export const withWarning = ({ say, upstream }: Setting, effect: string): string =>
  upstream.target.production ? `${say.production} ${effect}` : effect;

export const idempotencyWarning = ({ say }: Setting, tool: ToolDeclaration | undefined): Record<string, string> =>
  tool?.safety.idempotency?.honoured ? {} : { [say.idempotencyKey]: say.idempotency };
