// Turns "GET /orders/{id}" into a call to a read tool, and finds the default read-back.
import type { FollowUp, Lookup, Outcome, ValueRef } from '../../runtime/core/declaration/safety.js';
import { isVariable, pathShape, segmentsOf } from '../contract/path-template.js';
import { defined, unlessEmpty } from '../contract/reader.js';
import { didYouMean } from '../diagnostics.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import { routeOf } from '../normalise/tool-names.js';
import { extensionPointer, parameterNames, resolveValue } from './values.js';

interface Address {
  operation?: string;
  path?: ValueRef[];
  query?: Record<string, ValueRef>;
}

export interface Read {
  endpoint: Endpoint;
  isList: boolean;
}

/** The read that gives the record which a write acts on. */
export interface ReadBack {
  read: Endpoint;
  /** It reads the write's own path, and not that of a parent or of another record. */
  isOwn: boolean;
}

const usesReply = ({ path = [], query = {} }: Address): boolean =>
  [...path, ...Object.values(query)].some((ref) => ref.startsWith('reply.'));

/** It answers yes with 204 and no with 404, so its 404 does not mean a wrong id. */
function isCheck({ node }: Endpoint): boolean {
  const statuses = Object.keys(node.value.responses ?? {});
  return statuses.includes('204') && !statuses.includes('200');
}

export class FollowUps {
  /** The enabled GETs that only read, by the shape of their path. */
  private readonly reads: Map<string, Read>;
  private readonly context: Context;

  constructor(reads: Map<string, Read>, context: Context) {
    this.reads = reads;
    this.context = context;
  }

  of(write: Endpoint): FollowUp | undefined {
    const readBack = this.readBack(write);
    return unlessEmpty(defined({ readBack, outcome: this.outcome(write, readBack), reconcile: this.reconcile(write) }));
  }

  readBackOf(write: Endpoint): ReadBack | undefined {
    const declared = write.extension.readBack;
    if (declared === false || !(declared || this.defaultReadBack(write))) return undefined;
    const read = this.readAt(declared ?? {}, write);
    return read && { read, isOwn: pathShape(read.path) === pathShape(write.path) };
  }

  private readAt({ operation }: Address, write: Endpoint): Endpoint | undefined {
    return operation ? this.reads.get(pathShape(operation.slice('GET '.length)))?.endpoint : this.recordOf(write);
  }

