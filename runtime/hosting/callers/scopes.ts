import { type Caller, missingScopes } from '../../core/caller.js';
import type { ApiSettings } from '../../core/declaration/api.js';
import type { Safety } from '../../core/declaration/safety.js';
import { Refusal } from '../../core/result.js';
import { MESSAGES } from '../../tools/messages.js';

export function requireScopes(api: ApiSettings, caller: Caller, tool: Safety): void {
  const missing = missingScopes(api, caller, tool);
  if (missing.length > 0)
    throw new Refusal('scope', ...MESSAGES[api.language].lacksScopes(missing.join(', ')), { missing_scopes: missing });
}
