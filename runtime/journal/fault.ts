export type FaultReason = 'locked' | 'full' | 'damaged' | 'unavailable' | 'newer' | 'key' | 'driver';

/** The journal cannot be used. `message` is for the operator, in English. */
export class JournalFault extends Error {
  readonly reason: FaultReason;

  constructor(reason: FaultReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code ?? '');
