import { setFlagsFromString } from 'node:v8';

/**
 * A compilation is over before most of V8's optimising has paid for itself. With no inlining, and only the hottest
 * functions optimised, a large contract takes a third less processor time.
 * Call this after the imports, since a changed flag voids the code cache of Node's own modules.
 */
export function tuneForShortRun(): void {
  setFlagsFromString('--no-turbo-inlining');
  // Node 22 and later have no such flag, and a cheaper tier in its place.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=500000');
}
