import { nearest } from '../../runtime/core/nearest.js';

export function didYouMean(word: string, known: Iterable<string>, otherwise: string): string {
  const [near] = nearest(word, known, 1);
  return near === undefined ? otherwise : `Did you mean "${near}"?`;
}
