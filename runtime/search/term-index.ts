import type { SearchData } from '../core/declaration/catalog.js';
import type { Purpose } from './words.js';

/** The texts that describe a tool, as they follow its traits and links in the search data. `length` is how far a long text is discounted. */
export const SEARCH_FIELDS = [
  { name: 'summary', weight: 3, length: 0.4 },
  { name: 'name', weight: 2, length: 0.4 },
  { name: 'keywords', weight: 3, length: 0 },
  { name: 'route', weight: 1.2, length: 0.3 },
  { name: 'description', weight: 0.6, length: 0.6 },
  { name: 'settings', weight: 0.8, length: 0.1 },
  { name: 'inputs', weight: 0.35, length: 0.6 },
  { name: 'outputs', weight: 0.2, length: 0.6 },
] as const;

export type SearchField = (typeof SEARCH_FIELDS)[number]['name'];

const SATURATION = 1.5;

/** A `finder` searches by text. `self` reads the caller's own user, and `own` the caller's records. */
export type Role = 'finder' | 'self' | 'own' | 'other';

export interface IndexedTool {
  name: string;
  /** The terms of the summary and of the name: what the tool is about, and nothing more. */
  titles: string[][];
  purpose: Purpose;
  obscurity: number;
  role: Role;
  /** Kinds of record: those whose id it needs, those that it lists or makes, and those that its reply refers to. */
  needs: string[];
  gives: string[];
  mentions: string[];
}

export interface Posting {
  rarity: number;
  /** How strongly each tool holds the term, from 0 to 1. */
  strengths: Map<IndexedTool, number>;
}

/** The tools, and a BM25F index of them by term. */
export function indexTerms(data: SearchData): { tools: IndexedTool[]; index: Map<string, Posting> } {
  const entries = Object.entries(data.tools).map(([name, texts]) => {
    const [[purpose, obscurity, role] = [], needs = [], gives = [], mentions = [], ...fields] = texts.map((text) =>
      text ? text.split(' ') : [],
    );
    const traits = { purpose: purpose as Purpose, obscurity: Number(obscurity), role: role as Role };
    return { fields, tool: { name, ...traits, needs, gives, mentions, titles: fields.slice(0, 2) } };
  });
  const tools = entries.map(({ tool }) => tool);
  const meanLengths = SEARCH_FIELDS.map(
    (_, field) => entries.reduce((sum, { fields }) => sum + (fields[field]?.length ?? 0), 0) / tools.length,
  );

  const index = new Map<string, Posting>();
  for (const { tool, fields } of entries) {
    SEARCH_FIELDS.forEach(({ weight, length }, field) => {
      const terms = fields[field] ?? [];
      const share = weight / (1 - length + (length * terms.length) / (meanLengths[field] || 1));
      for (const term of terms) {
        const posting = index.get(term) ?? { rarity: 0, strengths: new Map() };
        index.set(term, posting);
        posting.strengths.set(tool, (posting.strengths.get(tool) ?? 0) + share);
      }
    });
  }

  for (const posting of index.values()) {
    // A passing mention makes a term less common than a place in a title does.
    let spread = 0;
    for (const [tool, frequency] of posting.strengths) {
      posting.strengths.set(tool, frequency / (frequency + SATURATION));
      spread += Math.min(1, frequency);
    }
    posting.rarity = Math.log(1 + (tools.length + 1) / (spread + 1));
  }
  return { tools, index };
}
