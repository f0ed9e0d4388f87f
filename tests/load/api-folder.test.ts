import { join } from 'node:path';
import { expect, it } from 'vitest';
import { findApiFiles } from '../../generator/load/api-folder.js';
import { resolveSource } from '../../generator/sources.js';
import { folderOf, overlayOf } from '../support/contracts.js';

it.each([
  ['overlays.yaml', '\ufeffoverlay: 1.0.0\r\nactions: []'],
  ['shop.overlay.yml', '# Gates\nactions: []\noverlay: "1.1.0"'],
  ['overlay.yaml.txt', 'overlay: 1.1.0'],
  ['gates.json', overlayOf()],
])('refuses an overlay saved as %s', (name, content) => {
  const diagnostics = [
    expect.objectContaining({ code: 'stray-overlay', place: { file: expect.stringContaining(name) } }),
  ];
  for (const others of [{}, { 'overlay.json': overlayOf() }]) {
    const folder = folderOf({ 'contract.json': {}, ...others, [name]: content });
    expect(() => findApiFiles(folder)).toThrow(expect.objectContaining({ diagnostics }));
  }
});

it("passes over an editor's backup, and a part of the contract that speaks of overlays", () => {
  const folder = folderOf({
    'overlay.yaml': 'overlay: 1.1.0',
    'overlay.yaml~': 'overlay: 1.1.0',
    'overlays.yaml': 'overlay:\n  example:\n    overlay: 1.5',
  });
  expect(findApiFiles(folder).overlay).toBe(join(folder, 'overlay.yaml'));
});

it("does not look at a contract's siblings just because its folder lies in one named openapi", () => {
  const folder = folderOf({ 'openapi/generated/shop.json': {}, 'openapi/generated/gates.json': overlayOf() });
  const contract = join(folder, 'openapi/generated/shop.json');
  expect(resolveSource(contract)).toEqual({ contract });
});
