// OpenAPI Overlay 1.0 and 1.1. Unlike the specification, an action that matches nothing is an error unless optional.
import { z } from 'zod';
import { messageOf } from '../../../runtime/core/errors.js';
import { isObject, type JsonObject } from '../../../runtime/core/json.js';
import { nearest } from '../../../runtime/core/nearest.js';
import { replaceVariables } from '../../contract/path-template.js';
import { pointerTo } from '../../contract/pointer.js';
import { Reader } from '../../contract/reader.js';
import { check } from '../../x-mcp/check.js';
import type { ParsedFile } from '../parse.js';
import type { Origin, Problems } from '../problems.js';
import { addressedPath, Draft, type Match, PATH_MAPS, select } from './draft.js';

const overlayFile = z.strictObject({
  overlay: z.string().regex(/^1\.[01](\.\d+)?$/, 'expected version 1.0.x or 1.1.x'),
  info: z.unknown().optional(),
  extends: z.string().optional(),
  actions: z.array(z.unknown()).nullable(),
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

/** Other tools' extensions pass. `x-mcp` does not: here it has slipped out of an `update`, and would be lost. */
function withoutExtensions(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => !/^x-(?!optional$|mcp$)/.test(key)));
}

class Application {
  private readonly draft: Draft;
  private readonly source: ParsedFile;
  private readonly problems: Problems;

  constructor(document: JsonObject, source: ParsedFile, problems: Problems) {
    this.draft = new Draft(document, problems);
    this.source = source;
    this.problems = problems;
  }

  run(): JsonObject {
    this.openPathItems();
    for (const [index, given] of this.read(overlayFile, this.source.value, '')?.actions?.entries() ?? []) {
      const at = pointerTo('/actions', index);
      const action = this.read(overlayAction, given, at);
      if (action) this.apply(action, at);
    }
    return this.draft.document;
  }

  /** A target cannot see through `$ref`, so each path item that is one is written out. */
  private openPathItems(): void {
    const reader = new Reader(this.draft.document, () => {});
    for (const key of PATH_MAPS) {
      const paths = reader.child(reader.root, key);
      for (const [path, item] of reader.entries(paths))
        if (item.value !== paths?.value[path]) this.draft.replace([key, path], item.value);
    }
  }

  private apply(action: Action, at: string): void {
    const { update, copy, remove } = action;
    if (remove === false && update === undefined && copy === undefined) return;
    const isEmpty = (update ?? undefined) === undefined && copy === undefined;
    if (!remove && (isEmpty || (update !== undefined && copy !== undefined))) {
      this.error(
        'bad-overlay',
        at,
        'An action needs exactly one of update, copy and remove.',
        'Check its indentation.',
      );
      return;
    }
    const matches = this.select(action.target, `${at}/target`);
    if (matches?.length === 0) this.reportUnmatched(action, `${at}/target`);
    else if (matches && remove) this.remove(matches, `${at}/target`);
    else if (matches && copy !== undefined) this.copy(matches, copy, `${at}/copy`);
    else if (matches) this.update(matches, update, { source: this.source, pointer: `${at}/update` });
  }

  private update(matches: Match[], update: unknown, origin: Origin): void {
    for (const { path } of matches) this.draft.update(path, update, origin);
  }

  private remove(matches: Match[], pointer: string): void {
    const paths = matches.map(({ path }) => path);
    if (paths.every((path) => path.length > 0)) this.draft.remove(paths);
    else this.error('bad-target', pointer, 'The whole contract cannot be removed.', 'Target a part of it.');
  }

  private copy(matches: Match[], expression: string, pointer: string): void {
    const sources = this.select(expression, pointer);
    const [from] = sources ?? [];
    if (from && sources?.length === 1) {
      this.draft.share();
      this.update(matches, from.value, this.problems.originOf(pointerTo('', ...from.path)));
    } else if (sources)
      this.error('bad-target', pointer, `${expression} matches ${sources.length} values.`, 'Make it match one.');
  }

  private select(expression: string, pointer: string): Match[] | undefined {
    try {
      return select(this.draft, expression);
    } catch (error) {
      const advice = "Write RFC 9535 JSONPath, with a key that has punctuation in brackets: $.paths['/orders'].get.";
      this.error('bad-target', pointer, `${expression} is not valid JSONPath: ${messageOf(error)}`, advice);
      return undefined;
    }
  }

  /** An optional rule for one path is still worth a word: the path may have moved, and lost its protection. */
  private reportUnmatched({ target, 'x-optional': isOptional }: Action, pointer: string): void {
    const path = addressedPath(target);
    const hint = path !== undefined && this.draft.pathsLike(path).length === 0 ? this.pathHint(path) : '';
    const message = `${target} matches nothing.`;
    if (!isOptional)
      this.error(
        'unmatched-target',
        pointer,
        message,
        `${hint}Mend the target, or mark the action "x-optional: true".`,
      );
    else if (path !== undefined) {
      const advice = 'The action is optional, and was skipped. If its operation has moved, mend the target.';
      this.problems.reportAt(
        { source: this.source, pointer },
        { severity: 'warning', code: 'skipped-action', message, advice },
      );
    }
  }

  /** Parameters' names do not count, but that there is one does. */
  private pathHint(path: string): string {
    const spell = (each: string): string => replaceVariables(each, () => 'id');
    const paths = new Map(this.draft.paths().map((known) => [spell(known), known]));
    const [near] = nearest(spell(path), paths.keys(), 1);
    return near === undefined ? 'The contract has no such path. ' : `Did you mean "${paths.get(near)}"? `;
  }

  private read<T>(schema: z.ZodType<T>, value: unknown, at: string): T | undefined {
    return check(schema, withoutExtensions(value), ({ pointer, message, advice }) =>
      this.error('bad-overlay', at + pointer, message, advice),
    );
  }

  private error(code: string, pointer: string, message: string, advice: string): void {
    this.problems.reportAt({ source: this.source, pointer }, { severity: 'error', code, message, advice });
  }
}

/** Gives the overlaid document. The one given is left as it was. */
export const applyOverlay = (document: JsonObject, source: ParsedFile, problems: Problems): JsonObject =>
  new Application(document, source, problems).run();
