import type { Gate, Risk, Safety, ValueRef } from '../../runtime/core/declaration/safety.js';
import { topicSegments } from '../contract/path-template.js';
import type { Key } from '../contract/pointer.js';
import { defined, unlessEmpty } from '../contract/reader.js';
import { snakeCase } from '../names.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import { defaultEffect } from './effect.js';
import type { Evidence } from './evidence.js';
import { inferRepeatable } from './repeatable.js';
import { inferRisk, type Verdict } from './risk.js';
import { isSecretField } from './secret-names.js';
import type { SecretFinder } from './secrets.js';
import { checkField, extensionPointer, resolveEffect, resolveValue } from './values.js';

const DEFAULT_GATES: Record<Risk, Gate> = { read: 'none', write: 'confirm', destructive: 'approval' };

/** On a read these would be ignored, and their author would believe in a protection that is not there. */
const FOR_WRITES = [
  'idempotencyHeader',
  'requireVersion',
  'readBack',
  'outcome',
  'reconcile',
  'approveWhen',
  'effectKey',
  'amount',
] as const;

export function verdictOf({ extension }: Endpoint, evidence: Evidence): Verdict {
  const inferred = inferRisk(evidence);
  const { risk = inferred.risk } = extension;
  const reason =
    risk === inferred.risk ? inferred.reason : `Declared in x-mcp. It would be inferred as ${inferred.risk}.`;
  return { risk, reason: extension.reason ?? reason };
}

/** On `/access_tokens` or `/api_keys`, a plain `token` or `key` in the reply is the credential itself. */
function issuedSecrets({ path, reply }: Endpoint, { shapes }: Context): ValueRef[] {
  if (!/(^|_)(tokens?|api_?keys?)$/.test(snakeCase(topicSegments(path).at(-1) ?? ''))) return [];
  return ['token', 'key', 'data.token', 'data.key']
    .filter((field) => reply.schemas.some((schema) => shapes.at(schema, field)[0]?.types.has('string')))
    .map((field) => `reply.${field}`);
}

function secretsOf(endpoint: Endpoint, finder: SecretFinder, context: Context): Safety['secrets'] {
  const { parameters, body, reply, extension } = endpoint;
  const { request: inRequest = [], reply: inReply = [], reveal = [] } = extension.secrets ?? {};
  const at = (key: string, index: number): string => extensionPointer(endpoint, 'secrets', key, index);
  const inferred = [
    ...parameters.flatMap(({ location, name, schema }) => {
      const isSecret = location !== 'path' && isSecretField(name, context.shapes.of(schema));
      return isSecret ? [`${location}.${name}`] : finder.pathsIn(schema).map((path) => `${location}.${name}.${path}`);
    }),
    ...(body ? finder.pathsIn(body.schema) : []).map((path) => `body.${path}`),
    ...reply.schemas.flatMap((schema) => finder.pathsIn(schema)).map((path) => `reply.${path}`),
    ...issuedSecrets(endpoint, context),
  ].filter((ref) => !reveal.includes(ref));
  for (const [index, path] of inReply.entries()) checkField(reply.schemas, path, at('reply', index), context);
  const declared = inRequest.map((ref, index) => resolveValue(ref, endpoint, at('request', index), context));
  const all = [...new Set([...inferred, ...declared, ...inReply.map((path) => `reply.${path}`)])].sort();
  return unlessEmpty(
    defined({
      request: unlessEmpty(all.filter((ref) => !ref.startsWith('reply.'))),
      reply: unlessEmpty(all.filter((ref) => ref.startsWith('reply.')).map((ref) => ref.slice('reply.'.length))),
    }),
  );
}

function refuseWriteSettings(endpoint: Endpoint, { reader }: Context): void {
  const { extension } = endpoint;
  const gated = extension.gate && extension.gate !== 'none' ? ['gate'] : [];
  for (const key of [...gated, ...FOR_WRITES.filter((each) => extension[each])]) {
    const advice = 'Remove it, or set "risk: write" on this operation.';
    reader.error('bad-extension', extensionPointer(endpoint, key), `"${key}" has no effect on a read.`, advice);
  }
}

export interface Judged {
  endpoint: Endpoint;
  evidence: Evidence;
  verdict: Verdict;
  summary: string;
}

export function safetyOf(
  { endpoint, evidence, verdict, summary }: Judged,
  finder: SecretFinder,
  context: Context,
): Safety {
  const { extension, method, path, scopes, idempotency } = endpoint;
  const secrets = secretsOf(endpoint, finder, context);
  if (verdict.risk === 'read') {
    refuseWriteSettings(endpoint, context);
    return defined({ ...verdict, gate: 'none', repeatable: true, scopes, secrets });
  }
  const resolve = (ref: ValueRef, ...keys: Key[]): ValueRef =>
    resolveValue(ref, endpoint, extensionPointer(endpoint, ...keys), context);
  return defined({
    ...verdict,
    gate: extension.gate ?? DEFAULT_GATES[verdict.risk],
    approveWhen: unlessEmpty(
      extension.approveWhen?.map((rule, index) => ({
        ...rule,
        value: resolve(rule.value, 'approveWhen', index, 'value'),
      })) ?? [],
    ),
    repeatable: extension.repeatable ?? inferRepeatable(evidence),
    repeatableDeclared: extension.repeatable || undefined,
    effectKey: extension.effectKey?.map((ref, index) => resolve(ref, 'effectKey', index)),
    repeatWindowSeconds: extension.repeatWindowSeconds ?? context.root.repeatWindowSeconds,
    amount: extension.amount,
    scopes,
    effect: extension.effect
      ? resolveEffect(extension.effect, endpoint, context)
      : defaultEffect(summary, method, path, verdict.risk, context.api.language),
    idempotency,
    requireVersion: extension.requireVersion || undefined,
    secrets,
  });
}
