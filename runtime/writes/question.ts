import { timingSafeEqual } from 'node:crypto';
import { visible } from '../approvals/hidden-characters.js';
import type { Caller } from '../core/caller.js';
import { stringifyJson } from '../core/json.js';
import type { WriteRow } from '../journal/tables.js';
import { shortened, withWarning } from './effect.js';
import type { Intent } from './intent.js';
import { type Question, RECORD_WAIT_MS } from './port.js';
import { warningLines } from './report.js';
import type { Road } from './road.js';
import { shownRecord } from './version.js';
import { describe } from './view.js';

const MAX_RECORD_LENGTH = 2000;

/** Binds a form to one write, its caller and its arguments. No tool result holds it, and only the key can make it. */
function stateFor({ journal }: Road, id: string, { write, controls }: Intent): string {
  const { requestId = '', expectedVersion = '' } = controls;
  return `${id}.${journal.cipher.digest('form', id, write.partition, write.fingerprint, requestId, expectedVersion)}`;
}

/** The id of the write that a form was about, if its state was made for this very call. */
export function askedAbout(road: Road, intent: Intent, state: string | undefined): string | undefined {
  const given = Buffer.from(state ?? '');
  const id = state?.split('.', 1)[0] ?? '';
  const expected = Buffer.from(stateFor(road, id, intent));
  return given.length === expected.length && timingSafeEqual(given, expected) ? id : undefined;
}

/** The record gives context, and may be cut. The request never is. */
async function recordLines(road: Road, { call }: Intent, caller: Caller): Promise<string[]> {
  const { say } = road;
  if (!call.tool.followUp?.readBack) return [];
  const record = await shownRecord(road, call, caller, AbortSignal.timeout(RECORD_WAIT_MS));
  if (record === undefined) return [say.recordNotShown];
  return [`${say.record}\n${visible(shortened(stringifyJson(record), MAX_RECORD_LENGTH))}`];
}

export async function questionFor(road: Road, row: WriteRow, intent: Intent, caller: Caller): Promise<Question> {
  const { say } = road;
  const view = await describe(road.journal, row);
  const { method, url, headers = {}, body } = view.request;
  const request = [
    `${say.environment}: ${view.environment}`,
    `${method} ${url}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    ...(body === undefined ? [] : [stringifyJson(body)]),
  ];
  const paragraphs = [
    withWarning(road, view.effect),
    ...warningLines(say, view),
    request.map(visible).join('\n'),
    ...(await recordLines(road, intent, caller)),
  ];
  return { message: paragraphs.join('\n\n'), label: say.approveLabel, state: stateFor(road, row.id, intent) };
}
