import { setFlagsFromString } from 'node:v8';

/**
 * A compilation is over before V8's inlining has paid for itself: without it, a large contract takes a sixth less time.
 * Call this after the imports, since a changed flag voids the code cache of Node's own modules.
 */
export const tuneForShortRun = (): void => setFlagsFromString('--no-turbo-inlining');
