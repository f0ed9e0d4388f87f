// Judges each endpoint in the light of the others, and writes it down as a tool.
import type { Paging } from '../../runtime/core/declaration/tool.js';
import { isVariable, pathShape, segmentsOf } from '../contract/path-template.js';

import { defined, isTrue } from '../contract/reader.js';
import type { ToolModel } from '../model.js';
import type { Context } from '../normalise/context.js';
import { type Endpoint, inputOf, requestOf } from '../normalise/endpoint.js';
import { replyMappingOf } from '../normalise/reply.js';
import { descriptionOf } from '../normalise/summary.js';
import { groupOf } from '../normalise/tool-names.js';
import { evidenceReader } from './evidence.js';
import { FollowUps, type Read } from './follow-up.js';
import { pagingOf } from './paging.js';
import { judge, reviewOf, safetyOf } from './safety.js';
import { secretsAmong } from './secrets.js';

function isList({ path, reply }: Endpoint, paging: Paging | undefined, { shapes }: Context): boolean {
  const last = segmentsOf(path).at(-1) ?? '';
  if (isVariable(last)) return false;
  const { types, fields } = shapes.of(reply.schemas[0] ?? true);
  const wrapsList = ['data', 'results', 'items', last].some((key) =>
    shapes.at(reply.schemas[0], key)[0]?.types.has('array'),
  );
  return paging !== undefined || types.has('array') || wrapsList || (fields.size === 0 && last.endsWith('s'));
}

export function buildTools(endpoints: Endpoint[], context: Context): ToolModel[] {
  const pagings = new Map(endpoints.map((endpoint) => [endpoint, pagingOf(endpoint, context)]));
  const readsAmong = (candidates: Endpoint[]): Map<string, Read> =>
    new Map(
      candidates
        .filter(({ method }) => method === 'GET')
        .map((endpoint) => [
          pathShape(endpoint.path),
          { endpoint, isList: isList(endpoint, pagings.get(endpoint), context) },
        ]),
    );
  const evidenceOf = evidenceReader(endpoints, readsAmong(endpoints), context);
  const judged = endpoints.map((endpoint) => judge(endpoint, evidenceOf(endpoint), context.api.language));
  const harmless = judged.filter(({ risk }) => risk === 'read').map(({ endpoint }) => endpoint);
  const followUps = new FollowUps(readsAmong(harmless), context);
  const secretsOf = secretsAmong(endpoints, context);

  return judged.map((each): ToolModel => {
    const { endpoint, summary, risk } = each;
    const { name, operationId, extension, node, reply } = endpoint;
    const description = descriptionOf(endpoint);
    return defined({
      name,
      operationId,
      group: groupOf(endpoint, extension.group),
      summary,
      description: description === summary ? undefined : description,
      keywords: extension.keywords,
      deprecated: isTrue(node.value.deprecated) || undefined,
      review: reviewOf(each, context),
      safety: safetyOf(each, secretsOf(endpoint), followUps.readBackOf(endpoint), context),
      followUp: risk === 'read' ? undefined : followUps.of(endpoint),
      input: inputOf(endpoint),
      request: requestOf(endpoint, context),
      reply: replyMappingOf(endpoint, risk === 'read' ? pagings.get(endpoint) : undefined, risk !== 'read'),
      output: reply.schemas.length > 1 ? { anyOf: reply.schemas } : reply.schemas[0],
    });
  });
}
