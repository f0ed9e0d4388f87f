// Who may call this server, and who may approve its writes. The page and the OAuth code load when first needed.

import type { Upstream } from '../../api/port.js';
import { createLocalPage } from '../../approvals/local/local-page.js';
import { pathOfWrite } from '../../approvals/paths.js';
import { lazy } from '../../core/async.js';
import type { Caller, Credential } from '../../core/caller.js';
import type { CompiledApi } from '../../core/declaration/catalog.js';
import type { Log } from '../../core/log.js';
import type { ApprovalLinks, Writes } from '../../writes/port.js';
import { isEmpty } from './account.js';
import type { Authenticate } from './admission.js';
import { createKeys } from './keys.js';
import type { ResourceServer } from './oauth/resource-server.js';
import { operatorCaller } from './operator.js';
import {
  type AccessSettings,
  type CallerMode,
  type HttpSetting,
  requiresCredential,
  resolveMode,
  resolveOidc,
} from './settings.js';

export type { AccessSettings };

export interface AccessParts {
  compiled: CompiledApi;
  upstream: Upstream;
  log: Log;
  env: NodeJS.ProcessEnv;
  /** The operator's. It may be empty. */
  credential: Credential;
  settings: AccessSettings;
  /** Absent on stdio. */
  http?: HttpSetting;
  store?: string;
  writes(): Promise<Writes>;
}

export interface Access {
  mode: CallerMode;
  /** The one caller of a stdio server. */
  operator: Caller;
  links: ApprovalLinks;
  authenticate: Authenticate;
  /** Serves the approval page and the OAuth metadata. The `Host` header must have been checked. */
  fetch(request: Request): Promise<Response>;
  close(): Promise<void>;
}

type Gate = Omit<Access, 'mode' | 'operator'>;

const linksAt = (origin: () => string): ApprovalLinks => ({
  urlFor: async (operationId) => origin() + pathOfWrite(operationId),
  announce() {},
});

const loadPage = (): Promise<typeof import('../../approvals/page.js')> => import('../../approvals/page.js');

function oauthGate(parts: AccessParts, { publicUrl: origin }: HttpSetting): Gate {
  const { compiled, credential, log } = parts;
  const settings = resolveOidc(parts.settings, parts.env);
  if (isEmpty(credential) && requiresCredential(compiled.catalog.api)) {
    log.warn({}, "OAuth callers use the operator's credential, and the environment has none");
  }
  let loaded: ResourceServer | undefined;
  const load = lazy(async () => {
    const { createResourceServer } = await import('./oauth/resource-server.js');
    loaded = createResourceServer({ catalog: compiled.catalog, settings, credential, origin, log });
    return loaded;
  });
  const page = lazy(async () => (await loadPage()).createPage({ ...parts, origin, oauth: await load() }));
  return {
    links: linksAt(origin),
    authenticate: (headers) => loaded?.authenticate(headers) ?? load().then((it) => it.authenticate(headers)),
    fetch: async (request) => (await page())(request),
    close: async () => {},
  };
}

function keysGate(parts: AccessParts, { publicUrl: origin }: HttpSetting): Gate {
  const keys = createKeys(parts.compiled.catalog.api, parts.upstream);
  const keyless = { caller: keys.nobody };
  const page = lazy(async () => (await loadPage()).createPage({ ...parts, origin, keys }));
  return {
    links: linksAt(origin),
    authenticate: (headers) => keys.admit(headers) ?? keyless,
    fetch: async (request) => (await page())(request),
    close: async () => {},
  };
}

/** On loopback, a request that brings a key is still that key's, and never the operator's. */
function localGate(parts: AccessParts, operator: Caller): Gate {
  const keys = parts.http && createKeys(parts.compiled.catalog.api, parts.upstream);
  const keyless = { caller: operator };
  return {
    ...createLocalPage(parts, operator, keys),
    authenticate: (headers) => keys?.admit(headers) ?? keyless,
  };
}

/** Throws a `UsageError` for settings that cannot work or are not safe. */
export function createAccess(parts: AccessParts): Access {
  const { compiled, settings, credential, http } = parts;
  const { api } = compiled.catalog;
  const mode = resolveMode(settings, { api, credential }, http);
  const operator = operatorCaller(api, credential);
  if (!http || mode === 'operator') return { mode, operator, ...localGate(parts, operator) };
  return { mode, operator, ...(mode === 'keys' ? keysGate : oauthGate)(parts, http) };
}
