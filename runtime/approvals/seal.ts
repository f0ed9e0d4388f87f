// Values that the server hands to a browser and must get back unread and unchanged: sessions, tickets and the like.
import { EncryptJWT, type JWTPayload, jwtDecrypt } from 'jose';

/** The name of the journal's secret from which the key comes. Every process on one store has the same one. */
export const SEAL_PURPOSE = 'approval page';

type Kind = 'session' | 'ticket' | 'flow' | 'question' | 'hello';

export interface Sealer {
  seal(kind: Kind, value: object, seconds: number): Promise<string>;
  /** Gives `undefined` for anything altered, expired, of another kind or made for another origin. */
  open<T>(kind: Kind, sealed: string | undefined): Promise<T | undefined>;
}

export const createSealer = (secret: () => Promise<Uint8Array>, origin: () => string): Sealer => ({
  seal: async (kind, value, seconds) =>
    new EncryptJWT({ value })
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setAudience(`${kind} ${origin()}`)
      .setExpirationTime(`${seconds}s`)
      .encrypt(await secret()),
  async open<T>(kind: Kind, sealed: string | undefined) {
    if (!sealed) return undefined;
    return jwtDecrypt<JWTPayload & { value: T }>(sealed, await secret(), {
      audience: `${kind} ${origin()}`,
      keyManagementAlgorithms: ['dir'],
    }).then(
      ({ payload }) => payload.value,
      () => undefined,
    );
  },
});
