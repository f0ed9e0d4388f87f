// What a monitor sees: whether the journal answers, and the counters.
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { within } from '../core/async.js';
import type { Catalog } from '../core/declaration/catalog.js';
import type { WriteState } from '../journal/tables.js';
import type { CallReport } from '../tools/registry.js';

export type JournalState = 'up' | 'down' | 'unused';

/** Under the one second that an orchestrator gives a probe by default. */
const PATIENCE_MS = 800;

/** Anyone may ask, so all who ask at once share one question, and a database that hangs has only that one waiting. */
export function createJournalProbe(ready?: () => Promise<void>): () => Promise<JournalState> {
  let asking: Promise<JournalState> | undefined;
  return async () => {
    if (!ready) return 'unused';
    asking ??= ready()
      .then<JournalState, JournalState>(
        () => 'up',
        () => 'down',
      )
      .finally(() => {
        asking = undefined;
      });
    return (await within(PATIENCE_MS, asking)) ?? 'down';
  };
}

/** Every label comes from the catalog or from a closed set, never from a caller. */
export interface Metrics {
  called(report: CallReport): void;
  answered(status: number): void;
  settled(state: WriteState): void;
  render(): Promise<Response>;
}

export function createMetrics({ api, contractHash }: Catalog, probeJournal: () => Promise<JournalState>): Metrics {
  const register = new Registry();
  const registers = [register];
  const counter = (name: string, help: string, labelNames: string[]): Counter =>
    new Counter({ name: `opuntia_${name}_total`, help, labelNames, registers });
  const calls = counter('tool_calls', 'Tool calls, by tool and outcome.', ['tool', 'outcome']);
  const responses = counter('mcp_responses', 'Responses from /mcp, by HTTP status.', ['status']);
  const writes = counter('writes_settled', 'Writes that this process settled, by state.', ['state']);
  // Prometheus sees no increase in a series that first appears at 1, so an alert would miss the first unknown write.
  for (const state of ['succeeded', 'failed', 'unknown']) writes.inc({ state }, 0);
  new Gauge({
    name: 'opuntia_journal_down',
    help: '1 while the journal does not answer, and writes are refused.',
    registers,
    async collect() {
      this.set(Number((await probeJournal()) === 'down'));
    },
  });
  const durations = new Histogram({
    name: 'opuntia_tool_call_seconds',
    help: 'How long tool calls took, the API included.',
    buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 30],
    registers,
  });
  const build = { api: api.name, version: api.version, contract_hash: contractHash };
  new Gauge({ name: 'opuntia_build_info', help: 'What is served.', labelNames: Object.keys(build), registers }).set(
    build,
    1,
  );
  collectDefaultMetrics({ register });

  return {
    called({ tool, outcome, seconds }) {
      calls.inc({ tool, outcome });
      durations.observe(seconds);
    },
    answered: (status) => responses.inc({ status }),
    settled: (state) => writes.inc({ state }),
    render: async () => new Response(await register.metrics(), { headers: { 'content-type': register.contentType } }),
  };
}
