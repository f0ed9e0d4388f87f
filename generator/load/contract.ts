import { isObject, type JsonObject } from '../../runtime/core/json.js';
import { pointerTo } from '../contract/pointer.js';
import { fatal, type Report } from '../diagnostics.js';
import { dropForeignExtensions } from '../x-mcp/foreign.js';
import { type ParsedFile, parseSource } from './parse.js';
import { Problems } from './problems.js';
import { LOGIN_ADVICE, type Login, readSource, type Source, shownLocation } from './source.js';

export interface ContractOptions extends Login {
  /** A file or a URL. */
  contract: string;
  overlay?: string;
  /** Also check the contract against the OpenAPI specification's schema. */
  strict?: boolean;
  /** Follow references out of the contract's folder, and to other hosts. */
  allowOutsideRefs?: boolean;
}

export interface LoadedContract {
  /** One OpenAPI 3 document, with the overlay applied. */
  document: JsonObject;
  sources: ParsedFile[];
  problems: Problems;
  report: Report;
}

/** Where Swagger UI, Redoc, Scalar, RapiDoc and Stoplight Elements name the contract that they show. */
const CONTRACT_IN_PAGE =
  /(?:\b(?:spec-url|specUrl|data-url|apiDescriptionUrl|url)["']?\s*[:=]|Redoc\.init\()\s*["']([^"'\s]{1,500})["']/gi;

/** The address that people have at hand is often that of the documentation, or it leads to a sign-in page. */
function refuseWebPage({ file, text, finalUrl }: Source): void {
  if (!/^\s*<(?!<)/.test(text)) return;
  const named = Array.from(text.matchAll(CONTRACT_IN_PAGE), ([, url = '']) => URL.parse(url, finalUrl)?.href ?? url);
  const found = /^https:\/\/github\.com\/.*\/blob\//.test(file)
    ? file.replace('/blob/', '/raw/')
    : named.find((url) => /\.(json|ya?ml)\b|openapi|swagger|api-docs|schema/i.test(url));
  let advice = 'Give the address of the JSON or YAML file. Documentation often links to it as a download.';
  if (found) advice = `The contract seems to be at ${shownLocation(found)}. Give that address.`;
  else if (/type=["']?password/i.test(text)) advice = `It asks for a password. ${LOGIN_ADVICE}`;
  throw fatal('web-page', { file }, 'This is a web page (HTML), and not an OpenAPI contract.', advice);
}

function documentOf({ file, value }: ParsedFile): JsonObject {
  const version = isObject(value) ? (value.openapi ?? value.swagger) : undefined;
  if (!isObject(value) || version === undefined) {
    const message = 'The file is not an OpenAPI contract: it has no "openapi" or "swagger" field.';
    throw fatal('not-openapi', { file }, message, "Give the contract's main JSON or YAML file.");
  }
  if ('openapi' in value ? /^3(\.[0-2](\D|$)|$)/.test(String(version)) : /^2(\.0)*$/.test(String(version)))
    return value;
  const message = `Version ${JSON.stringify(version)} is not supported.`;
  throw fatal('unsupported-version', { file }, message, 'Use Swagger 2.0, or OpenAPI 3.0, 3.1 or 3.2.');
}

/** A repeated key hides the earlier value. That is an error where it may hide an operation or a safety rule. */
function reportRepeatedKeys(source: ParsedFile, problems: Problems, isOverlay: boolean): void {
  for (const { path, line } of source.repeated) {
    const isGrave = isOverlay || path.includes('x-mcp') || (path[0] === 'paths' && path.length <= 3);
    const problem = {
      severity: isGrave ? 'error' : 'warning',
      code: 'duplicate-key',
      message: `The key "${path.at(-1)}" is written twice, and the second hides the first.`,
      advice: 'Join the two, or remove one.',
    } as const;
    problems.reportAt({ source, pointer: pointerTo('', ...path) }, problem, line);
  }
}

export async function loadContract(options: ContractOptions): Promise<LoadedContract> {
  const { header, name } = options;
  const source = await readSource(options.contract, { header, name });
  refuseWebPage(source);
  const root = await parseSource(source);
  const problems = new Problems(root);
  const sources = [root];
  let document = documentOf(root);

  if (root.survey.refersOutside) {
    const { bundle } = await import('./bundle.js');
    const bundled = await bundle(root, problems, options.allowOutsideRefs ?? false);
    // Later stages would report each missing file again, as a reference that leads nowhere.
    problems.settle();
    document = bundled.document;
    sources.push(...bundled.files);
  }
  for (const source of sources) reportRepeatedKeys(source, problems, false);

  await dropForeignExtensions(document, problems.report);
  if (options.overlay) {
    const { applyOverlay } = await import('./overlay/apply.js');
    const overlay = await parseSource(await readSource(options.overlay, { header, name, within: root }));
    reportRepeatedKeys(overlay, problems, true);
    document = applyOverlay(document, overlay, problems);
    sources.push(overlay);
  }
  if (options.strict) await (await import('./strict.js')).validateStrictly(document, problems.report);
  if ('openapi' in document) return { document, sources, problems, report: problems.report };

  const { convertSwagger, swaggerPointer } = await import('./swagger.js');
  const report: Report = (problem) => problems.report({ ...problem, pointer: swaggerPointer(problem.pointer) });
  return { document: await convertSwagger(document, root.file, problems.report), sources, problems, report };
}