  /** The GET on the write's own path or, for an action such as `/orders/{id}/refund`, on the record before it. */
  private recordOf({ path, method }: Endpoint): Endpoint | undefined {
    const found = this.reads.get(pathShape(path));
    const own = found && isCheck(found.endpoint) ? undefined : found;
    const segments = segmentsOf(path);
    if (own?.isList && method === 'POST') return undefined;
    if (own && !own.isList) return method !== 'POST' || path.includes('{') ? own.endpoint : undefined;
    const isAction = isVariable(segments.at(-2)) && !isVariable(segments.at(-1));
    const customVerb = /^(.*\}):\w+$/.exec(path)?.[1];
    const parent = this.reads.get(pathShape(customVerb ?? `/${segments.slice(0, -1).join('/')}`));
    return (isAction || customVerb) && parent && !parent.isList ? parent.endpoint : undefined;
  }

  private defaultReadBack(write: Endpoint): Lookup | undefined {
    const read = this.recordOf(write);
    if (!read || read.reply.accept?.includes('json') === false || read.body?.required) return undefined;
    const needed = read.parameters.filter(({ location, required }) => required && location !== 'path');
    const isGiven = (name: string): boolean =>
      write.parameters.some((each) => each.location === 'query' && each.name === name && each.required);
    if (!needed.every(({ location, name }) => location === 'query' && isGiven(name))) return undefined;
    const query = Object.fromEntries(needed.map(({ name }) => [name, `query.${name}`]));
    return this.call(read, { query }, write, write.node.pointer);
  }

  private readBack(write: Endpoint): FollowUp['readBack'] {
    const declared = write.extension.readBack;
    if (declared === false) return undefined;
    if (!declared) return this.defaultReadBack(write);
    const pointer = extensionPointer(write, 'readBack');
    if (usesReply(declared))
      return this.fail(pointer, 'A read-back runs before the write, so it has no reply.', 'Use outcome.poll for that.');
    const lookup = this.lookup(declared, write, pointer);
    return lookup && defined({ ...lookup, volatile: declared.volatile });
  }

  private outcome(write: Endpoint, readBack: FollowUp['readBack']): Outcome | undefined {
    if (!write.extension.outcome) return undefined;
    const { poll: address, ...states } = write.extension.outcome;
    const pointer = extensionPointer(write, 'outcome');
    const all = [...new Set(states.pending), ...new Set(states.succeeded), ...new Set(states.failed)];
    const twice = all.find((state, index) => all.indexOf(state) !== index);
    if (twice !== undefined)
      this.context.reader.error('bad-extension', pointer, `The state "${twice}" is in two lists.`, 'Keep it in one.');
    const { volatile: _, ...record } = readBack ?? { tool: '' };
    const poll = address ? this.lookup(address, write, `${pointer}/poll`) : readBack && record;
    return defined({ ...states, poll });
  }

  private reconcile(write: Endpoint): FollowUp['reconcile'] {
    const declared = write.extension.reconcile;
    if (!declared) return undefined;
    const pointer = extensionPointer(write, 'reconcile');
    const lookup = this.lookup(declared, write, pointer);
    const externalId = resolveValue(declared.externalId, write, `${pointer}/externalId`, this.context);
    if (usesReply(declared) || externalId.startsWith('reply.'))
      this.fail(pointer, 'A write whose reply was lost cannot be found by that reply.', 'Use a value of the request.');
    return lookup && { ...lookup, externalId, field: declared.field };
  }

  private fail(pointer: string, message: string, advice: string): undefined {
    this.context.reader.error('bad-lookup', pointer, message, advice);
  }

  private lookup(address: Address, write: Endpoint, pointer: string): Lookup | undefined {
    const { operation } = address;
    const read = this.readAt(address, write);
    if (read) return this.call(read, address, write, pointer);
    if (!operation)
      return this.fail(pointer, `No GET reads the record of ${routeOf(write)}.`, 'Name one in "operation".');
    const routes = [...this.reads.values()].map(({ endpoint }) => routeOf(endpoint));
    const advice = didYouMean(operation, routes, 'Name a GET of the contract that is not disabled.');
    return this.fail(`${pointer}/operation`, `${operation} is no enabled read.`, advice);
  }

  private call(read: Endpoint, address: Address, write: Endpoint, pointer: string): Lookup | undefined {
    const names = parameterNames(read, 'path');
    const values =
      address.path ??
      parameterNames(write, 'path')
        .slice(0, names.length)
        .map((name) => `path.${name}`);
    if (values.length !== names.length) {
      const message = `${routeOf(read)} takes ${names.length} path values, and is given ${values.length}.`;
      return this.fail(`${pointer}/path`, message, 'List one for each, in order, such as "path: [reply.id]".');
    }
    const query = Object.entries(address.query ?? {});
    const known = parameterNames(read, 'query');
    for (const [name] of query.filter(([name]) => !known.includes(name))) {
      const advice = didYouMean(name, known, 'Declare it in the x-mcp.query of that operation.');
      this.fail(`${pointer}/query/${name}`, `${routeOf(read)} has no query parameter "${name}".`, advice);
    }
    for (const { location, name, required } of read.parameters) {
      if (!required || location === 'path' || (location === 'query' && query.some(([given]) => given === name)))
        continue;
      this.fail(
        pointer,
        `${routeOf(read)} also needs ${location}.${name}.`,
        'Give it in "query", or name another read.',
      );
    }
    const resolve = (ref: ValueRef, key: string): ValueRef =>
      resolveValue(ref, write, `${pointer}/${key}`, this.context);
    return defined({
      tool: read.name,
      path: unlessEmpty(Object.fromEntries(names.map((name, index) => [name, resolve(values[index] ?? '', 'path')]))),
      query: unlessEmpty(Object.fromEntries(query.map(([name, ref]) => [name, resolve(ref, 'query')]))),
    });
  }
}
