// Strict TypeScript, by ts-morph, against the zod and the runtime that a build will hold.
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { Project, type SourceFile, ts } from 'ts-morph';
import { extensionOf, loadFiles } from '../../runtime/compiled/load-folder.js';
import type { GeneratedFiles } from '../../runtime/core/declaration/catalog.js';
import { UsageError } from '../../runtime/core/errors.js';
import { packageFile } from '../../runtime/core/package-files.js';
import { listing } from '../diagnostics.js';
import { EXTENSION_TYPES_FILE, emitExtensionTypes } from '../emit/code.js';

/** The checker keeps all that it has seen, about 300 kB a file, so a large API is checked in parts. */
const FILES_AT_ONCE = 2500;

const folderOf = (name: string): string => join(createRequire(import.meta.url).resolve(`${name}/package.json`), '..');

/** A checkout has the source, and an installed package the declarations. */
const ownModule = (name: string): string[] => [
  packageFile(`runtime/${name}.ts`),
  packageFile(`dist/types/runtime/${name}.d.ts`),
];

const createProject = (types: string[]): Project =>
  new Project({
    compilerOptions: {
      strict: true,
      skipLibCheck: true,
      noEmit: true,
      allowImportingTsExtensions: true,
      resolveJsonModule: true,
      types,
      typeRoots: [join(folderOf('@types/node'), '..')],
      target: ts.ScriptTarget.ES2023,
      lib: ['lib.es2023.d.ts'],
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      paths: {
        zod: [join(folderOf('zod'), 'index.d.ts')],
        'opuntia/tool': ownModule('tool'),
        'opuntia/extend': ownModule('extend'),
      },
    },
  });

function describe({ file, start = 0, messageText }: ts.Diagnostic): string {
  const line = (file?.getLineAndCharacterOfPosition(start).line ?? 0) + 1;
  const message = ts.flattenDiagnosticMessageText(messageText, '\n    ').slice(0, 1000);
  return `${relative('.', file?.fileName ?? '')}:${line}: ${message}`;
}

function problemsIn(project: Project, sources: SourceFile[]): string[] {
  const program = project.getProgram().compilerObject;
  const wanted = new Set<string>(sources.map((source) => source.getFilePath()));
  // The program has each file after those that it imports, so a long chain of schemas takes the checker no stack.
  return program
    .getSourceFiles()
    .filter(({ fileName }) => wanted.has(fileName))
    .flatMap((file) =>
      [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(describe),
    );
}

export function checkGeneratedCode({ root, files }: GeneratedFiles, progress: (message: string) => void): void {
  const paths = [...files.keys()].filter((path) => path.endsWith('.ts')).sort();
  const problems: string[] = [];
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    progress(`Type-checking from file ${start + 1} of ${paths.length}`);
    const project = createProject([]);
    const sources = paths
      .slice(start, start + FILES_AT_ONCE)
      .map((path) => project.addSourceFileAtPath(join(root, path)));
    problems.push(...problemsIn(project, sources));
  }
  if (problems.length > 0) throw new UsageError(listing('The generated code has type errors:', problems));
}

/** A file and the user's other files that it imports. */
function handWritten(entry: SourceFile, root: string): SourceFile[] {
  const found = new Set([entry]);
  const isGenerated = (file: SourceFile): boolean => !relative(root, file.getFilePath()).startsWith('..');
  for (const file of found)
    for (const declaration of [...file.getImportDeclarations(), ...file.getExportDeclarations()]) {
      const imported = declaration.isModuleSpecifierRelative() && declaration.getModuleSpecifierSourceFile();
      if (imported && !isGenerated(imported)) found.add(imported);
    }
  return [...found];
}

/** What is wrong with a folder's extend.ts, with files and lines. It gives nothing where all is well, or there is none. */
export async function extensionFaults(generated: GeneratedFiles): Promise<string | undefined> {
  const file = extensionOf(generated);
  if (!file) return undefined;
  const project = createProject(['node']);
  const sources = handWritten(project.addSourceFileAtPath(file), generated.root);
  const { catalog, loadReference } = loadFiles(generated);
  const reference = await loadReference();
  // Each tool costs the checker its schemas, so it gets those that are named. With none, it would take any name.
  const words = new Set(sources.flatMap((source) => source.getFullText().match(/\w+/g) ?? []));
  const named = catalog.tools.filter(({ name }, index) => index === 0 || words.has(name));
  const types = emitExtensionTypes(named.map((tool) => ({ tool, paging: reference.tools[tool.name]?.paging })));
  project.createSourceFile(join(generated.root, EXTENSION_TYPES_FILE), types, { overwrite: true });
  const problems = problemsIn(project, sources);
  return problems.length > 0 ? listing(`${relative('.', file)} has type errors:`, problems) : undefined;
}
