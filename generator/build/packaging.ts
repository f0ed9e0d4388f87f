// What npm, a desktop client, Docker and the MCP registry each need to know about a build.

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { variableName } from '../../runtime/api/credential.js';
import type { ApiSettings, Language } from '../../runtime/core/declaration/api.js';
import type { Catalog } from '../../runtime/core/declaration/catalog.js';
import { clip } from '../emit/describe.js';
import { markdownCode, markdownText } from '../emit/markdown.js';
import { render } from '../emit/template.js';
import { type Setting, settingsOf, settingsTable } from '../settings.js';
import type { IdentityOptions } from './identity.js';

interface BundleSetting extends Setting {
  /** For a path, which a desktop client lets the person pick. */
  fileTitle?: string;
}

const RULES_WORDS: Record<Language, { fileTitle: string; description: string }> = {
  en: { fileTitle: 'Rules file', description: 'Your own limits, and what must be approved, denied or hidden' },
  'pt-BR': {
    fileTitle: 'Arquivo de regras',
    description: 'Seus limites, e o que deve ser aprovado, proibido ou ocultado',
  },
};

const rulesSetting = (api: ApiSettings): BundleSetting => ({
  name: variableName(api, 'RULES'),
  ...RULES_WORDS[api.language],
  secret: false,
  required: false,
});

interface Release extends Required<IdentityOptions> {
  title: string;
  description: string;
  settings: BundleSetting[];
  /** Which contract was built, by what, and for where. */
  stamp: { api: string; apiVersion: string; contractHash: string; builtWith: string; platforms: string[] };
}

export const LICENCES_FILE = 'THIRD-PARTY-LICENSES.txt';

/** The registry's limit on a title and on a description. */
const REGISTRY_TEXT_LENGTH = 100;

const systemsOf = ({ stamp }: Release): string[] => [
  ...new Set(stamp.platforms.map((name) => name.split('-')[0] ?? name)),
];

const npmManifest = (release: Release): object => ({
  name: release.packageName,
  version: release.packageVersion,
  description: release.description,
  mcpName: release.registryName,
  type: 'module',
  bin: { [posix.basename(release.packageName)]: 'server.mjs' },
  files: ['server.mjs', 'lib', 'data', 'native', 'server.json', LICENCES_FILE],
  engines: manifest.engines,
  opuntia: release.stamp,
});

const desktopManifest = (release: Release): object => ({
  manifest_version: '0.3',
  name: posix.basename(release.packageName),
  display_name: release.title,
  version: release.packageVersion,
  description: release.description,
  author: { name: posix.dirname(release.registryName) },
  server: {
    type: 'node',
    entry_point: 'server.mjs',
    mcp_config: {
      command: 'node',
      args: [`\${__dirname}/server.mjs`],
      env: Object.fromEntries(release.settings.map(({ name }) => [name, `\${user_config.${name.toLowerCase()}}`])),
    },
  },
  tools_generated: true,
  user_config: Object.fromEntries(
    release.settings.map(({ name, description, secret, required, fileTitle }) => [
      name.toLowerCase(),
      // Without a default, a client would pass the placeholder itself for a setting that was left blank.
      {
        type: fileTitle ? 'file' : 'string',
        title: fileTitle ?? name,
        description,
        sensitive: secret,
        required,
        default: required ? undefined : '',
      },
    ]),
  ),
  compatibility: { platforms: systemsOf(release), runtimes: manifest.engines },
});

const registryEntry = (release: Release): object => ({
  $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
  name: release.registryName,
  title: release.title,
  description: release.description,
  version: release.packageVersion,
  packages: [
    {
      registryType: 'npm',
      identifier: release.packageName,
      version: release.packageVersion,
      transport: { type: 'stdio' },
      environmentVariables: release.settings.map(({ name, description, secret, required }) => ({
        name,
        description,
        isRequired: required,
        isSecret: secret,
      })),
    },
  ],
});

export function packagingFiles(
  { api, contractHash }: Catalog,
  identity: Required<IdentityOptions>,
  platforms: string[],
): Map<string, string> {
  const release: Release = {
    ...identity,
    title: clip(api.title, REGISTRY_TEXT_LENGTH),
    description: clip(`MCP server for ${api.title}`, REGISTRY_TEXT_LENGTH),
    settings: [...settingsOf(api), rulesSetting(api)],
    stamp: { api: api.name, apiVersion: api.version, contractHash, builtWith: manifest.version, platforms },
  };
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  const readme = {
    ...release,
    title: markdownText(api.title),
    settings: settingsTable(api),
    version: markdownCode(api.version),
    platforms: platforms.map(markdownCode).join(', '),
    node: manifest.engines.node,
  };
  return new Map([
    ['package.json', json(npmManifest(release))],
    ['manifest.json', json(desktopManifest(release))],
    ['server.json', json(registryEntry(release))],
    ['Dockerfile', render('build/Dockerfile', { ...release, licences: LICENCES_FILE })],
    ['README.md', render('build/README.md', readme)],
  ]);
}

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder: string): string {
  const {
    name,
    version,
    license = 'no licence stated',
  } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').replaceAll('\r\n', '\n').trim());
  return [`${name} ${version} (${license})`, ...texts.sort()].join('\n\n');
}

/** The licences of the libraries that a bundle was made from, which ask to travel with their code. */
export function licencesOf(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  const notices = new Set([...folders].map(noticeOf).filter((notice) => !notice.startsWith('opuntia ')));
  return `${[...notices].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
