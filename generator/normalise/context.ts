import type { ApiSettings } from '../../runtime/declaration/api.js';
import type { RootExtension } from '../overlay/extension.js';
import type { SchemaTable } from '../schema/table.js';
import type { Reader } from './reader.js';
import type { Shapes } from './shapes.js';

/** What every operation of one contract is read with. */
export interface Context {
  reader: Reader;
  table: SchemaTable;
  shapes: Shapes;
  api: ApiSettings;
  root: RootExtension;
}
