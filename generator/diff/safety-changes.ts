import { GATES, type Idempotency, RISKS, type Safety } from '../../runtime/core/declaration/safety.js';
import type { ToolModel } from '../model.js';
import { type Finding, members, moved, same, setting, transition } from './finding.js';
import { reworded } from './prose.js';

const secretsOf = ({ secrets }: Safety): string[] => [
  ...(secrets?.request ?? []),
  ...(secrets?.reply ?? []).map((path) => `reply.${path}`),
];

function retryChanges(before?: Idempotency, after?: Idempotency): Finding[] {
  const [old, now] = [before, after].map((idempotency) => (idempotency?.honoured ? idempotency : undefined));
  if (same(old, now)) return [];
  const rule = (idempotency?: Idempotency): string =>
    idempotency ? `${idempotency.header}, kept ${idempotency.retentionSeconds ?? 'unstated'} s` : 'never';
  // Trust in another header, or for a longer time, is a new right too.
  const isShorter = old?.header === now?.header && (now?.retentionSeconds ?? 0) < (old?.retentionSeconds ?? 0);
  return [{ rule: !now || isShorter ? 'retry-withdrawn' : 'retry-granted', detail: transition(rule(old), rule(now)) }];
}

function writeChanges(before: ToolModel, after: ToolModel): Finding[] {
  const [old, now] = [before.safety, after.safety];
  return [
    ...retryChanges(old.idempotency, now.idempotency),
    ...moved(['repeat-held', 'repeat-allowed'], Number(old.repeatable), Number(now.repeatable)),
    ...moved(['version-waived', 'version-required'], Number(!!old.requireVersion), Number(!!now.requireVersion)),
    ...(['readBack', 'outcome', 'reconcile'] as const).flatMap((check) =>
      setting(
        ['check-removed', 'check-added', 'check-changed'],
        before.followUp?.[check],
        after.followUp?.[check],
        check,
      ),
    ),
    ...reworded('effect-reworded', old.effect, now.effect),
  ];
}

export function safetyChanges(before: ToolModel, after: ToolModel): Finding[] {
  const [old, now] = [before.safety, after.safety];
  const [risks, gates] = [transition(old.risk, now.risk), transition(old.gate, now.gate)];
  return [
    ...moved(['risk-lowered', 'risk-raised'], RISKS.indexOf(old.risk), RISKS.indexOf(now.risk), risks),
    ...moved(['gate-weakened', 'gate-strengthened'], GATES.indexOf(old.gate), GATES.indexOf(now.gate), gates),
    ...members(['scope-removed', 'scope-added'], old.scopes, now.scopes),
    ...members(['secret-unmasked', 'secret-masked'], secretsOf(old), secretsOf(now)),
    ...(old.risk === 'read' || now.risk === 'read' ? [] : writeChanges(before, after)),
  ];
}
