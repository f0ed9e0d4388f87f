/** A fault in what the user gave: an option, a variable or a file. The command prints the message and exits 2. */
export class UsageError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
