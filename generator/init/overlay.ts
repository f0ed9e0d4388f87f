import { dump } from 'js-yaml';
import { RISKS, type Risk } from '../../runtime/core/declaration/safety.js';
import { METHODS } from '../contract/operations.js';
import { clip } from '../emit/describe.js';
import { oneLine } from '../emit/markdown.js';
import { render } from '../emit/template.js';
import type { ApiModel, ToolModel } from '../model.js';

const HEADINGS: Record<Risk, string> = {
  destructive: 'Destructive: a person approves each call. Lower one only if it moves no money and can be undone.',
  write: 'Writes: each needs `confirm: true`. Raise any that moves money or cannot be undone to `destructive`.',
  read: 'Reads: they run at once and are retried. Raise any that changes something.',
};

/** Any text as a YAML scalar on one line. */
const scalar = (text: string): string =>
  /[\n\r]/.test(text) ? JSON.stringify(text) : dump(text, { lineWidth: -1 }).trimEnd();

/** A name selector of RFC 9535. */
const selector = (name: string): string =>
  `['${JSON.stringify(name).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}']`;

/** OpenAPI 3.2 keeps the methods that have no field of their own apart. */
const methodStep = (method: string): string =>
  METHODS.has(method.toLowerCase()) ? `.${method.toLowerCase()}` : `.additionalOperations${selector(method)}`;

const actionFor = ({ summary, request, safety }: ToolModel): object => ({
  summary: clip(oneLine(summary), 110),
  target: scalar(`$.paths${selector(request.path)}${methodStep(request.method)}`),
  risk: safety.risk,
  reason: scalar(safety.reason),
});

/** States each inferred risk, the gravest first. Each action is optional, so that the API may drop its operation. */
export function startingOverlay(
  { api, tools }: ApiModel,
  { origin, baseUrl }: { origin?: string; baseUrl?: string },
): string {
  const risks = RISKS.toReversed().map((risk) => ({
    heading: HEADINGS[risk],
    actions: tools.filter(({ safety }) => safety.risk === risk).map(actionFor),
  }));
  return render('init/overlay.yaml', {
    title: scalar(`MCP facts for ${api.title}`),
    name: scalar(api.name),
    origin: origin && scalar(origin),
    baseUrl: baseUrl && scalar(baseUrl),
    risks: risks.filter(({ actions }) => actions.length > 0),
  });
}
