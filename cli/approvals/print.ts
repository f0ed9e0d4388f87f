import { visible } from '../../runtime/approvals/hidden-characters.js';
import type { WriteView } from '../../runtime/writes/port.js';

export const countOf = (count: number): string => (count === 1 ? '1 write' : `${count} writes`);

export function describeWrite(view: WriteView): string {
  const { operationId, state, expiresAt, api, environment, callerLabel, tool, effect, request, duplicateOf } = view;
  const left = expiresAt ? `, ${Math.ceil((expiresAt.getTime() - Date.now()) / 60_000)} min left` : '';
  const lines = [
    `${operationId}  ${state}${left}`,
    `  ${effect}`,
    `  ${request.method} ${request.url}`,
    `  ${tool} on ${api} (${environment}), asked by ${callerLabel}`,
    ...(duplicateOf ? [`  May be a duplicate of ${duplicateOf.operationId} (${duplicateOf.state}).`] : []),
  ];
  return lines.map(visible).join('\n');
}
