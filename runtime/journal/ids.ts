import { randomUUID } from 'node:crypto';

/** What every id made at this time begins with. */
export function idPrefixAt(time: number): string {
  const hex = time.toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}`;
}

/** A version 7 UUID. Ids sort by time, so new rows go at the end of each index. */
export const newId = (time: number): string => `${idPrefixAt(time)}-7${randomUUID().slice(15)}`;

export const isId = (text: string): boolean => /^[0-9a-f-]{36}$/.test(text);
