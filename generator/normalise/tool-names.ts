// Gives each operation a tool name and an operation id, both unique and both stable from one run to the next.
import type { CatalogTool } from '../../runtime/core/declaration/catalog.js';
import type { Operation } from '../contract/operations.js';
import { replaceVariables, routeShape, topicSegments } from '../contract/path-template.js';
import type { Reader } from '../contract/reader.js';
import { fitWords, identifier, isReservedFileName, MAX_NAME_LENGTH, shortHash, splitWords } from '../names.js';
import type { Extensions } from '../x-mcp/read.js';

type LockedTool = Pick<CatalogTool, 'name' | 'operationId' | 'method' | 'path'>;

/** What naming needs of the committed catalog. */
export interface Lock {
  tools: LockedTool[];
}

export interface Identity {
  name: string;
  operationId: string;
}

const GENERIC_SUFFIXES = ['call', 'whoami', 'search_api', 'list_endpoints', 'get_endpoint', 'get_guide'];

export const MAX_API_NAME_LENGTH = MAX_NAME_LENGTH - '_list_endpoints'.length;

type Route = Pick<Operation, 'method' | 'path'>;

export const routeOf = ({ method, path }: Route): string => `${method} ${path}`;

const routeWords = ({ method, path }: Route): readonly string[] =>
  splitWords(`${method} ${replaceVariables(path, (name) => ` by ${name} `)}`);

const routeName = (route: Route): string => identifier(routeWords(route).join('_'), 'op') ?? 'op';

/** An id that is mostly in another script keeps too little of its meaning in ASCII. */
function nameFromId({ givenId = '' }: Operation): string | undefined {
  const foreign = givenId.match(/[^\P{L}\p{Script=Latin}]/gu)?.length ?? 0;
  return foreign * 2 > givenId.length ? undefined : identifier(givenId, 'op');
}

/** Hands out each value once. Operations ask in rounds, so that a weak wish never takes a value from a strong one. */
class Claims {
  readonly given = new Map<Operation, string>();
  private readonly taken: Set<string>;
  private readonly operations: Operation[];

  constructor(operations: Operation[], reserved: string[]) {
    this.operations = operations;
    this.taken = new Set(reserved);
  }

  round(wish: (operation: Operation) => string | undefined): this {
    for (const operation of this.operations) {
      const value = this.given.has(operation) ? undefined : wish(operation);
      if (value === undefined || this.taken.has(value)) continue;
      this.taken.add(value);
      this.given.set(operation, value);
    }
    return this;
  }

  /** Repeats a round, counting up, until every operation has a value. */
  finish(wish: (operation: Operation, attempt: number) => string): Map<Operation, string> {
    for (let attempt = 0; this.given.size < this.operations.length; attempt++)
      this.round((operation) => wish(operation, attempt));
    return this.given;
  }
}

/** Ways to find an operation in the committed catalog, surest first. */
function lockFinders(lock: Lock | undefined): ((operation: Operation) => LockedTool | undefined)[] {
  const indexBy = (key: (tool: LockedTool) => string): Map<string | undefined, LockedTool> =>
    new Map(lock?.tools.map((tool) => [key(tool), tool]));
  const [byRoute, byShape, byId] = [indexBy(routeOf), indexBy(routeShape), indexBy((tool) => tool.operationId)];
  return [
    (operation) => byRoute.get(routeOf(operation)),
    (operation) => byShape.get(routeShape(operation)),
    (operation) => byId.get(operation.givenId),
  ];
}

const isToolName = (name: string): boolean => /^[a-z][a-z0-9_]{0,47}$/.test(name) && !isReservedFileName(name);
const ifToolName = (name: string | undefined): string | undefined => (name && isToolName(name) ? name : undefined);

interface Naming {
  apiName: string;
  extensions: Extensions;
  reader: Reader;
  lock?: Lock;
}

function claimNames(operations: Operation[], { apiName, extensions, reader, lock }: Naming): Map<Operation, string> {
  const generic = [...GENERIC_SUFFIXES.map((suffix) => `${apiName}_${suffix}`), 'mcp_preview', 'mcp_operation'];
  const declared = (operation: Operation): string | undefined => extensions.byOperation.get(operation)?.name;
  const claims = new Claims(operations, generic).round((operation) => ifToolName(declared(operation)));
  for (const operation of operations) {
    const name = declared(operation);
    if (!name || claims.given.has(operation)) continue;
    const [holder] = [...claims.given].find(([, given]) => given === name) ?? [];
    const message = `The tool name ${name} is ${holder ? `already that of ${routeOf(holder)}` : 'reserved'}.`;
    reader.error('duplicate-name', `${operation.node.pointer}/x-mcp/name`, message, 'Choose another name.');
  }

  for (const find of lockFinders(lock)) claims.round((operation) => ifToolName(find(operation)?.name));
  const wish = (operation: Operation): string => nameFromId(operation) ?? routeName(operation);
  return claims
    .round((operation) => ifToolName(operation.givenId))
    .round(nameFromId)
    .round((operation) => (nameFromId(operation) ? undefined : routeName(operation)))
    .finish((operation, attempt) => {
      const hash = shortHash(routeOf(operation) + (attempt || ''));
      return `${fitWords(wish(operation).split('_'), MAX_NAME_LENGTH - hash.length - 1)}_${hash}`;
    });
}

function claimIds(operations: Operation[], names: Map<Operation, string>, lock?: Lock): Map<Operation, string> {
  const claims = new Claims(operations, []);
  for (const find of lockFinders(lock).slice(0, 2))
    claims.round((operation) => (find(operation)?.operationId === operation.givenId ? operation.givenId : undefined));
  return claims
    .round(({ givenId }) => givenId)
    .finish((operation, attempt) => `${names.get(operation)}${attempt ? `_${attempt + 1}` : ''}`);
}

export function nameOperations(given: Operation[], naming: Naming): Map<Operation, Identity> {
  // The order of a contract's paths must not decide who keeps a shared name.
  const operations = given.toSorted((a, b) => (`${a.path} ${a.method}` < `${b.path} ${b.method}` ? -1 : 1));
  const names = claimNames(operations, naming);
  const ids = claimIds(operations, names, naming.lock);
  const holders = new Map([...ids].map(([operation, id]) => [id, operation]));
  const identities = new Map<Operation, Identity>();
  for (const operation of given) {
    const identity = { name: names.get(operation) ?? '', operationId: ids.get(operation) ?? '' };
    const holder = holders.get(operation.givenId ?? '');
    if (holder && holder !== operation) {
      const message = `${routeOf(operation)} shares the id ${operation.givenId} with ${routeOf(holder)}, and is called ${identity.operationId}.`;
      const advice = 'Give each operation its own operationId, in the contract or an overlay.';
      naming.reader.warn('duplicate-operation-id', `${operation.node.pointer}/operationId`, message, advice);
    }
    identities.set(operation, identity);
  }
  return identities;
}

/** The declared group, or the first tag, or the first word of the path that is no version. */
export function groupOf({ path, node }: Operation, declared: string | undefined): string {
  const tag: unknown = [node.value.tags].flat()[0];
  const candidates = [declared, typeof tag === 'string' ? tag : undefined, topicSegments(path)[0]];
  const group = candidates.map((text) => text && identifier(text, 'group')).find(Boolean) ?? 'general';
  // `--tools all` means every group.
  return group === 'all' ? 'group_all' : group;
}
