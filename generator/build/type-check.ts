import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Project, ts } from 'ts-morph';
import { UsageError } from '../../runtime/core/errors.js';
import { packageFile } from '../../runtime/core/package-files.js';
import { isFolder } from '../sources.js';

const MOST_LISTED = 20;
const PROGRESS_STEP = 500;
/** The checker keeps all that it has seen, about 300 kB a file, so a large API is checked in parts. */
const FILES_AT_ONCE = 2500;

const codeFilesIn = (root: string): string[] =>
  ['tools', 'schemas']
    .filter((folder) => isFolder(join(root, folder)))
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map((path) => join(root, folder, String(path))),
    )
    .filter((path) => path.endsWith('.ts'))
    .sort();

function describe({ file: source, start = 0, messageText }: ts.Diagnostic): string {
  const line = (source?.getLineAndCharacterOfPosition(start).line ?? 0) + 1;
  return `  ${source?.fileName}:${line}: ${ts.flattenDiagnosticMessageText(messageText, '\n    ').slice(0, 1000)}`;
}

const compilerOptions = (): ts.CompilerOptions => ({
  strict: true,
  skipLibCheck: true,
  types: [],
  target: ts.ScriptTarget.ES2023,
  lib: ['lib.es2023.d.ts'],
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  paths: {
    zod: [join(createRequire(import.meta.url).resolve('zod/package.json'), '../index.d.ts')],
    // A checkout has the source, and an installed package the declarations.
    'opuntia/tool': [packageFile('runtime/tool.ts'), packageFile('dist/types/runtime/tool.d.ts')],
  },
});

function problemsIn(files: string[], onFile: (index: number) => void): string[] {
  const project = new Project({ compilerOptions: compilerOptions() });
  const sources = files.map((file) => project.addSourceFileAtPath(file).compilerNode);
  const program = project.getProgram().compilerObject;
  return sources.flatMap((source, index) => {
    onFile(index);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(describe);
  });
}

/** Checks a generated folder under strict TypeScript, against the zod and the runtime that a build will hold. */
export function typeCheck(root: string, progress: (message: string) => void): void {
  const files = codeFilesIn(root);
  const problems: string[] = [];
  for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
    const onFile = (index: number): void => {
      if (index % PROGRESS_STEP === 0) progress(`Type-checking file ${start + index + 1} of ${files.length}`);
    };
    problems.push(...problemsIn(files.slice(start, start + FILES_AT_ONCE), onFile));
  }
  if (problems.length === 0) return;
  const more = problems.length > MOST_LISTED ? [`  ... and ${problems.length - MOST_LISTED} more`] : [];
  const advice = 'Nothing was built. `opuntia generate` restores a file that was edited or removed.';
  throw new UsageError(
    ['The generated code has type errors:', ...problems.slice(0, MOST_LISTED), ...more, advice].join('\n'),
  );
}
