import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { fatal } from '../diagnostics.js';
import type { Guide } from '../model.js';
import { readSource } from './source.js';

/** One guide for each Markdown file. Its topic is the file's name, and its title the first heading. */
export async function loadGuides(folder: string): Promise<{ guides: Guide[]; files: string[] }> {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw fatal('unreadable', { file: folder }, 'The guides folder does not exist.', 'Check the path.');
  const names = readdirSync(folder).filter((name) => /^[^.].*\.md$/i.test(name));
  const files = names.sort().map((name) => join(folder, name));
  const guides = new Map<string, Guide>();
  for (const file of files) {
    const { text } = await readSource(file);
    const topic = parse(file).name.normalize().toLowerCase();
    if (guides.has(topic))
      throw fatal('duplicate-guide', { file }, `Two guides have the topic "${topic}".`, 'Rename one of the files.');
    guides.set(topic, { topic, title: /^#+ +(.+)/m.exec(text)?.[1]?.trim() ?? topic, text });
  }
  return { guides: [...guides.values()], files };
}
