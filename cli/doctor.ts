// `doctor`: makes one read as a server would, and says in a line each what is right or wrong on the way.
import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { describeSent } from '../runtime/api/auth.js';
import { readConnection } from '../runtime/api/connection.js';
import { readCredential, variableName } from '../runtime/api/credential.js';
import type { Reply } from '../runtime/api/reply/reply.js';
import { resolveTarget } from '../runtime/api/target.js';
import { anySecurity, unusedVariables } from '../runtime/api/variables.js';
import { type Caller, CredentialHolder } from '../runtime/core/caller.js';
import type { CatalogTool, CompiledApi } from '../runtime/core/declaration/catalog.js';
import { messageOf, UsageError } from '../runtime/core/errors.js';
import { createLog } from '../runtime/core/log.js';
import { type Failure, Refusal } from '../runtime/core/result.js';
import { Journal } from '../runtime/journal/journal.js';
import { defaultStore, isPostgres, storeLabel } from '../runtime/journal/store.js';
import { createServer } from '../runtime/server.js';
import type { Services } from '../runtime/tools/services.js';
import type { TargetFlags } from './commands/login.js';
import { EXIT_FINDING } from './program.js';

export interface DoctorFlags extends TargetFlags {
  tool?: string;
}

type Topic =
  'address' | 'proxy' | 'certificate' | 'headers' | 'variables' | 'credential' | 'scopes' | 'read' | 'journal';

const TIMEOUT_MS = 10_000;
const MAX_CANDIDATES = 30;
const MAX_SCOPES_SHOWN = 10;

function say(verdict: 'ok' | 'note' | 'FAIL', topic: Topic, text: string): void {
  console.log(`${verdict.padEnd(5)} ${topic.padEnd(12)} ${text.replace(/[\p{Cc}\s]+/gu, ' ')}`);
  if (verdict === 'FAIL') process.exitCode = EXIT_FINDING;
}

/** Gives false where a setting stops a server from starting. */
function checkSettings({ catalog: { api } }: CompiledApi, flags: DoctorFlags): boolean {
  let topic: Topic = 'address';
  try {
    const { baseUrl, environment } = resolveTarget(api, flags, process.env);
    say('ok', topic, `${baseUrl} (${environment})`);
    topic = 'headers';
    const {
      httpProxy,
      httpsProxy = httpProxy,
      noProxy,
      certificate,
      headers,
      secretHeaders,
    } = readConnection(api, process.env, flags.header);
    const proxy = baseUrl.startsWith('https:') ? httpsProxy : httpProxy;
    const names = Object.keys({ ...headers, ...secretHeaders });
    if (proxy) say('note', 'proxy', `${new URL(proxy).host}${noProxy && `, except for ${noProxy}`}`);
    if (certificate) say('ok', 'certificate', `${variableName(api, 'CLIENT_CERT')} is loaded`);
    if (names.length > 0) say('ok', topic, names.join(', '));
    for (const sentence of unusedVariables(api, process.env)) say('note', 'variables', sentence);
    return true;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const named = /_PROXY/.test(error.message) ? 'proxy' : /_CLIENT_(CERT|KEY)/.test(error.message) && 'certificate';
    say('FAIL', named || topic, error.message);
    return false;
  }
}

/** A plain GET that needs no argument. One that tests the credential, and one about the account itself, are best. */
async function harmlessRead(
  { api, operations }: Services,
  caller: Caller,
  granted?: string[],
): Promise<string | undefined> {
  const cost = ({ path, scopes }: CatalogTool): number =>
    Number(granted !== undefined && scopes.some((scope) => !granted.includes(scope))) * 1000 +
    Number(!/\/(me|user|self|whoami|account|profile|lookup-self)\/?$/i.test(path)) * 100 +
    Number(/admin|export|download|stream|events/i.test(path)) * 100 +
    path.split('/').length;
  const candidates = operations
    .allowedFor(caller)
    .filter(
      ({ risk, gate, method, inputSchema }) =>
        risk === 'read' && gate === 'none' && method === 'GET' && !inputSchema.required?.length,
    )
    .sort((a, b) => cost(a) - cost(b));
  for (const tool of candidates.slice(0, MAX_CANDIDATES)) {
    const { security = api.security } = (await operations.load(tool)).request;
    if (security.length === 0 || security.flat().length > 0) return tool.name;
  }
  return candidates[0]?.name;
}

