import type { JsonSchema } from '../../runtime/core/declaration/catalog.js';
import type { Paging, ReplyMapping } from '../../runtime/core/declaration/tool.js';
import type { Operation } from '../contract/operations.js';
import { defined, type Node, type Reader, unlessEmpty } from '../contract/reader.js';
import type { Context } from './context.js';
import type { Endpoint } from './endpoint.js';
import { essenceOf, formatOf, isWildcard } from './media.js';

export interface Reply {
  /** The JSON schema of each successful reply, lowest status first. */
  schemas: JsonSchema[];
  /** Their examples, which often show fields that the schemas lack. */
  examples: unknown[];
  accept?: string;
  hasLinkHeader: boolean;
}

function successes({ node }: Operation, reader: Reader): Node[] {
  const responses = reader.child(node, 'responses');
  const statuses = Object.keys(responses?.value ?? {});
  const succeeding = statuses.filter((status) => /^2(\d\d|XX)$/i.test(status));
  // Beside other statuses, `default` describes the errors.
  const chosen = statuses.length === 1 && statuses[0] === 'default' ? statuses : succeeding;
  return chosen.flatMap((status) => reader.child(responses, status) ?? []);
}

const isJson = (mediaType: string): boolean => formatOf(mediaType) === 'json' || isWildcard(mediaType);
const isPlainJson = (mediaType: string): boolean =>
  essenceOf(mediaType) === 'application/json' || mediaType.includes('*');

function acceptOf(mediaTypes: string[]): string | undefined {
  const json = mediaTypes.filter(isJson);
  if (mediaTypes.length === 0 || json.some((mediaType) => essenceOf(mediaType) === 'application/json'))
    return undefined;
  return json.some(isPlainJson) ? undefined : (json[0] ?? [...new Set(mediaTypes)].join(', '));
}

function examplesOf(media: Node, reader: Reader): unknown[] {
  const named = reader.entries(reader.child(media, 'examples'));
  return [media.value.example, ...named.map(([, { value }]) => value.value ?? value.dataValue)];
}

export function readReply(operation: Operation, { reader: strict, table }: Context): Reply {
  const reader = strict.lenient();
  const responses = successes(operation, reader);
  const contents = responses.map((response) => reader.entries(reader.child(response, 'content')));
  const bodies = contents.flatMap((offered) => {
    const json = offered.filter(
      ([mediaType, { value }]) => isJson(mediaType) && (value.schema ?? value.example ?? value.examples),
    );
    const [, media] = json.find(([mediaType]) => isPlainJson(mediaType)) ?? json[0] ?? [];
    return media ? [media] : [];
  });
  const described = bodies.some(({ value }) => value.schema) ? bodies.filter(({ value }) => value.schema) : bodies;
  const schemas = described.map(({ value, pointer }) => table.add(value.schema ?? {}, `${pointer}/schema`, 'reply'));
  return defined({
    schemas: schemas.length > 1 ? [...new Map(schemas.map((each) => [JSON.stringify(each), each])).values()] : schemas,
    examples: bodies.flatMap((media) => examplesOf(media, strict.silent())),
    accept: acceptOf(contents.flat().map(([mediaType]) => mediaType)),
    hasLinkHeader: responses.some(({ value }) => Object.keys(value.headers ?? {}).some((name) => /^link$/i.test(name))),
  });
}

/** What the host needs to read the operation's replies. */
export const replyMappingOf = ({ extension }: Endpoint, paging: Paging | undefined): ReplyMapping | undefined =>
  unlessEmpty(defined({ paging, refusalStatuses: extension.refusalStatuses }));
