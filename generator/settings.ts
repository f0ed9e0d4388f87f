import { credentialVariables, variableName } from '../runtime/api/credential.js';
import { destinationOf } from '../runtime/api/variables.js';
import type { ApiSettings } from '../runtime/core/declaration/api.js';
import { markdownText } from './emit/markdown.js';

/** An environment variable that whoever runs a server may have to set. */
export interface Setting {
  name: string;
  description: string;
  secret: boolean;
  required: boolean;
}

const CREDENTIAL_PARTS: Record<string, string> = {
  clientId: 'The OAuth client id',
  clientSecret: 'The OAuth client secret',
  username: 'The user name',
  password: 'The password',
};

/** No credential is required: the discovery tools work without one, and an API may accept several kinds. */
export function settingsOf(api: ApiSettings): Setting[] {
  const credentials = credentialVariables(api).map((variable) => {
    const { name, field, scheme, secret } = variable;
    const what =
      CREDENTIAL_PARTS[field] ?? (scheme ? 'The key of one scheme, where several are needed' : 'The token or API key');
    const destination = destinationOf(api, variable);
    return { name, description: destination ? `${what}, sent ${destination}` : what, secret, required: false };
  });
  const published = api.environments.production?.baseUrl !== undefined;
  const baseUrl = {
    name: variableName(api, 'BASE_URL'),
    description: published
      ? "Another address for the API than the contract's"
      : "The API's address, which the contract lacks",
    secret: false,
    required: !published,
  };
  const environment = {
    name: variableName(api, 'ENV'),
    description: 'The environment to call, if not production',
    secret: false,
    required: false,
  };
  return [...credentials, baseUrl, ...(Object.keys(api.environments).length > 1 ? [environment] : [])];
}

/** The settings as a Markdown table. */
export const settingsTable = (api: ApiSettings): string =>
  [
    '| Variable | Holds |',
    '| --- | --- |',
    ...settingsOf(api).map(({ name, description }) => `| \`${name}\` | ${markdownText(description)} |`),
  ].join('\n');
