import { randomUUID } from 'node:crypto';
import type { PreparedCall } from '../api/port.js';
import type { Caller } from '../core/caller.js';
import { newId } from '../journal/ids.js';
import type { NewWrite } from '../journal/ledger.js';
import { effectOf } from './effect.js';
import { type StoredRequest, seal } from './entry.js';
import { digestOf, identityOf, partitionOf } from './identity.js';
import type { Controls } from './port.js';
import type { Road } from './road.js';

/** A confirmed call, with all that the journal needs to decide on it. */
export interface Intent {
  call: PreparedCall;
  controls: Controls;
  requestId: string;
  requestKey: string;
  stored: Omit<StoredRequest, 'digest'>;
  /** The row that it becomes, unless the journal has it already. */
  write: Omit<NewWrite, 'guards'>;
}

const FITS_A_HEADER = /^[!-~]([ -~]{0,253}[!-~])?$/;

export const requestKeyOf = ({ journal }: Road, partition: string, requestId: string): string =>
  journal.cipher.digest('request id', partition, requestId);

/** PostgreSQL cannot store a NUL, and a name may come from anywhere. */
export const storable = (name: string): string => name.replaceAll('\0', '\ufffd');

/** A request, with its secrets, is kept only if it may wait for a person, be sent again or be looked up. */
const isNeededLater = ({ tool: { safety, followUp } }: PreparedCall, { repeatOf }: Controls): boolean =>
  Boolean(safety.gate === 'approval' || repeatOf || safety.idempotency?.honoured || followUp);

export function intentOf(road: Road, call: PreparedCall, controls: Controls, caller: Caller): Intent {
  const { upstream, api } = road;
  const { cipher } = road.journal;
  const id = newId(Date.now());
  const partition = partitionOf(road, caller);
  const requestId = controls.requestId || randomUUID();
  const requestKey = requestKeyOf(road, partition, requestId);
  // OAuth callers share one account at the API, where the same id from two of them must not be one key.
  const keyIsOwn = !caller.scopes && FITS_A_HEADER.test(requestId);
  const stored = {
    args: call.args,
    idempotencyKey: keyIsOwn ? requestId : requestKey,
    expectedVersion: controls.expectedVersion,
    fields: controls.fields,
    scopes: caller.scopes && [...caller.scopes],
  };
  const summary = {
    callerId: caller.id,
    requestId,
    production: upstream.target.production,
    effect: effectOf(road, call),
    request: upstream.show(call),
  };
  const write = {
    id,
    partition,
    api: api.name,
    environment: upstream.target.environment,
    caller: storable(caller.label),
    tool: call.tool.name,
    fingerprint: cipher.digest('request', partition, identityOf(upstream, call)),
    summary: seal(cipher, id, 'summary', summary),
    request: isNeededLater(call, controls)
      ? seal(cipher, id, 'request', { ...stored, digest: digestOf(call.request) })
      : null,
  };
  return { call, controls, requestId, requestKey, stored, write };
}
