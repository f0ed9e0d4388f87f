// A journal has one random data key. It is kept in the store, sealed with an outer key that is kept outside it.
import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseJson, stringifyJson } from '../core/json.js';
import type { Log } from '../core/log.js';
import { readMeta } from './queries.js';
import { isPostgres, JournalFault, type Transaction } from './store.js';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const derive = (key: string, purpose: string): Buffer => Buffer.from(hkdfSync('sha256', key, 'opuntia', purpose, 32));

export class Cipher {
  readonly #key: string;
  readonly #sealKey: KeyObject;
  readonly #digestKey: KeyObject;

  constructor(key: string) {
    this.#key = key;
    this.#sealKey = createSecretKey(derive(key, 'journal:seal'));
    this.#digestKey = createSecretKey(derive(key, 'journal:digest'));
  }

  /** Encrypts a JSON value. It opens only under the same `context`, so it cannot be moved to another row. */
  seal(value: unknown, context: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.#sealKey, nonce).setAAD(Buffer.from(context));
    const text = cipher.update(stringifyJson(value), 'utf8');
    return Buffer.concat([nonce, text, cipher.final(), cipher.getAuthTag()]).toString('base64');
  }

  unseal<T>(sealed: string, context: string): T {
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const decipher = createDecipheriv('aes-256-gcm', this.#sealKey, bytes.subarray(0, NONCE_BYTES));
      decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(-TAG_BYTES));
      const text = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
      return parseJson(text.toString()) as T;
    } catch {
      throw new JournalFault('damaged', `${context} cannot be decrypted`);
    }
  }

  /** A keyed digest: without the key, it cannot be used to test a guess at a card number. */
  digest(...parts: string[]): string {
    return createHmac('sha256', this.#digestKey).update(JSON.stringify(parts)).digest('base64url');
  }

  /** A key for another part of the host, the same in every process that shares the journal. */
  secret(purpose: string): Buffer {
    return derive(this.#key, `secret:${purpose}`);
  }
}

const KEY_VARIABLE = 'OPUNTIA_JOURNAL_KEY';

const MIN_KEY_LENGTH = 32;
const CONTEXT = 'data key';
/** Marks a data key that is stored as it is, because PostgreSQL was given no outer key. */
const BARE = 'bare:';

export const keyFileOf = (path: string): string => `${path}.key`;

const randomKey = (): string => randomBytes(32).toString('base64url');

/** The key is on disk, under its name, before anything is sealed with it. */
function createKeyFile(file: string): void {
  writeFileSync(`${file}.new`, `${randomKey()}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
  // Windows cannot flush a folder, and logs a rename by itself.
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(file), 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

function outerKey(store: string, isNew: boolean, env: NodeJS.ProcessEnv): string | undefined {
  const given = env[KEY_VARIABLE]?.trim();
  if (given && given.length < MIN_KEY_LENGTH) {
    throw new JournalFault('key', `${KEY_VARIABLE} must have at least ${MIN_KEY_LENGTH} characters`);
  }
  if (given || isPostgres(store)) return given || undefined;

  const file = keyFileOf(store);
  if (isNew && !existsSync(file)) createKeyFile(file);
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

function unsealDataKey(stored: string, outer: string | undefined, store: string): string {
  const source = isPostgres(store) ? KEY_VARIABLE : `${keyFileOf(store)} (or ${KEY_VARIABLE})`;
  if (!outer) throw new JournalFault('key', `its key, ${source}, is missing`);
  try {
    return new Cipher(outer).unseal<string>(stored, CONTEXT);
  } catch {
    throw new JournalFault('key', `${source} is not the key that it was written with`);
  }
}

export interface KeyOptions {
  /** Where the outer key is read. By default, `process.env`. */
  env?: NodeJS.ProcessEnv;
  log?: Log;
}

/** Makes a data key for a new journal. The transaction's lock lets only one process do so. */
export async function loadCipher(tx: Transaction, store: string, { env, log }: KeyOptions): Promise<Cipher> {
  const stored = (await readMeta(tx, {}))[0]?.data_key;
  const outer = outerKey(store, !stored, env ?? process.env);
  if (stored && !stored.startsWith(BARE)) return new Cipher(unsealDataKey(stored, outer, store));

  const key = stored?.slice(BARE.length) ?? randomKey();
  const data_key = outer ? new Cipher(outer).seal(key, CONTEXT) : BARE + key;
  if (data_key !== stored) await tx.run(tx.builder.updateTable('opuntia_meta').set({ data_key }).compile());
  if (!outer)
    log?.warn({}, `the journal's key is kept in its database; set ${KEY_VARIABLE} so that a dump cannot be decrypted`);
  return new Cipher(key);
}
