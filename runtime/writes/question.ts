import { timingSafeEqual } from 'node:crypto';
import type { WriteRow } from '../journal/tables.js';
import { stringifyJson } from '../json.js';
import { visible, withWarning } from './effect.js';
import type { Intent } from './intent.js';
import type { Question } from './port.js';
import { warningLines } from './report.js';
import type { Road } from './road.js';
import { describe } from './view.js';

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

export async function questionFor(road: Road, row: WriteRow, intent: Intent): Promise<Question> {
  const { say } = road;
  const view = await describe(road.journal, row);
  const { method, url, headers = {}, body } = view.request;
  const request = [
    `${say.environment}: ${view.environment}`,
    `${method} ${url}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    ...(body === undefined ? [] : [stringifyJson(body)]),
  ];
  const paragraphs = [withWarning(road, view.effect), ...warningLines(say, view), request.map(visible).join('\n')];
  return { message: paragraphs.join('\n\n'), label: say.approveLabel, state: stateFor(road, row.id, intent) };
}
