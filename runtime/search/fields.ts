/** The texts that describe a tool, as they follow its traits in `search.json`. `length` is how far a long text is discounted. */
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
