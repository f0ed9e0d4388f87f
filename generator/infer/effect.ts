import type { Language } from '../../runtime/core/declaration/api.js';
import type { Risk } from '../../runtime/core/declaration/safety.js';
import { replaceVariables } from '../contract/path-template.js';

const SENTENCES: Record<Language, { runs(summary: string, route: string): string; grave: string }> = {
  en: { runs: (summary, route) => `Runs "${summary}" (${route}).`, grave: 'It may not be possible to undo this.' },
  'pt-BR': { runs: (summary, route) => `Executa "${summary}" (${route}).`, grave: 'Pode não ser possível desfazer.' },
};

/** The sentence for a write that the overlay gives none. Braces in it are values of the call. */
export function defaultEffect(summary: string, method: string, path: string, risk: Risk, language: Language): string {
  const { runs, grave } = SENTENCES[language];
  const route = `${method} ${replaceVariables(path, (name) => `{path.${name}}`)}`;
  const sentence = runs(summary.replace(/[{}]/g, '').replace(/\.$/, ''), route);
  return risk === 'destructive' ? `${sentence} ${grave}` : sentence;
}