/** Names the link of the chain at which a request failed. */
function blame({ kind, message, http_status, cause }: Failure, { api, settings }: Services): void {
  const code = typeof cause === 'string' ? cause : '';
  const text = code ? `${message} (${code})` : message;
  const { baseUrl } = settings.target;
  const fail = (topic: Topic, advice = ''): void => say('FAIL', topic, `${text} ${advice}`.trim());
  // Under TLS 1.3, a server that misses a client certificate may just hang up.
  const hungUp = /^(UND_ERR_SOCKET|ECONNRESET|EPIPE)$/.test(code);
  if (kind === 'auth') fail('credential');
  else if (kind === 'scope') fail('scopes');
  else if (http_status === 407 || (kind === 'network' && /proxy/i.test(message)))
    fail('proxy', 'Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.');
  else if (/ALERT/.test(code) || (hungUp && baseUrl.startsWith('https:')))
    fail(
      'certificate',
      `The API may want a client certificate that it trusts, in ${variableName(api, 'CLIENT_CERT')}.`,
    );
  else if (hungUp || /ALTNAME|WRONG_VERSION|PACKET_LENGTH|EPROTO/.test(code))
    fail('address', 'Check the host name, the port, and http against https.');
  else if (/CERT|UNABLE_TO/.test(code))
    fail('certificate', "If a private authority signed it, name that one's file in NODE_EXTRA_CA_CERTS.");
  else if (kind === 'network' || http_status === 404 || (http_status && http_status < 400))
    fail('address', `Check ${baseUrl}, its path included.`);
  else fail('read');
}

function checkScopes({ operations }: Services, granted: string[]): void {
  const { tools } = operations.catalog;
  const lacking = tools
    .map(({ scopes }) => scopes.filter((scope) => !granted.includes(scope)))
    .filter(({ length }) => length > 0);
  const missing = [...new Set(lacking.flat())].sort();
  const listed = missing.slice(0, MAX_SCOPES_SHOWN).join(', ') + (missing.length > MAX_SCOPES_SHOWN ? ', …' : '');
  if (lacking.length === 0) say('ok', 'scopes', granted.join(', '));
  else say('note', 'scopes', `${lacking.length} of ${tools.length} tools name a scope that the token lacks: ${listed}`);
}

async function checkApi(services: Services, named: string | undefined): Promise<void> {
  const { api, client, operations, settings, extension } = services;
  const caller = new CredentialHolder(api, readCredential(api, process.env));
  try {
    const { scopes } = await client.identify(caller);
    const name = named ?? (await harmlessRead(services, caller, scopes));
    if (!name) return say('note', 'read', 'No read needs no argument, so the API was not called.');
    const started = performance.now();
    const { failure, status }: Reply = await operations.read(name, {}, { caller });
    if (failure) return blame({ ...failure, message: `${name}: ${failure.message}` }, services);

    const security = (await operations.declaration(name))?.request.security ?? anySecurity(api);
    const { chosen, credential } = await client.authenticate(security, caller);
    const sent = describeSent(
      { api, connection: settings.connection, signRequest: extension?.signRequest },
      chosen,
      credential,
    );
    say(sent ? 'ok' : 'note', 'credential', sent || 'None was sent, and this read needs none.');
    if (scopes) checkScopes(services, scopes);
    say('ok', 'read', `${name} answered ${status} in ${Math.round(performance.now() - started)} ms`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    blame(error.result, services);
  }
}

/** It makes no file. */
async function checkJournal(store: string): Promise<void> {
  try {
    if (isPostgres(store) || existsSync(store)) {
      const journal = await Journal.open(store);
      await journal.transact(async () => {}).finally(() => journal.close());
      return say('ok', 'journal', storeLabel(store));
    }
    let folder = resolve(store);
    while (!existsSync(folder)) folder = dirname(folder);
    // The slash makes the check fail for a file that stands where a folder should.
    accessSync(`${folder}/`, constants.W_OK);
    say('ok', 'journal', `${store} will be made by the first write`);
  } catch (error) {
    say('FAIL', 'journal', `${storeLabel(store)} cannot be used, so no write can be sent: ${messageOf(error)}`);
  }
}

export async function runDoctor(given: CompiledApi, flags: DoctorFlags): Promise<void> {
  // The command line speaks English.
  const compiled: CompiledApi = {
    ...given,
    catalog: { ...given.catalog, api: { ...given.catalog.api, language: 'en' } },
  };
  if (checkSettings(compiled, flags)) {
    const server = createServer(compiled, { ...flags, timeoutMs: TIMEOUT_MS, log: createLog('error') });
    await server
      .services()
      .then((services) => checkApi(services, flags.tool))
      .finally(server.close);
  }
  await checkJournal(flags.store ?? defaultStore(compiled.catalog.api.name));
}
