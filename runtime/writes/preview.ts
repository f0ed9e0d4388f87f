import type { PreparedCall } from '../api/port.js';
import type { ToolResult } from '../core/result.js';
import { effectOf, idempotencyWarning, withWarning } from './effect.js';
import type { CallContext } from './port.js';
import type { Setting } from './setting.js';
import { versionOf } from './version.js';

export const needsApproval = ({ approvals }: Setting, { tool }: PreparedCall): boolean =>
  tool.safety.gate === 'approval' && approvals === 'server';

export async function preview(setting: Setting, call: PreparedCall, context: CallContext): Promise<ToolResult> {
  const { upstream, say } = setting;
  upstream.requireCredential(call.tool, context.caller.credential);
  const { version, unread } = await versionOf(setting, call, context.caller, context.signal);
  return {
    ok: true,
    status: 'preview',
    ...upstream.show(call),
    effect: withWarning(setting, effectOf(setting, call)),
    version,
    ...(unread && { warning: say.recordUnread(unread.message) }),
    ...idempotencyWarning(setting, call.tool),
    next_step: needsApproval(setting, call) ? `${say.previewNext} ${say.previewApproval}` : say.previewNext,
  };
}
