// Values that the server hands to a browser and must get back unread and unchanged: sessions, tickets and the like.
import { EncryptJWT, jwtDecrypt } from 'jose';
import type { Writes } from '../writes/port.js';

type Kind = 'session' | 'ticket' | 'flow' | 'question' | 'hello';

export interface Sealer {
  origin: string;
  seal(kind: Kind, value: object, seconds: number): Promise<string>;
  /** Gives `undefined` for anything altered, expired, of another kind or made for another origin. */
  open<T>(kind: Kind, sealed: string | undefined): Promise<T | undefined>;
}

/** The key comes from the journal, so every process on one store has the same one. */
export function createSealer(journal: () => Promise<Pick<Writes, 'secret'>>, origin: string): Sealer {
  const key = async (): Promise<Uint8Array> => (await journal()).secret('approval page');
  return {
    origin,
    seal: async (kind, value, seconds) =>
      new EncryptJWT({ value })
        .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
        .setAudience(`${kind} ${origin}`)
        .setExpirationTime(`${seconds}s`)
        .encrypt(await key()),
    async open<T>(kind: Kind, sealed: string | undefined) {
      if (!sealed) return undefined;
      const checks = { audience: `${kind} ${origin}`, keyManagementAlgorithms: ['dir'] };
      return jwtDecrypt<{ value: T }>(sealed, await key(), checks).then(
        ({ payload }) => payload.value,
        () => undefined,
      );
    },
  };
}
