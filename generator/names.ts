import { createHash } from 'node:crypto';
import { memoise } from './memoise.js';

export const MAX_NAME_LENGTH = 48;

const LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', đ: 'd', ł: 'l', ı: 'i', þ: 'th' };

/** Lower-case ASCII words. `listHTTPHooks`, `list-http-hooks` and `List HTTP hooks` give the same three. */
export const splitWords = memoise((text): readonly string[] => {
  const spaced = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/([a-z\d])(?=[A-Z][a-z])|([a-z])(?=[A-Z])|([A-Z])(?=[A-Z](?!s\b|s[A-Z_])[a-z])/g, '$& ')
    .toLowerCase()
    .replace(/[ßæœøđłıþ]/g, (letter) => LETTERS[letter] ?? '');
  return spaced.match(/[a-z\d]+/g) ?? [];
});

export const snakeCase = (text: string): string => splitWords(text).join('_');

export const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 6);

/** Windows keeps these for devices, and package tools pass over the last. */
export const isReservedFileName = (name: string): boolean => /^(con|prn|aux|nul|(com|lpt)\d|node_modules)$/.test(name);

const FILLER = new Set(['a', 'an', 'the', 'of', 'for', 'to', 'in', 'on', 'by', 'api', 'de', 'da', 'do', 'um', 'uma']);

const SHORT_FORMS = new Map([
  ['organization', 'org'],
  ['organizations', 'orgs'],
  ['repository', 'repo'],
  ['repositories', 'repos'],
  ['configuration', 'config'],
  ['configurations', 'configs'],
  ['authenticated', 'auth'],
]);

const VERB = /^(get|list|create|update|delete|remove|add|set|post|put|patch|cancel|enable|disable|check)$/;

/** Joins words within a length. Filler and repeats go first, then the middle: the verb and the end say the most. */
export function fitWords(words: readonly string[], length: number): string {
  const fits = (kept: readonly string[]): boolean => kept.join('_').length <= length;
  if (fits(words)) return words.join('_');
  const lean = words
    .filter((word, index) => index === 0 || !FILLER.has(word))
    .map((word) => SHORT_FORMS.get(word) ?? word);
  const kept = fits(lean) ? lean : [...new Set(lean)];
  const head = kept.slice(
    0,
    Math.max(
      0,
      kept.slice(0, 4).findIndex((word) => VERB.test(word)),
    ) + 2,
  );
  const tail: string[] = [];
  for (const word of kept.slice(head.length).reverse()) {
    if (!fits([...head, word, ...tail])) break;
    tail.unshift(word);
  }
  return [...head, ...tail].join('_').slice(0, length).replace(/_$/, '');
}

/** Snake case that starts with a letter and is safe as a file's name, or `undefined` where no letter is left. */
export function identifier(text: string, prefix: string, length = MAX_NAME_LENGTH): string | undefined {
  const words = splitWords(text);
  if (!words.some((word) => /[a-z]/.test(word))) return undefined;
  const needsPrefix = /^\d/.test(words[0] ?? '') || isReservedFileName(words.join('_'));
  return fitWords(needsPrefix ? [prefix, ...words] : words, length);
}
