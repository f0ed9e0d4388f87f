import type { Security } from './request.js';
import type { ErrorRule, FieldPath } from './tool.js';

export const LANGUAGES = ['en', 'pt-BR'] as const;
export type Language = (typeof LANGUAGES)[number];

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

interface TokenEndpoint {
  /** Absolute, or a path from the root of the API's host. */
  tokenUrl: string;
  /** Where the client's id and secret go. */
  clientAuth: 'body' | 'basic';
  scopes?: string[];
  /** More fields of the token request, such as `audience`. */
  parameters?: Record<string, string>;
}

export type AuthScheme =
  | { type: 'bearer' }
  | { type: 'basic' }
  | { type: 'apiKey'; in: 'header' | 'query' | 'cookie'; name: string; prefix?: string }
  /** Some token endpoints refuse `grant_type`. */
  | ({ type: 'clientCredentials'; sendGrantType: boolean } & TokenEndpoint)
  | ({ type: 'password' } & TokenEndpoint);

/** How a person signs in to the API with their own account: at an `issuer`, or at the two addresses given. */
export interface Login {
  /** Also the whole address of the provider's metadata. */
  issuer?: string;
  authorizationUrl?: string;
  tokenUrl?: string;
  /** Where it differs from `tokenUrl`. */
  refreshUrl?: string;
  revocationUrl?: string;
  /** A public client, for users who register none of their own. */
  clientId?: string;
  clientAuth?: 'body' | 'basic';
  scopes?: string[];
  /** More fields of the authorization request, such as `audience` or `access_type`. */
  parameters?: Record<string, string>;
}

export interface Environment {
  /** Absent where the address is unpublished or relative: the operator must then give one. It may have a query. */
  baseUrl?: string;
  production: boolean;
}

export interface ErrorMapping {
  /** Where an error reply keeps its sentence. */
  message?: FieldPath;
  /** Statuses that are a business refusal when the reply has such a sentence, and bad input when it has not. */
  refusalStatuses?: number[];
  /** What marks a 2xx reply as an error. */
  when?: ErrorRule[];
}

/** What holds for every operation of one API. */
export interface ApiSettings {
  /** Snake case. It prefixes the generic tools and, in capitals, the environment variables. */
  name: string;
  title: string;
  /** The contract's `info.version`. */
  version: string;
  language: Language;
  /** An IANA name: the zone in which the account's days begin. */
  timeZone?: string;
  /** Added to the server's instructions. */
  instructions?: string;
  /** Always has `production`, which is the default. */
  environments: Record<string, Environment>;
  /** Sent with every request. */
  headers?: Record<string, string>;
  authSchemes: Record<string, AuthScheme>;
  /** For each scheme with a token endpoint, all the scopes that the contract's operations name. */
  contractScopes?: Record<string, string[]>;
  security: Security;
  login?: Login;
  errors?: ErrorMapping;
}
