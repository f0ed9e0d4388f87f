// OpenAPI Overlay 1.0 and 1.1. Unlike the specification, an action that matches nothing is an error unless optional.
import { z } from 'zod';
import { messageOf } from '../../runtime/errors.js';
import { isObject, type JsonObject } from '../../runtime/json.js';
import type { ParsedFile } from '../load/parse.js';
import { pointerTo } from '../load/pointer.js';
import type { Problems } from '../load/problems.js';
import { Reader } from '../normalise/reader.js';
import { check } from './check.js';
import { didYouMean } from './did-you-mean.js';
import { Draft } from './draft.js';
import { addressedPath, type Match, select } from './target.js';

const overlayFile = z.strictObject({
  overlay: z.string().regex(/^1\.[01](\.\d+)?$/, 'expected version 1.0.x or 1.1.x'),
  info: z.unknown().optional(),
  extends: z.string().optional(),
  actions: z.array(z.unknown()),
});

const overlayAction = z.strictObject({
  target: z.string(),
  description: z.string().optional(),
  update: z.unknown().optional(),
  copy: z.string().optional(),
  remove: z.boolean().optional(),
  'x-optional': z.boolean().optional(),
});

type Action = z.infer<typeof overlayAction>;
type Fail = (code: string, key: string, message: string, advice: string) => void;

/** Other tools' extensions pass. `x-mcp` does not: here it has slipped out of an `update`, and would be lost. */
function withoutExtensions(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => !/^x-(?!optional$|mcp$)/.test(key)));
}

/** A target cannot see through `$ref`, so each path item that is one is written out. */
function openPathItems(draft: Draft): void {
  const reader = new Reader(draft.document, () => {});
  const paths = reader.child(reader.root, 'paths');
  for (const [path, item] of reader.entries(paths))
    if (item.value !== paths?.value[path]) draft.replace(['paths', path], item.value);
}

function selectOrFail(draft: Draft, action: Action, key: 'target' | 'copy', fail: Fail): Match[] | undefined {
  const expression = action[key] ?? '';
  try {
    return select(draft, expression);
  } catch (error) {
    const advice = "Write RFC 9535 JSONPath, with a key that has punctuation in brackets: $.paths['/orders'].get.";
    fail('bad-target', key, `${expression} is not valid JSONPath: ${messageOf(error)}`, advice);
    return undefined;
  }
}

function adviseUnmatched(draft: Draft, target: string): string {
  const path = addressedPath(target);
  const advice = 'Mend the target, or mark the action "x-optional: true".';
  if (path === undefined || draft.pathsLike(path).length > 0) return advice;
  return `${didYouMean(path, draft.paths(), 'The contract has no such path.')} ${advice}`;
}

function applyAction(draft: Draft, action: Action, write: (matches: Match[], from?: Match) => void, fail: Fail): void {
  const modifiers = [action.update !== undefined, action.copy !== undefined, action.remove === true];
  if (!action.remove && modifiers.filter(Boolean).length !== 1) {
    if (action.remove === undefined || modifiers.includes(true))
      fail(
        'bad-overlay',
        'target',
        'An action needs exactly one of update, copy and remove.',
        'Check its indentation.',
      );
    return;
  }
  const matches = selectOrFail(draft, action, 'target', fail);
  if (!matches) return;
  if (matches.length === 0) {
    if (!action['x-optional'])
      fail('unmatched-target', 'target', `${action.target} matches nothing.`, adviseUnmatched(draft, action.target));
  } else if (action.remove) {
    if (matches.some(({ path }) => path.length === 0))
      fail('bad-target', 'target', 'The whole contract cannot be removed.', 'Target a part of it.');
    else draft.remove(matches.map(({ path }) => path));
  } else if (action.copy === undefined) write(matches);
  else {
    const sources = selectOrFail(draft, action, 'copy', fail);
    if (sources?.length === 1) write(matches, sources[0]);
    else if (sources)
      fail('bad-target', 'copy', `${action.copy} matches ${sources.length} values.`, 'Make it match one.');
  }
}

/** Gives the overlaid document. The one given is left as it was. */
export function applyOverlay(document: JsonObject, source: ParsedFile, problems: Problems): JsonObject {
  const error = (code: string, pointer: string, message: string, advice: string): void =>
    problems.reportAt({ source, pointer }, { severity: 'error', code, message, advice });
  const read = <T>(schema: z.ZodType<T>, value: unknown, at: string): T | undefined =>
    check(schema, withoutExtensions(value), ({ pointer, message, advice }) =>
      error('bad-overlay', at + pointer, message, advice),
    );

  const draft = new Draft(document, problems);
  openPathItems(draft);
  for (const [index, given] of read(overlayFile, source.value, '')?.actions.entries() ?? []) {
    const at = pointerTo('/actions', index);
    const action = read(overlayAction, given, at);
    if (!action) continue;
    const write = (matches: Match[], from?: Match): void => {
      const origin = from ? problems.originOf(pointerTo('', ...from.path)) : { source, pointer: `${at}/update` };
      if (from) draft.share();
      for (const { path, value } of matches) draft.update(path, value, from ? from.value : action.update, origin);
    };
    applyAction(draft, action, write, (code, key, message, advice) => error(code, `${at}/${key}`, message, advice));
  }
  return draft.document;
}
