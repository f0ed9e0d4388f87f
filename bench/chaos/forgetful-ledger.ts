// Takes the ledger's place in the guard of an unguarded build: no write is ever found to be a repeat.
export * from '../../runtime/journal/ledger.js';

export const findByRequestId = async (): Promise<undefined> => undefined;
export const findTwins = async (): Promise<never[]> => [];
