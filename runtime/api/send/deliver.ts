import type { PreparedCall } from '../client.js';
import type { History } from '../retry.js';

export type Delivery = { call: PreparedCall; options: { fields?: string[] }; history: History; secrets: string[] };
