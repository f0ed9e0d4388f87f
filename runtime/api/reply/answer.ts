import type { ApiSettings } from '../../core/declaration/api.js';
import { present } from '../../present/present.js';
import type { Sent } from '../port.js';
import type { Delivery } from '../send/deliver.js';
import type { Exchange } from '../send/transport.js';
import { readReply } from './reply.js';

export function answerOf(exchange: Exchange, { call, options, history, secrets }: Delivery, api: ApiSettings): Sent {
  const reply = readReply(exchange, { api, call, history, secrets });
  const result = present(reply, call, { fields: options.fields, language: api.language });
  return { result, effect: reply.effect, data: reply.failure ? undefined : reply.data };
}
