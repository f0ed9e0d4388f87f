// What a monitor sees: whether the journal answers, and the counters.
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { within } from '../core/async.js';
import type { Catalog } from '../core/declaration/catalog.js';
import type { WriteState } from '../journal/tables.js';
import type { CallReport } from '../tools/operations.js';

export type JournalState = 'up' | 'down' | 'unused';

/** Under the one second that an orchestrator gives a probe by default. */
const PATIENCE_MS = 800;

/** Anyone may ask, so all who ask at once share one question, and a database that hangs has only that one waiting. */
export function createJournalProbe(ready?: () => Promise<void>): () => Promise<JournalState> {
  let asking: Promise<JournalState> | undefined;
  return async () => {
    if (!ready) return 'unused';
    asking ??= ready()
      .then((): JournalState => 'up')
      .catch((): JournalState => 'down')
      .finally(() => {
        asking = undefined;
      });
    return (await within(PATIENCE_MS, asking)) ?? 'down';
  };
}

/** Every label comes from the catalog or from a closed set, never from a caller. */
export class Metrics {
  readonly #register = new Registry();
  readonly #calls = this.#counter('tool_calls', 'Tool calls, by tool and outcome.', 'tool', 'outcome');
  readonly #operations = this.#counter('operation_calls', 'Calls by any tool or script.', 'operation', 'outcome');
  readonly #responses = this.#counter('mcp_responses', 'Responses from /mcp, by HTTP status.', 'status');
  readonly #writes = this.#counter('writes_settled', 'Writes that this process settled, by state.', 'state');
  readonly #journalDown = this.#gauge('journal_down', '1 while the journal does not answer, and writes are refused.');
  readonly #durations = new Histogram({
    name: 'opuntia_tool_call_seconds',
    help: 'How long tool calls took, the API included.',
    buckets: [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 30],
    registers: [this.#register],
  });

  constructor({ api, contractHash }: Catalog) {
    // Prometheus sees no increase in a series that first appears at 1, so an alert would miss the first unknown write.
    for (const state of ['succeeded', 'failed', 'unknown']) this.#writes.inc({ state }, 0);
    const build = { api: api.name, version: api.version, contract_hash: contractHash };
    this.#gauge('build_info', 'What is served.', ...Object.keys(build)).set(build, 1);
    collectDefaultMetrics({ register: this.#register });
  }

  readonly called = ({ tool, operation, outcome, seconds }: CallReport): void => {
    if (operation) this.#operations.inc({ operation, outcome });
    if (!tool) return;
    this.#calls.inc({ tool, outcome });
    this.#durations.observe(seconds);
  };
  readonly answered = (status: number): void => this.#responses.inc({ status });
  readonly settled = (state: WriteState): void => this.#writes.inc({ state });

  async render(journal: JournalState): Promise<Response> {
    this.#journalDown.set(Number(journal === 'down'));
    return new Response(await this.#register.metrics(), { headers: { 'content-type': this.#register.contentType } });
  }

  #counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `opuntia_${name}_total`, help, labelNames, registers: [this.#register] });
  }

  #gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ name: `opuntia_${name}`, help, labelNames, registers: [this.#register] });
  }
}
