import type { Caller } from '../../core/caller.js';
import type { ApiSettings } from '../../core/declaration/api.js';
import type { Safety } from '../../core/declaration/safety.js';
import { Refusal } from '../../core/result.js';
import { MESSAGES } from './messages.js';

type Guarded = Pick<Safety, 'risk' | 'scopes'>;

/** A tool that declares no scope still needs one, so that no token opens everything by accident. */
export const neededScopes = (api: ApiSettings, { risk, scopes }: Guarded): string[] =>
  scopes.length > 0 ? scopes : [`${api.name}:${risk === 'read' ? 'read' : 'write'}`];

export const missingScopes = (api: ApiSettings, { scopes: granted }: Caller, tool: Guarded): string[] =>
  granted ? neededScopes(api, tool).filter((scope) => !granted.has(scope)) : [];

export function requireScopes(api: ApiSettings, caller: Caller, tool: Guarded): void {
  const missing = missingScopes(api, caller, tool);
  if (missing.length === 0) return;
  const { lacksScopes, askForScopes } = MESSAGES[api.language];
  throw new Refusal('scope', lacksScopes(missing.join(', ')), askForScopes, { missing_scopes: missing });
}
