/** From the most to the least urgent. */
export const SEVERITIES = ['safety', 'breaking', 'review', 'compatible', 'wording'] as const;
export type Severity = (typeof SEVERITIES)[number];

type Row = readonly [id: string, severity: Severity, title: string];

/**
 * Every judgement that `diff` makes. A line holds a rule and its mirror: what the same change is when undone.
 * A rule that stands alone is its own mirror.
 */
// biome-ignore format: one pair a line, so that the two directions can be read side by side.
export const RULE_TABLE = [
  [['risk-lowered', 'safety', 'Risk lowered'], ['risk-raised', 'review', 'Risk raised']],
  [['gate-weakened', 'safety', 'Gate weakened'], ['gate-strengthened', 'review', 'Gate strengthened']],
  [['value-unguarded', 'safety', 'A value no longer needs approval'], ['value-guarded', 'review', 'A value now needs approval']],
  [['retry-granted', 'safety', 'May now be retried'], ['retry-withdrawn', 'review', 'No longer retried']],
  [['repeat-allowed', 'safety', 'A repeat is no longer held'], ['repeat-held', 'review', 'A repeat is now held']],
  [['secret-unmasked', 'safety', 'Secret no longer masked'], ['secret-masked', 'compatible', 'Secret now masked']],
  [['version-waived', 'safety', 'Preview no longer compulsory'], ['version-required', 'breaking', 'Preview now compulsory']],
  [['check-removed', 'safety', 'Check around a write removed'], ['check-added', 'compatible', 'Check around a write added']],
  [['check-changed', 'safety', 'Check around a write changed']],
  [['warning-removed', 'safety', 'No longer treated as production'], ['warning-added', 'review', 'Now treated as production']],
  [['tool-enabled', 'safety', 'Disabled operation now callable'], ['tool-disabled', 'breaking', 'Tool disabled']],

  [['tool-removed', 'breaking', 'Tool removed'], ['tool-added', 'compatible', 'Tool added']],
  [['destructive-removed', 'breaking', 'Destructive tool removed'], ['destructive-added', 'review', 'New destructive tool']],
  [['write-removed', 'breaking', 'Write tool removed'], ['write-added', 'review', 'New write tool']],
  [['write-moved', 'review', 'Write moved']],
  [['tool-renamed', 'breaking', 'Tool renamed']],
  [['operation-renamed', 'breaking', 'Operation id renamed']],
  [['tool-regrouped', 'breaking', 'Tool moved to another group']],
  [['api-renamed', 'breaking', 'Name or language of the API changed']],
  [['scope-added', 'breaking', 'Needs a new scope'], ['scope-removed', 'compatible', 'Needs a scope no more']],
  [['host-changed', 'breaking', 'Host changed']],
  [['environment-removed', 'breaking', 'Environment removed'], ['environment-added', 'compatible', 'Environment added']],
  [['auth-removed', 'breaking', 'Way to authenticate removed'], ['auth-added', 'review', 'Way to authenticate added']],
  [['paging-removed', 'breaking', 'No longer paged'], ['paging-added', 'breaking', 'Now paged, so data holds the items']],
  [['paging-changed', 'breaking', 'Paging changed']],
  [['request-changed', 'review', 'Sends another request']],
  [['errors-changed', 'review', 'Replies or errors are read differently']],
  [['connection-changed', 'review', 'A setting of every request changed']],
  [['tool-deprecated', 'review', 'Tool deprecated'], ['tool-restored', 'compatible', 'Tool no longer deprecated']],

  [['input-field-removed', 'breaking', 'Input removed'], ['input-field-added', 'compatible', 'Input added']],
  [['input-required', 'breaking', 'Input now required'], ['input-optional', 'compatible', 'Input no longer required']],
  [['input-narrowed', 'breaking', 'Input accepts less'], ['input-widened', 'compatible', 'Input accepts more']],
  [['input-replaced', 'breaking', 'Input accepts other values']],
  [['reply-field-removed', 'breaking', 'Reply field removed'], ['reply-field-added', 'compatible', 'Reply field added']],
  [['reply-optional', 'breaking', 'Reply field no longer promised'], ['reply-required', 'compatible', 'Reply field now promised']],
  [['reply-widened', 'breaking', 'Reply promises less'], ['reply-narrowed', 'compatible', 'Reply promises more']],
  [['reply-replaced', 'breaking', 'Reply holds other values']],

  [['effect-reworded', 'review', 'What an approver is told changed']],
  [['tool-reworded', 'wording', 'Description changed']],
  [['field-reworded', 'wording', 'Description of a field changed']],
  [['guide-reworded', 'wording', 'Guide or instructions changed']],
] as const satisfies readonly (readonly Row[])[];

export type RuleId = (typeof RULE_TABLE)[number][number][0];

export const RULES = Object.fromEntries(
  RULE_TABLE.flat().map(([id, severity, title], order) => [id, { severity, title, order }]),
) as Record<RuleId, { severity: Severity; title: string; order: number }>;
