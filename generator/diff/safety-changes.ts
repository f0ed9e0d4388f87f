import {
  type ApproveWhen,
  GATES,
  type Idempotency,
  RISKS,
  type Safety,
} from '../../runtime/core/declaration/safety.js';
import type { ToolModel } from '../model.js';
import { changed, type Finding, members, missingFrom, moved, same, setting, shown, transition } from './finding.js';
import { reworded } from './prose.js';
import type { RuleId } from './rules.js';

const secretsOf = ({ secrets }: Safety): string[] => [
  ...(secrets?.request ?? []),
  ...(secrets?.reply ?? []).map((path) => `reply.${path}`),
  ...(secrets?.whole ? ['every value'] : []),
];

export function gateSummary({ risk, gate, approveWhen, carries }: Safety): string {
  const byValue = approveWhen ? `, approval by ${approveWhen.map(({ value }) => value).join(', ')}` : '';
  return `${risk}, gate ${gate}${carries ? ` or that of the ${carries} call in it` : byValue}`;
}

/** It asks for every value that `other` asks for. */
function covers(rule: ApproveWhen, other: ApproveWhen): boolean {
  if (rule.value !== other.value) return false;
  if (rule.in) return other.in !== undefined && missingFrom(other.in, rule.in).length === 0;
  return (rule.notIn ?? []).every((mild) => (other.in ? !other.in.includes(mild) : other.notIn?.includes(mild)));
}

function valueChanges(old: Safety, now: Safety): Finding[] {
  // The change of gate says it all.
  if (old.gate === 'approval' || now.gate === 'approval') return [];
  const beyond = (rule: RuleId, { approveWhen: asked = [] }: Safety, { approveWhen: others = [] }: Safety): Finding[] =>
    asked
      .filter((each) => !others.some((other) => covers(other, each)))
      .map(({ value, ...test }) => ({ rule, field: value, detail: test.in || test.notIn ? shown(test) : 'any value' }));
  return [...beyond('value-unguarded', old, now), ...beyond('value-guarded', now, old)];
}

/** A gate that what a call carries can lower is weaker than the same gate without. */
const strengthOf = ({ gate, carries }: Safety): number => GATES.indexOf(gate) - (carries ? 0.5 : 0);
const gateName = ({ gate, carries }: Safety): string => (carries ? `${gate} by ${carries} call` : gate);

/** A declared repeat goes even while the first write is in doubt. */
const freedomOf = ({ repeatable, repeatableDeclared }: Safety): number =>
  Number(repeatable) + Number(!!repeatableDeclared);
const windowOf = ({ repeatWindowSeconds = 86_400 }: Safety): number => repeatWindowSeconds;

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
    ...moved(['repeat-held', 'repeat-allowed'], freedomOf(old), freedomOf(now)),
    ...moved(
      ['repeat-allowed', 'repeat-held'],
      windowOf(old),
      windowOf(now),
      `held for ${transition(windowOf(old), windowOf(now))} s`,
    ),
    ...changed('check-changed', old.effectKey, now.effectKey, 'effectKey'),
    ...setting(['check-removed', 'check-added', 'check-changed'], old.amount, now.amount, 'amount'),
    ...valueChanges(old, now),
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
  const [risks, gates] = [transition(old.risk, now.risk), transition(gateName(old), gateName(now))];
  return [
    ...moved(['risk-lowered', 'risk-raised'], RISKS.indexOf(old.risk), RISKS.indexOf(now.risk), risks),
    ...moved(['gate-weakened', 'gate-strengthened'], strengthOf(old), strengthOf(now), gates),
    ...members(['scope-removed', 'scope-added'], old.scopes, now.scopes),
    ...members(['secret-unmasked', 'secret-masked'], secretsOf(old), secretsOf(now)),
    ...members(['secret-masked', 'secret-unmasked'], old.secrets?.reveal ?? [], now.secrets?.reveal ?? []),
    ...(old.risk === 'read' || now.risk === 'read' ? [] : writeChanges(before, after)),
  ];
}
