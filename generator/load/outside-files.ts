import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { isObject } from '../../runtime/core/json.js';
import { type CompileError, fatal } from '../diagnostics.js';
import { LIMITS, survey, tooLarge } from './limits.js';
import { type ParsedFile, parseSource } from './parse.js';
import { isUrl, readSource, type Source, shownLocation } from './source.js';

export const urlOf = ({ file, finalUrl }: Source): URL => (finalUrl ? new URL(finalUrl) : pathToFileURL(resolve(file)));

const isProse = (file: string): boolean => /\.(md|markdown|txt|html)$/i.test(file);

function asProse(source: Source): ParsedFile {
  return { ...source, value: source.text, survey: survey(null, source.file, 0), repeated: [], walk: () => {} };
}

function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

/** The files that a contract refers to, each read once, and only from where it may reach. */
export class OutsideFiles {
  readonly read: ParsedFile[] = [];
  private readonly byUrl = new Map<string, Promise<ParsedFile>>();
  private readonly root: ParsedFile;
  private readonly allowOutside: boolean;
  private totalLength: number;

  constructor(root: ParsedFile, allowOutside: boolean) {
    this.root = root;
    this.allowOutside = allowOutside;
    this.totalLength = root.text.length;
    this.byUrl.set(urlOf(root).href, Promise.resolve(root));
    // OpenAPI 3.2 lets a contract say what address it goes by.
    const self =
      isObject(root.value) && typeof root.value.$self === 'string' && URL.parse(root.value.$self, urlOf(root).href);
    if (self) this.byUrl.set(self.href, Promise.resolve(root));
  }

  get textLength(): number {
    return this.totalLength;
  }

  /** Throws a `CompileError` when the file is out of bounds or cannot be read. */
  open(url: URL, from: ParsedFile): Promise<ParsedFile> {
    if (url.protocol !== 'file:' && !isUrl(url.href))
      throw this.refusal(url.href, 'is neither a file nor a web address');
    if (url.protocol === 'file:' && isUrl(from.file))
      throw this.refusal(url.href, 'is a local file, named by a download');
    const file = this.byUrl.get(url.href) ?? this.load(url);
    this.byUrl.set(url.href, file);
    return file;
  }

  private refusal(target: string, reason: string): CompileError {
    return fatal('bad-ref', { file: target }, `${target} ${reason}.`, 'Refer to a file beside the contract.');
  }

  private isNear(url: URL): boolean {
    if (isUrl(this.root.file)) return url.origin === urlOf(this.root).origin;
    if (url.protocol !== 'file:' || url.host) return false;
    const folder = resolve(dirname(this.root.file));
    const path = fileURLToPath(url);
    return existsSync(path) ? isInside(realpathSync(folder), realpathSync(path)) : isInside(folder, path);
  }

  private readonly checkReach = (url: URL): void => {
    if (this.allowOutside || this.isNear(url)) return;
    const where = url.protocol === 'file:' ? "outside the contract's folder" : 'on another host';
    const advice = 'If you trust the contract to read it, pass --allow-outside-refs.';
    const file = shownLocation(url.href);
    throw fatal('outside-ref', { file }, `The reference leads to ${file}, ${where}.`, advice);
  };

  private async load(url: URL): Promise<ParsedFile> {
    this.checkReach(url);
    if (this.totalLength > LIMITS.bytes) throw tooLarge(this.root.file, LIMITS.bytes);
    if (this.read.length >= LIMITS.files) {
      const message = `The contract has more than ${LIMITS.files} files.`;
      throw fatal('too-large', { file: this.root.file }, message, 'Split the API into several contracts.');
    }
    const folder = dirname(this.root.file);
    const file = url.protocol === 'file:' ? join(folder, relative(folder, fileURLToPath(url))) : url.href;
    const source = await readSource(file, { within: this.root, checkRedirect: this.checkReach });
    const parsed = isProse(file) ? asProse(source) : await parseSource(source);
    this.totalLength += source.text.length;
    this.read.push(parsed);
    return parsed;
  }
}
