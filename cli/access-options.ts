import { type Command, Option } from 'commander';
import { CALLER_MODES, CLIENT_SECRET_VARIABLE } from '../runtime/hosting/callers/settings.js';

/** The parsed flags are `AccessSettings`. */
export const addAccessOptions = (command: Command): Command =>
  command
    .addOption(
      new Option(
        '--callers <mode>',
        "who calls over HTTP (default: operator if the environment has a credential, and otherwise each caller's keys)",
      ).choices(CALLER_MODES),
    )
    .option('--oidc-issuer <url>', 'take OAuth tokens from this OpenID Connect provider')
    .option('--oidc-audience <value>', "what a token's aud must hold (default: the public address of /mcp)")
    .option('--oidc-client-id <id>', `the approval page's client; its secret, if any, is in ${CLIENT_SECRET_VARIABLE}`);
