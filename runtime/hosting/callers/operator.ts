import type { Caller, Credential } from '../../core/caller.js';
import type { ApiSettings } from '../../core/declaration/api.js';
import { Account } from './account.js';

/** The caller whose credential is in the server's environment. The same credential has the same id in any mode. */
export const operatorCaller = (api: ApiSettings, credential: Credential): Caller => new Account(api, credential);
