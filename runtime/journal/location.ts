import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';

const dataFolder = (): string => envPaths('opuntia', { suffix: '' }).data;

/** The journal's file in the user's data folder. */
export const defaultStore = (apiName: string): string => join(dataFolder(), apiName, 'journal.db');

/** The journals that exist in the user's data folder. */
export const defaultStores = (): string[] =>
  existsSync(dataFolder()) ? readdirSync(dataFolder()).sort().map(defaultStore).filter(existsSync) : [];

export const isPostgres = (store: string): boolean => /^postgres(ql)?:\/\//i.test(store);

/** Names a store in a message. A PostgreSQL URL may hold a password, so it is never shown. */
export const storeLabel = (store: string): string => (isPostgres(store) ? 'PostgreSQL' : store);
