/** Fields hold names, ids, counts and states: never a credential, an argument or a body. */
export type LogFields = Record<string, string | number | boolean | undefined>;

export interface Log {
  info(fields: LogFields, message: string): void;
  warn(fields: LogFields, message: string): void;
  error(fields: LogFields, message: string): void;
}
