import { keysOf } from '../contract/pointer.js';
import { CompileError, type Diagnostic, type Place, type Report } from '../diagnostics.js';
import { linesOf } from './entries.js';
import type { ParsedFile } from './parse.js';

/** Where a value was written. */
export interface Origin {
  source: ParsedFile;
  pointer: string;
}

type Problem = Omit<Diagnostic, 'place'>;

/** Collects a run's diagnostics, and traces each place in the bundled, overlaid document back to its own file. */
export class Problems {
  private readonly diagnostics: Diagnostic[] = [];
  private readonly reported = new Set<string>();
  private readonly origins = new Map<string, Origin>();
  private readonly lines = new Map<ParsedFile, Map<string, number | undefined>>();
  private readonly root: ParsedFile;

  constructor(root: ParsedFile) {
    this.root = root;
  }

  /** Notes that the document's value at `pointer` came from elsewhere. */
  trace(pointer: string, origin: Origin): void {
    this.origins.set(pointer, origin);
  }

  originOf(pointer: string): Origin {
    for (let end = pointer.length; end > 0; end = pointer.lastIndexOf('/', end - 1)) {
      const origin = this.origins.get(pointer.slice(0, end));
      if (origin) return { source: origin.source, pointer: origin.pointer + pointer.slice(end) };
    }
    return { source: this.root, pointer };
  }

  readonly report: Report = ({ pointer, ...problem }) => this.reportAt(this.originOf(pointer), problem);

  /** A flaw in a shared component is met once for each use, and reported once. */
  reportAt(origin: Origin, problem: Problem, line?: number): void {
    const { source, pointer } = origin;
    const identity = [source.file, pointer, problem.code, problem.message].join('\n');
    if (this.reported.has(identity)) return;
    this.reported.add(identity);
    this.diagnostics.push({ ...problem, place: line ? { file: source.file, pointer, line } : this.lazyPlace(origin) });
  }

  /** Gives the warnings, or throws with everything if there is an error. */
  settle(): Diagnostic[] {
    if (this.diagnostics.some(({ severity }) => severity === 'error')) throw new CompileError(this.diagnostics);
    return this.diagnostics;
  }

  /** Finding lines means reading the text again, so it waits until one is asked for, and then finds them all. */
  private lazyPlace({ source, pointer }: Origin): Place {
    const lines = this.lines.get(source) ?? new Map<string, number | undefined>();
    this.lines.set(source, lines.set(pointer, undefined));
    return {
      file: source.file,
      pointer,
      get line() {
        if (lines.get(pointer) === undefined) {
          const pointers = [...lines.keys()];
          const found = linesOf(source.text, source.walk, pointers.map(keysOf));
          for (const [index, each] of pointers.entries()) lines.set(each, found[index]);
        }
        return lines.get(pointer);
      },
    };
  }
}
