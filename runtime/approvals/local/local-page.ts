import type { Caller } from '../../core/caller.js';
import type { Access, AccessParts } from '../../hosting/callers/access.js';
import { Approvals } from '../index.js';
import type { Keys } from '../sign-in.js';

export function createLocalPage(
  parts: AccessParts,
  operator: Caller,
  keys?: Keys,
): Pick<Access, 'links' | 'fetch' | 'close'> {
  const { compiled, upstream, http } = parts;
  const links = new Approvals({
    ...parts,
    api: compiled.catalog.api,
    target: upstream.target,
    origin: http?.publicUrl,
    operator,
    keys,
  });
  return { links, fetch: links.fetch, close: async () => links.close() };
}
