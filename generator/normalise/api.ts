import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import type { Operation } from '../contract/operations.js';
import { asText, defined, type Reader } from '../contract/reader.js';
import { identifier } from '../names.js';
import type { RootExtension } from '../x-mcp/schema.js';
import { readAuthentication } from './security.js';
import { readEnvironments } from './servers.js';
import { MAX_API_NAME_LENGTH } from './tool-names.js';

export interface ApiOptions {
  contract: string;
  /** The API's name. It wins over `x-mcp.name`. */
  name?: string;
  /** Used where neither `name` nor `x-mcp.name` is given, before the contract's title. */
  defaultName?: string;
}

function nameOf(options: ApiOptions, root: RootExtension, title: string, reader: Reader): string {
  const chosen = options.name ?? root.name;
  if (chosen === undefined) return identifier(options.defaultName ?? title, 'api', MAX_API_NAME_LENGTH) ?? 'api';
  const name = identifier(chosen, 'api', Number.POSITIVE_INFINITY);
  if (name && name.length <= MAX_API_NAME_LENGTH) return name;
  const advice = `Use at most ${MAX_API_NAME_LENGTH} Latin letters, digits and underscores.`;
  reader.error('bad-name', options.name === undefined ? '/x-mcp/name' : '', `"${chosen}" cannot name an API.`, advice);
  return 'api';
}

export function readApi(
  reader: Reader,
  root: RootExtension,
  operations: Operation[],
  options: ApiOptions,
): ApiSettings {
  const info = reader.lenient().child(reader.root, 'info')?.value;
  const title = asText(info?.title)?.replace(/\s+/g, ' ');
  const name = nameOf(options, root, title ?? '', reader);
  const environments = readEnvironments(reader, root, options.contract);
  const authentication = readAuthentication(root, { reader, operations, baseUrl: environments.production?.baseUrl });
  return defined({
    name,
    title: title ?? name,
    version: asText(info?.version) ?? '0',
    language: root.language ?? 'en',
    timeZone: root.timeZone,
    instructions: root.instructions,
    environments,
    headers: root.headers,
    ...authentication,
    errors: root.errors,
  });
}
