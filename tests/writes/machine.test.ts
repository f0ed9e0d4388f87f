import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stateDiagram } from '../../runtime/writes/machine.js';

test("the manual's diagram is the machine's table", () => {
  expect(readFileSync('docs/concepts.md', 'utf8')).toContain(`\`\`\`mermaid\n${stateDiagram()}\n\`\`\``);
});

test('only the machine writes a state', () => {
  const writers = (readdirSync('runtime', { recursive: true }) as string[])
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `runtime/${file}`)
    .filter((file) => /\b(insert|update)Write\b/.test(readFileSync(file, 'utf8')));
  expect(writers.sort()).toEqual(['runtime/journal/queries.ts', 'runtime/writes/machine.ts']);
});
