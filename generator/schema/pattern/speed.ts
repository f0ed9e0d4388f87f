// Tells the patterns that are sure to run in linear time from those that need the host's engine.
import type { AST } from '@eslint-community/regexpp';
import { newAllowance, runPattern } from '../../../runtime/schema/pattern.js';
import { matcherOf, parsePattern, type Single } from './characters.js';

/** A set of characters: one bit for each of ASCII, and one for all the rest. */
type Characters = bigint;

const BEYOND_ASCII = 1n << 128n;
/** How many ways to read one text a pattern may try. */
const MAX_PATHS = 256;

const sets = new Map<string, Characters>();

function charactersOf(node: Single): Characters {
  let set = sets.get(node.raw);
  if (set !== undefined) return set;
  const matcher = matcherOf(node);
  set = /^\.$|^\[\^|\\[DWsSpPux]|[^ -~]/.test(node.raw) ? BEYOND_ASCII : 0n;
  for (let code = 0; code < 128; code++) if (matcher.test(String.fromCharCode(code))) set |= 1n << BigInt(code);
  sets.set(node.raw, set);
  return set;
}

interface Reading {
  /** What the text may go on with. */
  next: Characters;
  /** How many ways a backtracking matcher may find through the node. */
  paths: number;
}

/** The characters that can come first, given those that can follow. */
function firstOf(elements: AST.Element[], follow: Characters): Characters {
  return elements.reduceRight((next, element) => {
    if (element.type === 'Assertion' || element.type === 'Backreference') return next;
    if (element.type === 'Quantifier') return firstOf([element.element], next) | (element.min === 0 ? next : 0n);
    if (!('alternatives' in element)) return charactersOf(element);
    return element.alternatives.reduce((set, { elements: inner }) => set | firstOf(inner, next), 0n);
  }, follow);
}

function pathsOfChoice(alternatives: AST.Alternative[], follow: Characters): number {
  const readings = alternatives.map(({ elements }) => readSequence(elements, follow));
  // Only alternatives that can begin alike are tried on the same text.
  const rivals = ({ next }: Reading): Reading[] => readings.filter((other) => other.next === next || other.next & next);
  return Math.max(...readings.map((reading) => rivals(reading).reduce((sum, { paths }) => sum + paths, 0)));
}

function pathsOf(element: AST.Element, follow: Characters): number {
  if (element.type === 'Backreference') return Infinity;
  if (element.type === 'Assertion') return 'alternatives' in element ? Infinity : 1;
  if ('alternatives' in element) return pathsOfChoice(element.alternatives, follow);
  if (element.type !== 'Quantifier') return 1;
  const { min, max, element: body } = element;
  const first = firstOf([body], 0n);
  const canBeEmpty = firstOf([body], -1n) < 0n;
  const inner = pathsOf(body, max > 1 ? first | follow : follow);
  const counts = canBeEmpty || first & follow ? max - min + 1 : 1;
  if (canBeEmpty && max > 1) return Infinity;
  return (inner === 1 ? 1 : inner ** max) * counts;
}

const readSequence = (elements: AST.Element[], follow: Characters): Reading =>
  elements.reduceRight(
    ({ next, paths }, element) => ({ next: firstOf([element], next), paths: paths * pathsOf(element, next) }),
    { next: follow, paths: 1 },
  );

/** With no `^`, the matcher starts again at every character, so a long run that then fails is quadratic. */
function restartsCheaply({ elements, raw }: AST.Alternative): boolean {
  return elements[0]?.raw === '^' || !/[*+]|,\}|\d{3}\}|\)\{/.test(raw.replace(/(?<!\))[*+]$/, ''));
}

/** Analysis takes more than linear time itself, and no plain pattern is this long. */
const MAX_LENGTH = 300;
const linear = new Map<string, RegExp | undefined>();

/** The compiled pattern, if it is sure to run in linear time. */
export function linearPattern(source: string): RegExp | undefined {
  if (!linear.has(source)) {
    const alternatives = source.length <= MAX_LENGTH ? parsePattern(source).alternatives : undefined;
    const isLinear = alternatives?.every(restartsCheaply) && pathsOfChoice(alternatives, 0n) <= MAX_PATHS;
    linear.set(source, isLinear ? new RegExp(source, 'u') : undefined);
  }
  return linear.get(source);
}

export const testPattern = (source: string, text: string): boolean =>
  linearPattern(source)?.test(text) ?? runPattern(source, text, newAllowance()) ?? false;
