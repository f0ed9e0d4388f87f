import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { Project, ts } from 'ts-morph';
import { UsageError } from '../../runtime/errors.js';
import type { GeneratedFiles } from '../../runtime/generated-files.js';
import { packageFile } from '../../runtime/package-files.js';
import { isFolder } from '../sources.js';

const MOST_LISTED = 20;
const PROGRESS_STEP = 500;

const codeFilesIn = (root: string): string[] =>
  ['tools', 'schemas']
    .filter((folder) => isFolder(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((path) => `${folder}/${path}`))
    .filter((path) => path.endsWith('.ts'))
    .map((path) => path.replaceAll(sep, '/'))
    .sort();

function describe(file: string, { file: source, start = 0, messageText }: ts.Diagnostic): string {
  const line = (source?.getLineAndCharacterOfPosition(start).line ?? 0) + 1;
  return `  ${file}:${line}: ${ts.flattenDiagnosticMessageText(messageText, '\n    ').slice(0, 1000)}`;
}

/** Checks a generated folder under strict TypeScript, against the zod and the runtime that a build will hold. */
export function typeCheck(files: GeneratedFiles, progress: (message: string) => void): void {
  const project = new Project({
    compilerOptions: {
      strict: true,
      skipLibCheck: true,
      types: [],
      target: ts.ScriptTarget.ES2023,
      lib: ['lib.es2023.d.ts'],
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      // A checkout has the source, and an installed package the declarations.
      paths: { 'opuntia/tool': [packageFile('runtime/tool.ts'), packageFile('dist/types/runtime/tool.d.ts')] },
    },
  });
  // The copies stay in memory, at a path inside this package, from which `zod` resolves.
  const sources = codeFilesIn(files.root).map((path) => ({
    path,
    source: project.createSourceFile(packageFile('checked', path), files.read(path)),
  }));
  const program = project.getProgram().compilerObject;
  const problems = sources.flatMap(({ path, source: { compilerNode } }, index) => {
    if (index % PROGRESS_STEP === 0) progress(`Type-checking file ${index + 1} of ${sources.length}`);
    const found = [...program.getSyntacticDiagnostics(compilerNode), ...program.getSemanticDiagnostics(compilerNode)];
    return found.map((diagnostic) => describe(join(files.root, path), diagnostic));
  });
  if (problems.length === 0) return;
  const more = problems.length > MOST_LISTED ? [`  ... and ${problems.length - MOST_LISTED} more`] : [];
  const advice = 'Nothing was built. `opuntia generate` restores a file that was edited or removed.';
  throw new UsageError(
    ['The generated code has type errors:', ...problems.slice(0, MOST_LISTED), ...more, advice].join('\n'),
  );
}
