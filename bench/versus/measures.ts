import { LEGACY, MODERN } from '../harness/session.js';

interface Measure {
  title: string;
  unit: 'ms' | 'MiB' | 'kB' | 'calls/s';
  /** How many times better than the best rival we mean to be. */
  target?: number;
}

export const MEASURES = {
  generateTime: { title: 'Generate', unit: 'ms', target: 6 },
  generateMemory: { title: 'Generate, peak memory', unit: 'MiB', target: 2 },
  buildTime: { title: 'Build, against our generate', unit: 'ms', target: 0.5 },
  startTime: { title: 'Spawn to the full list', unit: 'ms', target: 2.5 },
  firstStartTime: { title: 'The same, on a first start', unit: 'ms', target: 1.7 },
  startMemory: { title: 'Memory after the list', unit: 'MiB', target: 1.25 },
  listSize: { title: 'Full tool list', unit: 'kB', target: 1 },
  stdioReads: { title: 'Reads, stdio', unit: 'calls/s', target: 4 },
  legacyReads: { title: `Reads, HTTP ${LEGACY}`, unit: 'calls/s', target: 3 },
  modernReads: { title: `Reads, HTTP ${MODERN}`, unit: 'calls/s', target: 3 },
  writes: { title: 'Writes, stdio (ours journaled)', unit: 'calls/s' },
  plan: { title: '1,000 writes (ours as a plan)', unit: 'ms', target: 1 },
  total: { title: 'A total of 20,000 orders', unit: 'ms', target: 2 },
  firstTotal: { title: 'The same, as a first script', unit: 'ms' },
  slowTotal: { title: 'The same, at 20 ms a request', unit: 'ms', target: 4 },
  totalMemory: { title: 'Peak memory of the totals', unit: 'MiB', target: 2 },
} satisfies Record<string, Measure>;
export type MeasureId = keyof typeof MEASURES;

/** One figure of one tool in one round. */
export type Sample = [measure: MeasureId, tool: string, value: number];
