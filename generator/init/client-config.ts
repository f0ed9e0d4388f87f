import { credentialVariables } from '../../runtime/api/credential.js';
import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import { settingsOf } from '../settings.js';

/** The entry that most MCP clients take, with a blank for each variable that the user must fill in. */
export function clientConfig(api: ApiSettings, [command, ...args]: string[]): string {
  const variables = [...credentialVariables(api), ...settingsOf(api).filter(({ required }) => required)];
  const env = Object.fromEntries(variables.map(({ name }) => [name, '']));
  return JSON.stringify({ mcpServers: { [api.name]: { command, args, env } } }, null, 2);
}
