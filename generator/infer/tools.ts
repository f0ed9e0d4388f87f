// Judges each endpoint in the light of the others, and writes it down as a tool.
import type { Paging } from '../../runtime/core/declaration/tool.js';
import { isVariable, pathShape, segmentsOf } from '../contract/path-template.js';
import { defined, isTrue, unlessEmpty } from '../contract/reader.js';
import { didYouMean } from '../diagnostics.js';
import type { ToolModel } from '../model.js';
import { snakeCase } from '../names.js';
import type { Context } from '../normalise/context.js';
import { type Endpoint, inputOf, requestOf } from '../normalise/endpoint.js';
import { descriptionOf, headlineOf, makeSummary, openingOf } from '../normalise/summary.js';
import { groupOf } from '../normalise/tool-names.js';
import { actionsOf, finalStateOf } from './choices.js';
import { type Evidence, evidenceOf } from './evidence.js';
import { FollowUps, type Read } from './follow-up.js';
import { namesMarket, namesMoney } from './money.js';
import { fitsPaging, inferPaging } from './paging.js';
import { isReadMethod } from './risk.js';
import { type Judged, safetyOf, verdictOf } from './safety.js';
import { SecretFinder } from './secrets.js';
import { extensionPointer, parameterNames } from './values.js';

function pagingOf(endpoint: Endpoint, { root, shapes, reader }: Context): Paging | undefined {
  const { extension, parameters, reply, method } = endpoint;
  const { paging: declared } = extension;
  const query = parameterNames(endpoint, 'query');
  if (declared && 'parameter' in declared && !query.includes(declared.parameter)) {
    const advice = didYouMean(declared.parameter, query, 'Declare it in x-mcp.query.');
    const pointer = extensionPointer(endpoint, 'paging', 'parameter');
    reader.error('unknown-value', pointer, `The operation has no query parameter "${declared.parameter}".`, advice);
  }
  if (declared !== undefined) return declared || undefined;
  if (!isReadMethod(method) && extension.risk !== 'read') return undefined;
  if (!root.paging || !fitsPaging(root.paging, parameters, reply.schemas[0], shapes))
    return inferPaging(parameters, reply, shapes);
  return defined({ ...root.paging, sizeParameter: query.find((name) => name === root.paging?.sizeParameter) });
}

function isList({ path, reply }: Endpoint, paging: Paging | undefined, { shapes }: Context): boolean {
  const last = segmentsOf(path).at(-1) ?? '';
  if (isVariable(last)) return false;
  const { types, fields } = shapes.of(reply.schemas[0] ?? true);
  const wrapsList = ['data', 'results', 'items', last].some((key) =>
    shapes.at(reply.schemas[0], key)[0]?.types.has('array'),
  );
  return paging !== undefined || types.has('array') || wrapsList || (fields.size === 0 && last.endsWith('s'));
}

function evidenceFor(endpoint: Endpoint, reads: Map<string, Read>, { shapes }: Context): Evidence {
  const { method, path, givenId, body, parameters } = endpoint;
  return evidenceOf({
    method,
    path,
    givenId,
    headline: headlineOf(endpoint),
    opening: isReadMethod(method) ? undefined : openingOf(endpoint),
    bodyFields: body ? [...shapes.of(body.schema).fields.keys()].map(snakeCase) : [],
    queryFields: parameters
      .filter((each) => each.location === 'query' && each.required)
      .map(({ name }) => snakeCase(name)),
    actions: actionsOf(endpoint, shapes),
    finalState: finalStateOf(endpoint, shapes),
    isReadAsRecord: reads.get(pathShape(path))?.isList === false,
    dealsInMoney: false,
    hasMarket: false,
  });
}

function judge(endpoints: Endpoint[], reads: Map<string, Read>, context: Context): Judged[] {
  const all = endpoints.map((endpoint) => ({ endpoint, evidence: evidenceFor(endpoint, reads, context) }));
  const dealsInMoney = all.some(({ evidence }) => namesMoney(evidence));
  const hasMarket = all.some(({ evidence }) => namesMarket(evidence));
  return all.map(({ endpoint, evidence: alone }) => {
    const evidence = { ...alone, dealsInMoney, hasMarket };
    const summary = evidence.headline ?? makeSummary(endpoint, context.api.language);
    return { endpoint, evidence, summary, verdict: verdictOf(endpoint, evidence) };
  });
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
  const judged = judge(endpoints, readsAmong(endpoints), context);
  const harmless = judged.filter(({ verdict }) => verdict.risk === 'read').map(({ endpoint }) => endpoint);
  const followUps = new FollowUps(readsAmong(harmless), context);
  const finder = new SecretFinder(context.shapes);
  for (const { reply } of endpoints) for (const schema of reply.schemas) finder.learn(schema, reply.examples);

  return judged.map((each): ToolModel => {
    const { endpoint, summary, verdict } = each;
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
      safety: safetyOf(each, finder, context),
      followUp: verdict.risk === 'read' ? undefined : followUps.of(endpoint),
      input: inputOf(endpoint),
      request: requestOf(endpoint, context),
      reply: unlessEmpty(defined({ paging: pagings.get(endpoint), refusalStatuses: extension.refusalStatuses })),
      output: reply.schemas.length > 1 ? { anyOf: reply.schemas } : reply.schemas[0],
    });
  });
}
