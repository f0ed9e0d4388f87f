import { z } from 'zod';

export const text = z.string().min(1);
export const texts = z.array(text);
export const fieldPath = text;
export const statuses = z.array(z.int().min(400).max(499));
export const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'expected the name of a header');
export const valueRef = z
  .string()
  .regex(/^(path|query|headers|cookies|body|reply)\..+/, 'expected a value such as body.id');
