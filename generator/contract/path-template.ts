import { memoise } from '../memoise.js';

const VARIABLE = /\{([^{}]+)\}/g;

/** The names in braces, in order, each once. */
export const pathVariables = (path: string): string[] => [
  ...new Set(Array.from(path.matchAll(VARIABLE), ([, name = '']) => name)),
];

export const replaceVariables = (path: string, replace: (name: string) => string): string =>
  path.replace(VARIABLE, (_, name: string) => replace(name));

/** What two spellings of one path share: no parameter names, and no trailing slash. */
export const pathShape = memoise((path): string => replaceVariables(path, () => '{}').replace(/(?<=.)\/$/, ''));

export const routeShape = ({ method, path }: { method: string; path: string }): string =>
  `${method} ${pathShape(path)}`;

export const isVariable = (segment: string | undefined): boolean => /^\{[^{}]+\}(\.(json|xml))?$/.test(segment ?? '');

/** The path's segments, without any fixed query or fragment. */
export const segmentsOf = (path: string): string[] =>
  path
    .replace(/[?#].*/s, '')
    .split('/')
    .filter(Boolean);

/** The segments that say what a path is about: no parameters, versions or `api`. */
export const topicSegments = (path: string): string[] =>
  segmentsOf(replaceVariables(path, () => '')).filter(
    (segment) => !/^(v?\d[\d._-]*((alpha|beta)\d*)?|(public[_-])?api|rest|\.\w+)$/i.test(segment),
  );
