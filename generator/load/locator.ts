// Finds the file and the place that a reference means.
import { messageOf } from '../../runtime/core/errors.js';
import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { fragmentPointer, isLocalRef, keysOf, pointerTo, valueAtPointer } from '../contract/pointer.js';
import { CompileError } from '../diagnostics.js';
import { type OutsideFiles, urlOf } from './outside-files.js';
import type { ParsedFile } from './parse.js';
import type { Origin, Problems } from './problems.js';

/** No tool is made from these, so a file that only they refer to can stay unread. */
const ERROR_REPLY = /^\/paths\/[^/]+\/\w+\/responses\/(default|[13-5][\dX]{2})(\/|$)/i;

export const valueOfOrigin = ({ source, pointer }: Origin): unknown => valueAtPointer(source.value, pointer);

/** Each address is relative to the one before it. */
const addressOf = (home: string, chain: string[]): string =>
  chain.reduce((base, next) => (URL.parse(next, base)?.href ?? next).replace(/#.*/, ''), home);

function anchorPointer(value: unknown, anchor: string, pointer = ''): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (isObject(value) && (value.$anchor === anchor || value.$id === `#${anchor}`)) return pointer;
  for (const [key, member] of Object.entries(value)) {
    const found = anchorPointer(member, anchor, pointerTo(pointer, key));
    if (found !== undefined) return found;
  }
  return undefined;
}

const exists = (origin: Origin): boolean => valueOfOrigin(origin) !== undefined;

export class Locator {
  private readonly root: ParsedFile;
  /** Where the main file keeps its schemas. */
  private readonly home: string;
  private readonly files: OutsideFiles;
  private readonly problems: Problems;
  private readonly ids = new Map<ParsedFile, Set<string>>();

  constructor(root: ParsedFile, home: string, files: OutsideFiles, problems: Problems) {
    this.root = root;
    this.home = home;
    this.files = files;
    this.problems = problems;
  }

  /** Anchors and `$id`s are JSON Schema's own addressing, which the schema table resolves. */
  staysAsWritten(ref: string, { source, pointer }: Origin): boolean {
    if (isLocalRef(ref)) return source === this.root || /^#[^/]/.test(ref);
    if (source.survey.ids.length === 0) return false;
    const home = urlOf(source).href;
    const declared = this.ids.get(source) ?? new Set(source.survey.ids.map((chain) => addressOf(home, chain)));
    this.ids.set(source, declared);
    const trail = [source.value];
    for (const key of keysOf(pointer)) trail.push((trail.at(-1) as JsonObject)[key]);
    const around = trail.flatMap((value) => (isObject(value) && typeof value.$id === 'string' ? value.$id : []));
    return declared.has(addressOf(home, [...around, ref]));
  }

  /** `at` is the reference's place in the bundled document. Reports one that leads nowhere. */
  async locate(ref: string, { origin: from, at }: { origin: Origin; at: string }): Promise<Origin | undefined> {
    try {
      return await this.find(ref, from);
    } catch (error) {
      const [cause] = error instanceof CompileError ? error.diagnostics : [];
      if (cause && !['outside-ref', 'bad-ref', 'unreadable'].includes(cause.code)) throw error;
      this.problems.reportAt(from, {
        severity: ERROR_REPLY.test(at) ? 'warning' : 'error',
        code: cause?.code === 'outside-ref' ? cause.code : 'bad-ref',
        message: cause?.message ?? `The reference ${ref} leads nowhere: ${messageOf(error)}.`,
        advice: cause?.advice ?? 'Mend the reference.',
      });
      return undefined;
    }
  }

  private async find(ref: string, from: Origin): Promise<Origin> {
    const named = { source: this.root, pointer: pointerTo(this.home, ref) };
    if (!/\.(json|ya?ml)$/i.test(ref) && exists(named)) return this.mended(ref, from, named);

    const url = new URL(ref, urlOf(from.source));
    url.hash = '';
    const source = await this.files.open(url, from.source);
    const fragment = fragmentPointer(ref);
    const isPointer = fragment === '' || fragment.startsWith('/');
    const anchored = isPointer ? undefined : anchorPointer(source.value, fragment);
    if (anchored !== undefined) return { source, pointer: anchored };

    const target = { source, pointer: isPointer ? fragment : `/${fragment}` };
    if (exists(target)) return isPointer ? target : this.mended(ref, from, target);
    // The stage that follows this reference reports it, if any does.
    if (source === this.root) return target;
    const inRoot = { ...target, source: this.root };
    if (ref.startsWith('#/components/') || (ref.startsWith('#') && exists(inRoot)))
      return this.mended(ref, from, inRoot);
    throw new Error(`${source.file} has nothing at ${fragment}`);
  }

  private mended(ref: string, from: Origin, target: Origin): Origin {
    const message = `The reference ${ref} is read as ${target.source.file}#${target.pointer}.`;
    this.problems.reportAt(from, { severity: 'warning', code: 'odd-ref', message, advice: 'Write it so.' });
    return target;
  }
}
