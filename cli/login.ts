// `login` and `logout`. The browser comes back to a listener on loopback, as RFC 8252 has it.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { finished as written } from 'node:stream/promises';
import { readConnection } from '../runtime/api/connection.js';
import { readCredential } from '../runtime/api/credential.js';
import { resolveTarget } from '../runtime/api/target.js';
import { canOpenBrowser, openBrowser } from '../runtime/approvals/index.js';
import { within } from '../runtime/core/async.js';
import type { CompiledApi } from '../runtime/core/declaration/catalog.js';
import { messageOf, UsageError } from '../runtime/core/errors.js';
import { MESSAGES } from '../runtime/i18n/index.js';
import { Journal } from '../runtime/journal/journal.js';
import { defaultStore, isPostgres, JournalFault, storeLabel } from '../runtime/journal/store.js';
import { Grants } from '../runtime/login/grants.js';
import { OPERATOR, requireClient } from '../runtime/login/index.js';
import { ProviderError, randomSecret } from '../runtime/login/provider.js';
import type { TargetFlags } from './commands/login.js';

export interface LoginFlags extends TargetFlags {
  scope?: string[];
  redirectUri?: string;
  all?: boolean;
}

const WAIT_MINUTES = 10;

async function withGrants(
  { catalog: { api } }: CompiledApi,
  flags: LoginFlags,
  work: (grants: Grants, baseUrl: string) => Promise<void>,
): Promise<void> {
  const { env } = process;
  const { store = defaultStore(api.name) } = flags;
  const target = resolveTarget(api, flags, env);
  const connection = readConnection(api, env, flags.header);
  let journal: Journal | undefined;
  try {
    journal = await Journal.open(store);
    await work(new Grants({ api, target, env, connection }, journal), target.baseUrl);
  } catch (error) {
    if (error instanceof ProviderError) throw new UsageError(`The sign-in did not finish: ${error.message}.`);
    if (error instanceof JournalFault)
      throw new UsageError(`The journal (${storeLabel(store)}) cannot be used: ${error.message}.`);
    throw error;
  } finally {
    await journal?.close();
  }
}

/** Listens at the redirect URI, which is given its port if it has none. */
async function listenAt(
  given = 'http://127.0.0.1/callback',
): Promise<{ server: ReturnType<typeof createServer>; uri: URL }> {
  const uri = URL.parse(given);
  if (uri?.protocol !== 'http:' || !/^(127\.0\.0\.1|localhost|\[::1\])$/.test(uri.hostname) || uri.search)
    throw new UsageError('--redirect-uri must be on loopback, such as http://127.0.0.1:8400/callback.');
  const server = createServer().listen(Number(uri.port), uri.hostname === '[::1]' ? '::1' : '127.0.0.1');
  await once(server, 'listening').catch((error) => {
    throw new UsageError(`Cannot listen at ${uri}: ${messageOf(error)}.`);
  });
  uri.port = String((server.address() as AddressInfo).port);
  return { server, uri };
}

export async function runLogin(compiled: CompiledApi, flags: LoginFlags): Promise<void> {
  const { api } = compiled.catalog;
  const client = requireClient(api, process.env);
  const say = MESSAGES[api.language].login;
  await withGrants(compiled, flags, async (grants, baseUrl) => {
    const provider = grants.providerFor(client);
    const [state, verifier] = [randomSecret(), randomSecret()];
    const { server, uri } = await listenAt(flags.redirectUri);
    const finished = new Promise<{ lasts: boolean }>((resolve, reject) => {
      let isAnswered = false;
      server.on('request', async (request, response) => {
        const show = (status: number, { title, text }: { title: string; text: string }): Promise<unknown> =>
          written(
            response
              .writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' })
              .end(`${title}\n\n${text}\n`),
          ).catch(() => {});
        const callback = new URL(uri);
        callback.search = request.url?.split(/\?(.*)/s)[1] ?? '';
        // Any program on this machine can call here, and only the provider's answer may end the wait.
        if (isAnswered || callback.searchParams.get('state') !== state) return void show(400, say.stale);
        isAnswered = true;
        try {
          const tokens = await provider.redeem(callback, state, verifier);
          await grants.save(OPERATOR, tokens, client);
          await show(200, say.connected(api.title));
          resolve({ lasts: Boolean(tokens.refreshToken) || !tokens.expiresAt });
        } catch (error) {
          await show(400, say.failed(messageOf(error)));
          reject(error);
        }
      });
    });
    try {
      const url = await provider.authorizationUrl(
        uri.href,
        state,
        verifier,
        flags.scope?.flatMap((scope) => scope.split(' ')),
      );
      console.log(`Sign in to ${api.title} at:\n\n${url}\n`);
      // The address is printed, so a browser that does not open is no fault.
      if (canOpenBrowser(process.env)) await openBrowser(url, process.env).catch(() => {});
      const result = await within(WAIT_MINUTES * 60_000, finished);
      if (!result) throw new UsageError(`Nobody signed in within ${WAIT_MINUTES} minutes.`);
      console.log(`Signed in. Servers for ${baseUrl} that use this journal now act as you.`);
      if (!result.lasts)
        console.log('The provider gave no refresh token, so you will have to sign in again when this one expires.');
      const { token, tokenFile, username } = readCredential(api, process.env);
      if (token || tokenFile || username)
        console.log('A token or a user name in the environment is used first. Unset it.');
    } finally {
      server.close().closeAllConnections();
    }
  });
}

export async function runLogout(compiled: CompiledApi, flags: LoginFlags): Promise<void> {
  const { store = defaultStore(compiled.catalog.api.name), all } = flags;
  if (!isPostgres(store) && !existsSync(store))
    return console.log(`Nobody is signed in: there is no journal at ${store}.`);
  await withGrants(compiled, flags, async (grants, baseUrl) => {
    const { forgotten, revoked } = await grants.revoke(all ? undefined : OPERATOR);
    if (forgotten === 0) return console.log(`Nobody is signed in to ${baseUrl}.`);
    console.log(all ? `Signed out of ${forgotten} account${forgotten > 1 ? 's' : ''}.` : 'Signed out.');
    if (revoked < forgotten)
      console.log(
        "The provider did not confirm a revocation. Remove the application's access in the account's settings there.",
      );
  });
}
