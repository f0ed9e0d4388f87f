import { credentialVariables, variablesFor } from '../../runtime/api/credential.js';
import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import { type Setting, settingsOf } from '../settings.js';

/** The settings of a first start. A variable for one scheme is among them only where no other will do. */
export function firstSettings(api: ApiSettings): Setting[] {
  const needed = api.security.flatMap((alternative) => variablesFor(api, alternative));
  const spare = credentialVariables(api).filter(({ name, scheme }) => scheme !== undefined && !needed.includes(name));
  return settingsOf(api).filter(({ name }) => !spare.some((variable) => variable.name === name));
}

/** The entry that most MCP clients take, with a blank for each variable that the user must fill in. */
export function clientConfig(api: ApiSettings, [command, ...args]: string[]): string {
  const credentials = credentialVariables(api).map(({ name }) => name);
  const variables = firstSettings(api).filter(({ name, required }) => required || credentials.includes(name));
  const env = Object.fromEntries(variables.map(({ name }) => [name, '']));
  return JSON.stringify({ mcpServers: { [api.name]: { command, args, env } } }, null, 2);
}
