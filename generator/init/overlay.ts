import { dump } from 'js-yaml';
import { METHODS } from '../contract/operations.js';
import { oneLine } from '../emit/markdown.js';
import { render } from '../emit/template.js';
import type { ApiModel, ToolModel } from '../model.js';

/** Any text as a YAML scalar on one line. */
const scalar = (text: string): string =>
  /[\p{Cc}\p{Zl}\p{Zp}]/u.test(text) ? JSON.stringify(oneLine(text)) : dump(text, { lineWidth: -1 }).trimEnd();

/** A string of RFC 9535. */
const quoted = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

const targetOf = ({ request: { method, path } }: ToolModel): string =>
  `$.paths[${quoted(path)}].${method.toLowerCase()}`;

export interface OverlayFacts {
  origin?: string;
  baseUrl?: string;
  /** One of the contract's tags, for the example. */
  tag?: string;
}

/** It states no risk, so that each is inferred afresh when the contract changes. Its examples are comments. */
export function startingOverlay({ api, tools }: ApiModel, { origin, baseUrl, tag = 'admin' }: OverlayFacts): string {
  const write = tools.find(
    ({ safety, request }) => safety.risk === 'write' && METHODS.has(request.method.toLowerCase()),
  );
  return render('init/overlay.yaml', {
    title: scalar(`MCP facts for ${api.title}`),
    name: scalar(api.name),
    origin: origin && scalar(origin),
    baseUrl: baseUrl && scalar(baseUrl),
    operation: scalar(write ? targetOf(write) : "$.paths['/notes'].post"),
    tagged: scalar(`$.paths.*[?@.tags[?@ == ${quoted(tag)}]]`),
  });
}
