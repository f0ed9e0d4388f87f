import type { Security } from './request.js';
import type { FieldPath } from './tool.js';

export const LANGUAGES = ['en', 'pt-BR'] as const;
export type Language = (typeof LANGUAGES)[number];

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export type AuthScheme =
  | { type: 'bearer' }
  | { type: 'basic' }
  | { type: 'apiKey'; in: 'header' | 'query' | 'cookie'; name: string; prefix?: string }
  | {
      type: 'clientCredentials';
      /** Absolute, or a path from the root of the API's host. */
      tokenUrl: string;
      /** Where the client's id and secret go. */
      clientAuth: 'body' | 'basic';
      /** Some token endpoints refuse `grant_type`. */
      sendGrantType: boolean;
      scopes?: string[];
    };

export interface Environment {
  /** Absent where the address is unpublished or relative: the operator must then give one. */
  baseUrl?: string;
  production: boolean;
}

export interface ErrorMapping {
  /** Where an error reply keeps its sentence. */
  message?: FieldPath;
  /** Statuses that are a business refusal when the reply has such a sentence, and bad input when it has not. */
  refusalStatuses?: number[];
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
  authSchemes: Record<string, AuthScheme>;
  /** For each client credentials scheme, all the scopes that the contract's operations name. */
  contractScopes?: Record<string, string[]>;
  security: Security;
  errors?: ErrorMapping;
}
