import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../../runtime/json.js';
import { readModel } from '../compile.js';
import { findApiFiles } from '../load/api-folder.js';
import { parseSource } from '../load/parse.js';
import { isUrl, readSource } from '../load/source.js';
import { snapshotOf } from './snapshot.js';

/** The URL that an API folder's overlay gives as `extends`. */
export async function originOf(folder: string): Promise<string | undefined> {
  const { overlay } = findApiFiles(folder);
  const { value } = overlay ? await parseSource(await readSource(overlay)) : {};
  return isObject(value) && typeof value.extends === 'string' && isUrl(value.extends) ? value.extends : undefined;
}

/** Replaces an API folder's contract with the one at `url`, unless that one does not compile with the folder's overlay. */
export async function fetchContract(folder: string, url: string, allowOutsideRefs?: boolean): Promise<void> {
  const { contract, overlay } = findApiFiles(folder);
  await readModel({ contract: url, overlay, allowOutsideRefs });
  const { file, text } = await snapshotOf(url, allowOutsideRefs);
  writeFileSync(contract ?? join(folder, file), text);
}
