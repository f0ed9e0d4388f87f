import { z } from 'zod';

export const text = z.string().min(1);
export const texts = z.array(text);
export const fieldPath = text;
export const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'expected the name of a header');
export const valueRef = z
  .string()
  .regex(/^(path|query|headers|cookies|body|reply)\..+/, 'expected a value such as body.id');
