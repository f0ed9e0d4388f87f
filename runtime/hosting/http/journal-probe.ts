import { within } from '../../core/async.js';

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
