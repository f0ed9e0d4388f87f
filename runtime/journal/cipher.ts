import { createCipheriv, createDecipheriv, createHmac, createSecretKey, hkdfSync, randomBytes } from 'node:crypto';
import { parseJson, stringifyJson } from '../core/json.js';
import { JournalFault } from './fault.js';

export interface Cipher {
  /** Encrypts a JSON value. It opens only under the same `context`, so it cannot be moved to another row. */
  seal(value: unknown, context: string): string;
  unseal<T>(sealed: string, context: string): T;
  /** A keyed digest: without the key, it cannot be used to test a guess at a card number. */
  digest(...parts: string[]): string;
  secret(purpose: string): Buffer;
}

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

let entropy = Buffer.alloc(0);

/** Asking the system for each nonce would cost as much as the encryption. */
function newNonce(): Buffer {
  if (entropy.length === 0) entropy = randomBytes(NONCE_BYTES * 512);
  const nonce = entropy.subarray(0, NONCE_BYTES);
  entropy = entropy.subarray(NONCE_BYTES);
  return nonce;
}

export function createCipher(key: string): Cipher {
  const secret = (purpose: string): Buffer => Buffer.from(hkdfSync('sha256', key, 'opuntia', purpose, 32));
  const sealKey = createSecretKey(secret('journal:seal'));
  const digestKey = createSecretKey(secret('journal:digest'));

  return {
    seal(value: unknown, context: string): string {
      const nonce = newNonce();
      const cipher = createCipheriv('aes-256-gcm', sealKey, nonce).setAAD(Buffer.from(context));
      const text = cipher.update(stringifyJson(value), 'utf8');
      return Buffer.concat([nonce, text, cipher.final(), cipher.getAuthTag()]).toString('base64');
    },

    unseal<T>(sealed: string, context: string): T {
      const bytes = Buffer.from(sealed, 'base64');
      try {
        const decipher = createDecipheriv('aes-256-gcm', sealKey, bytes.subarray(0, NONCE_BYTES));
        decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(-TAG_BYTES));
        const text = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
        return parseJson(text.toString()) as T;
      } catch {
        throw new JournalFault('damaged', `${context} cannot be decrypted`);
      }
    },

    digest: (...parts) => createHmac('sha256', digestKey).update(JSON.stringify(parts)).digest('base64url'),
    secret: (purpose) => secret(`secret:${purpose}`),
  };
}
