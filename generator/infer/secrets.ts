// What each operation masks and leaves readable, beside what the host finds by itself at run time.
import type { ValueRef } from '../../runtime/core/declaration/safety.js';
import type { Secrets } from '../../runtime/core/declaration/tool.js';
import { nameOf } from '../../runtime/masking/names.js';
import { isVariable, segmentsOf, topicSegments } from '../contract/path-template.js';
import { defined, unlessEmpty } from '../contract/reader.js';
import { snakeCase } from '../names.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import { NOT_SECRET, SecretFinder } from './secret-finder.js';
import { isSecretField, onlyLooksSecret } from './secret-names.js';
import { checkField, extensionPointer, resolveValue } from './values.js';

/** Collections in which the token of a path is what lets its holder in. */
const OPENED_BY_TOKEN =
  /token|session|invit|reset|verif|confirm|auth|login|hook|key|secret|share|unsubscri|activat|magic|link/i;
/** A path that ends at a secret, or at its value. */
const STORE = /(^|_)(secrets?|segredos?|cubbyhole|kv|passwords)(_(data|values?|versions?|access|latest|string))*$/;

/** On `/access_tokens` or `/api_keys`, a plain `token` or `key` in the reply is the credential itself. */
function issuedSecrets({ path, reply }: Endpoint, { shapes }: Context): ValueRef[] {
  if (!/(^|_)(tokens?|api_?keys?)$/.test(snakeCase(topicSegments(path).at(-1) ?? ''))) return [];
  return ['token', 'key', 'value', 'sha1', 'data.token', 'data.key']
    .filter((field) => reply.schemas.some((schema) => shapes.at(schema, field)[0]?.types.has('string')))
    .map((field) => `reply.${field}`);
}

/** Vault's plain names for what unseals it, makes its root token or signs a role in. */
function vaultSecrets({ path, body }: Endpoint): ValueRef[] {
  if (!body) return [];
  if (/\/(unseal|rekey|generate-root)\b/.test(path)) return ['body.key', 'reply.keys', 'reply.keys_base64'];
  return /secret-id\b/.test(path) ? ['body.secret_id'] : [];
}

/** The operation stores or reads a secret, whatever its fields are called. */
function isStore({ path, operationId }: Endpoint): boolean {
  const subject = segmentsOf(path.replace(/#.*/, '')).filter((segment) => !isVariable(segment));
  const named = snakeCase(operationId);
  return (
    STORE.test(snakeCase(subject.join(' '))) ||
    /(^|_)secret_(value|version|data)$|^kv_v\d_(read|write|patch)$/.test(named)
  );
}

/** Some APIs call a record's id its token: `/cards/{token}`. Gives such names by their collection. */
function tokenIdsOf(endpoints: Endpoint[]): Map<string, string> {
  const ids = new Map<string, string>();
  for (const { path } of endpoints.filter((each) => /token\}/i.test(each.path)))
    for (const [, collection = '', name = ''] of path.matchAll(/\/([\w-]+)\/\{(\w+)\}/g))
      if (nameOf(name).hint === 'token' && !OPENED_BY_TOKEN.test(collection)) ids.set(collection, name);
  return ids;
}

function idsIn({ path }: Endpoint, tokenIds: Map<string, string>): ValueRef[] {
  if (tokenIds.size === 0) return [];
  const last = tokenIds.get(segmentsOf(path).findLast((segment) => !isVariable(segment)) ?? '');
  const inPath = segmentsOf(path)
    .flatMap((segment) => tokenIds.get(segment) ?? [])
    .filter((name) => path.includes(`{${name}}`));
  return [...inPath.map((name) => `path.${name}`), ...(last ? [`reply.**.${last}`, 'reply.**.token'] : [])];
}

function inferredOf(endpoint: Endpoint, finder: SecretFinder, context: Context): ValueRef[] {
  const { parameters, body, reply } = endpoint;
  return [
    ...parameters.flatMap(({ location, name, schema }) => {
      const shape = context.shapes.of(schema);
      // In `/secrets/{secret}` it is the secret's name.
      if (endpoint.path.includes(`secrets/{${name}}`) && location === 'path')
        return nameOf(name).hint ? [`path.${name}${NOT_SECRET}`] : [];
      if (isSecretField(name, shape)) return [`${location}.${name}`];
      if (onlyLooksSecret(name, shape)) return [`${location}.${name}${NOT_SECRET}`];
      return finder.pathsIn(schema).map((path) => `${location}.${name}.${path}`);
    }),
    ...(body ? finder.pathsIn(body.schema) : []).map((path) => `body.${path}`),
    ...reply.schemas.flatMap((schema) => finder.pathsIn(schema)).map((path) => `reply.${path}`),
    ...issuedSecrets(endpoint, context),
    ...vaultSecrets(endpoint),
  ];
}

function secretsOf(endpoint: Endpoint, inferred: ValueRef[], context: Context): Secrets | undefined {
  const { request = [], reply = [], reveal = [], whole = isStore(endpoint) } = endpoint.extension.secrets ?? {};
  const at = (key: string, index: number): string => extensionPointer(endpoint, 'secrets', key, index);
  for (const [index, path] of reply.entries()) checkField(endpoint.reply.schemas, path, at('reply', index), context);
  const masked = [
    ...inferred.filter((ref) => !ref.endsWith(NOT_SECRET) && !reveal.includes(ref)),
    ...request.map((ref, index) => resolveValue(ref, endpoint, at('request', index), context)),
    ...reply.map((path) => `reply.${path}`),
  ];
  // At run time revealing wins, so a guess may reveal no name that the operation also masks, nor a secret's at any depth.
  const names = new Set(masked.map((ref) => nameOf(ref).last));
  const guessed = inferred
    .flatMap((ref) => (ref.endsWith(NOT_SECRET) ? ref.slice(0, -1) : []))
    .filter(
      (ref) =>
        (!whole || ref.startsWith('path.')) &&
        !names.has(nameOf(ref).last) &&
        !(ref.includes('**') && nameOf(ref).hint === 'secret'),
    );
  const sorted = (refs: string[]): string[] | undefined => unlessEmpty([...new Set(refs)].sort());
  return unlessEmpty(
    defined({
      request: sorted(masked.filter((ref) => !ref.startsWith('reply.'))),
      reply: sorted(masked.filter((ref) => ref.startsWith('reply.')).map((ref) => ref.slice('reply.'.length))),
      reveal: sorted([...guessed, ...reveal]),
      whole: whole || undefined,
    }),
  );
}

/** Gives each operation's secrets. It needs them all, since what one example shows holds wherever its schema is used. */
export function secretsAmong(endpoints: Endpoint[], context: Context): (endpoint: Endpoint) => Secrets | undefined {
  const finder = new SecretFinder(context.shapes);
  for (const { reply } of endpoints) for (const schema of reply.schemas) finder.learn(schema, reply.examples);
  const tokenIds = tokenIdsOf(endpoints);
  return (endpoint) => {
    const ids = idsIn(endpoint, tokenIds).map((ref) => ref + NOT_SECRET);
    return secretsOf(endpoint, [...inferredOf(endpoint, finder, context), ...ids], context);
  };
}
