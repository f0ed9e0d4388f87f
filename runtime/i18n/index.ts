import type { Language } from '../core/declaration/api.js';
import { en, type Messages } from './en.js';
import { ptBR } from './pt-BR.js';

export type { Messages };

export const MESSAGES: Record<Language, Messages> = { en, 'pt-BR': ptBR };

/** Joins the sentences that apply. */
export const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
