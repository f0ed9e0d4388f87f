import type { Language } from '../../runtime/core/declaration/api.js';
import {
  type ApproveWhen,
  DEFAULT_GATES,
  GATES,
  RISKS,
  type Risk,
  type Safety,
  type ValueRef,
} from '../../runtime/core/declaration/safety.js';
import type { Key } from '../contract/pointer.js';
import { defined, unlessEmpty } from '../contract/reader.js';
import type { ToolModel } from '../model.js';
import type { Context } from '../normalise/context.js';
import type { Endpoint } from '../normalise/endpoint.js';
import { makeSummary } from '../normalise/summary.js';
import { effectOf } from './effect.js';
import type { Evidence } from './evidence.js';
import type { ReadBack } from './follow-up.js';
import { inferRepeatable } from './repeatable.js';
import { inferRisk, type Verdict } from './risk.js';
import { extensionPointer, resolveValue } from './values.js';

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

/** An overlay that says how a write is handled has said that it is one. */
const isTreatedAsWrite = ({ extension }: Endpoint): boolean =>
  (extension.risk ?? 'read') !== 'read' ||
  (extension.gate ?? 'none') !== 'none' ||
  FOR_WRITES.some((key) => extension[key]);

export function judge(endpoint: Endpoint, evidence: Evidence, language: Language): Judged {
  const inferred = inferRisk(evidence, isTreatedAsWrite(endpoint));
  const summary = evidence.summary ?? makeSummary(endpoint, language);
  return { endpoint, evidence, inferred, risk: endpoint.extension.risk ?? inferred.risk, summary };
}

/** The key by which `x-mcp` states less than is inferred, unless it says that it knows. */
function loweredKey({ endpoint: { extension }, inferred, risk }: Judged): 'risk' | 'gate' | undefined {
  const { gate = DEFAULT_GATES[risk], inferred: known = 'read' } = extension;
  const rank = RISKS.indexOf(inferred.risk);
  if (RISKS.indexOf(known) >= rank) return undefined;
  if (GATES.indexOf(gate) >= GATES.indexOf(DEFAULT_GATES[inferred.risk])) return undefined;
  return RISKS.indexOf(risk) < rank ? 'risk' : 'gate';
}

/** Warns of a rule that may be older than what the operation now does. */
export function reviewOf(judged: Judged, { reader }: Context): ToolModel['review'] {
  const { endpoint, inferred } = judged;
  const { extension, method, path } = endpoint;
  const key = loweredKey(judged);
  if (key) {
    const message = `${method} ${path} has "${key}: ${extension[key]}", and is inferred as ${inferred.risk}. ${inferred.reason}`;
    const advice = `Remove the rule, or keep it and add "inferred: ${inferred.risk}". The generated README lists each one first.`;
    reader.warn('lowered-risk', extensionPointer(endpoint, key), message, advice);
  }
  const declared = extension.risk !== undefined || extension.gate !== undefined;
  return { inferred: inferred.risk, declared, doubt: declared ? key !== undefined : inferred.doubt === true };
}

/** The declared rules replace the inferred ones for the same value. An empty list drops them all. */
function approveWhenOf({ endpoint, inferred }: Judged, context: Context): ApproveWhen[] | undefined {
  const declared = endpoint.extension.approveWhen?.map((rule, index) => {
    const pointer = extensionPointer(endpoint, 'approveWhen', index, 'value');
    return { ...rule, value: resolveValue(rule.value, endpoint, pointer, context) };
  });
  if (declared?.length === 0) return undefined;
  const kept = inferred.approveWhen?.filter(({ value }) => !declared?.some((rule) => rule.value === value));
  return unlessEmpty([...(declared ?? []), ...(kept ?? [])]);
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
  inferred: Verdict;
  risk: Risk;
  summary: string;
}

export function safetyOf(
  judged: Judged,
  secrets: Safety['secrets'],
  readBack: ReadBack | undefined,
  context: Context,
): Safety {
  const { endpoint, evidence, inferred, risk } = judged;
  const { extension, scopes, idempotency } = endpoint;
  const reason =
    extension.reason ??
    (risk === inferred.risk ? inferred.reason : `Declared in x-mcp. It would be inferred as ${inferred.risk}.`);
  if (risk === 'read') {
    refuseWriteSettings(endpoint, context);
    return defined({ risk, reason, gate: 'none', repeatable: true, scopes, secrets });
  }
  const resolve = (ref: ValueRef, ...keys: Key[]): ValueRef =>
    resolveValue(ref, endpoint, extensionPointer(endpoint, ...keys), context);
  const gate = extension.gate ?? DEFAULT_GATES[risk];
  return defined({
    risk,
    reason,
    gate,
    approveWhen: gate === 'approval' && !extension.approveWhen ? undefined : approveWhenOf(judged, context),
    carries: extension.gate || extension.risk === 'destructive' ? undefined : inferred.carries,
    repeatable: extension.repeatable ?? inferRepeatable(evidence),
    repeatableDeclared: extension.repeatable || undefined,
    effectKey: extension.effectKey?.map((ref, index) => resolve(ref, 'effectKey', index)),
    repeatWindowSeconds: extension.repeatWindowSeconds ?? context.root.repeatWindowSeconds,
    scopes,
    ...effectOf(endpoint, risk, readBack, context),
    idempotency,
    requireVersion: extension.requireVersion || undefined,
    secrets,
  });
}
