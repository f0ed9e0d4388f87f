import { stemmer as english } from '@orama/stemmers/english';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';

const FILLER = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have i if in into is it its just
  me my need of on one or our please should so some that the their them there these they this those to us want was we were
  will with would you your s t
  ao aos com como da das de dele deles do dos e ela ele em era essa esse esta este eu foi foram gostaria ja la mais meu
  meus minha minhas na nas no nos num numa o os ou para pela pelo por pra preciso pro que quero se sao ser seu seus sua
  suas tem tenho um uma umas uns`.split(/\s+/),
);

/** Lower-case words without accents, with `camelCase` and `snake_case` taken apart and filler words left out. */
export function wordsOf(text: string): string[] {
  const words = text
    .replace(/(\p{Ll})(\p{Lu}\p{Ll})/gu, '$1 $2')
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/\p{L}+|\p{N}+/gu);
  return words?.filter((word) => !FILLER.has(word)) ?? [];
}

/**
 * Both stemmers run on every word, since a query, and often a contract, mixes the two languages.
 * The Portuguese one needs back the accents that mark its suffixes.
 */
export function stem(word: string): string {
  const singular = word
    .replace(/oes$/, 'ao')
    .replace(/(?<=..)ais$/, 'al')
    .replace(/ens$/, (ending) => (/(ag|ord|it)ens$/.test(word) ? 'em' : ending));
  return portuguese(english(singular).replace(/cao$/, 'ção')).normalize('NFD').replace(/\p{M}/gu, '');
}

export const termsOf = (text: string): string[] => wordsOf(text).map(stem);
