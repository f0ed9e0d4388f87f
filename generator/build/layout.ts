/** The files under a build's `data/`, which `build` writes and the built server reads. They are ASCII. */
export const BUILT = {
  /** Without the tools' `inputSchema`s, which a start passes on unparsed. */
  catalog: 'catalog.json',
  /** One on each line. */
  inputSchemas: 'input-schemas.jsonl',
  reference: 'reference.json',
  search: 'search.json',
  tools: 'tools.cjs',
  /** Only where the API has an extend.ts. It is UTF-8. */
  extension: 'extend.cjs',
};
