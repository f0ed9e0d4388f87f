import { hash } from 'node:crypto';

/** Equal only for equal parts. */
export const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'base64url');
