import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import type { Reader } from '../contract/reader.js';
import type { SchemaTable } from '../schema/table.js';
import type { RootExtension } from '../x-mcp/schema.js';
import type { Shapes } from './shapes.js';

/** What every operation of one contract is read with. */
export interface Context {
  reader: Reader;
  table: SchemaTable;
  shapes: Shapes;
  api: ApiSettings;
  root: RootExtension;
}
