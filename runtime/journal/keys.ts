// A journal has one random data key. It is kept in the store, sealed with a key that is kept outside it.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createCipher } from './cipher.js';
import type { Transaction } from './driver.js';
import { JournalFault } from './fault.js';
import { isPostgres } from './location.js';
import { readMeta } from './queries.js';

export const KEY_VARIABLE = 'OPUNTIA_JOURNAL_KEY';

const MIN_KEY_LENGTH = 32;
const CONTEXT = 'data key';
/** Marks a data key that is stored as it is, because PostgreSQL was given no outer key. */
const BARE = 'bare:';

export const keyFileOf = (path: string): string => `${path}.key`;

const randomKey = (): string => randomBytes(32).toString('base64url');

function outerKey(store: string, isNew: boolean): string | undefined {
  const given = process.env[KEY_VARIABLE]?.trim();
  if (given && given.length < MIN_KEY_LENGTH) {
    throw new JournalFault('key', `${KEY_VARIABLE} must have at least ${MIN_KEY_LENGTH} characters`);
  }
  if (given || isPostgres(store)) return given || undefined;

  const file = keyFileOf(store);
  if (isNew && !existsSync(file)) {
    writeFileSync(`${file}.new`, `${randomKey()}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

function unsealDataKey(stored: string, outer: string | undefined, store: string): string {
  const source = isPostgres(store) ? KEY_VARIABLE : `${keyFileOf(store)} (or ${KEY_VARIABLE})`;
  if (!outer) throw new JournalFault('key', `its key, ${source}, is missing`);
  try {
    return createCipher(outer).unseal<string>(stored, CONTEXT);
  } catch {
    throw new JournalFault('key', `${source} is not the key that it was written with`);
  }
}

/** Gives the data key, making one for a new journal. The transaction's lock lets only one process make it. */
export async function loadDataKey(tx: Transaction, store: string): Promise<{ key: string; bare: boolean }> {
  const stored = (await readMeta(tx, {}))[0]?.data_key;
  const outer = outerKey(store, !stored);
  if (stored && !stored.startsWith(BARE)) return { key: unsealDataKey(stored, outer, store), bare: false };

  const key = stored?.slice(BARE.length) ?? randomKey();
  const data_key = outer ? createCipher(outer).seal(key, CONTEXT) : BARE + key;
  if (data_key !== stored) await tx.run(tx.builder.updateTable('opuntia_meta').set({ data_key }).compile());
  return { key, bare: !outer };
}
