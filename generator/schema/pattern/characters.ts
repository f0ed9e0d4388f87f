import { type AST, RegExpParser } from '@eslint-community/regexpp';

const parser = new RegExpParser();

export const parsePattern = (source: string): AST.Pattern =>
  parser.parsePattern(source, 0, source.length, { unicode: true });

export type Single = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

/** Matches the one character that a node stands for. */
export const matcherOf = (node: Single): RegExp => new RegExp(`^${node.raw}$`, 'u');

// Escapes and character classes of other dialects.

export class Untranslatable extends Error {}

/** A whole class. Outside ECMA-262, a `]` that comes first is a member. */
export const CLASS = /\[\^?(?:\](?=[^[]*\]))?(?:\[:\^?[a-z]+:\]|\\.|[^\\\]])*\]/s;

const MEMBER = /\[:\^?[a-z]+:\]|\\[pPxu]\{[^}]*\}|\\[pP]\w|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\c[A-Za-z]|\\.|./gsu;

/** POSIX and Java names, as wide as Ruby reads them. */
const NAMED = new Map([
  ['alpha', '\\p{Alphabetic}'],
  ['alnum', '\\p{Alphabetic}\\p{Nd}'],
  ['digit', '\\p{Nd}'],
  ['xdigit', '0-9A-Fa-f'],
  ['upper', '\\p{Uppercase}'],
  ['lower', '\\p{Lowercase}'],
  ['space', '\\s'],
  ['blank', '\\p{Zs}\\t'],
  ['punct', '\\p{P}$+<=>\\^`|~'],
  ['word', '\\p{L}\\p{M}\\p{Nd}\\p{Pc}'],
  ['cntrl', '\\p{Cc}'],
  ['graph', '\\S'],
  ['print', '\\P{Cc}'],
  ['ascii', '\\p{ASCII}'],
]);

export interface Escape {
  text: string;
  /** A plain `character`, an `escape` that stands as it is, or the `members` of a class. */
  kind: 'character' | 'escape' | 'members';
}

function isProperty(name: string): boolean {
  try {
    return Boolean(new RegExp(`\\p{${name}}`, 'u'));
  } catch {
    return false;
  }
}

function readProperty(given: string, negated: boolean, ignoreCase: boolean): Escape {
  const name = given.replace(/^Is/, '');
  if (ignoreCase && /^(L[ul]|upper|lower)/i.test(name)) return { text: negated ? '\\s\\S' : '\\p{L}', kind: 'members' };
  const known = [name, `Script=${name}`].find(isProperty);
  if (known) return { text: `\\${negated ? 'P' : 'p'}{${known}}`, kind: 'escape' };
  const members = NAMED.get(name.toLowerCase());
  if (!members || negated) throw new Untranslatable();
  return { text: members, kind: 'members' };
}

export function readEscape(token: string, ignoreCase: boolean): Escape {
  const [, letter, caret, name] = /^\\([pP])\{?(\^?)([^}]+)/.exec(token) ?? [];
  if (name) return readProperty(name, (letter === 'P') !== (caret === '^'), ignoreCase);
  // Ruby's hexadecimal digit, and PCRE's horizontal space.
  if (token === '\\h') return { text: '0-9A-Fa-f\\p{Zs}\\t', kind: 'members' };
  if (token === '\\e' || token === '\\a') return { text: token === '\\e' ? '\\x1b' : '\\x07', kind: 'escape' };
  if (/^\\([dDsSwWtnrfvb0]|[xuc].+)$/.test(token)) return { text: token.replace('\\x{', '\\u{'), kind: 'escape' };
  if (/^\\[A-Za-z\d]$/.test(token) || token === '\\') throw new Untranslatable();
  return { text: token.slice(1), kind: 'character' };
}

export function withOtherCase(character: string): string {
  const forms = [character, character.toLowerCase(), character.toUpperCase()];
  return [...new Set(forms.filter((form) => form.length === character.length))].join('');
}

interface Member {
  text: string;
  /** It is one character, and so can end a range. */
  single: boolean;
  /** A `-` with no backslash. */
  dash?: boolean;
}

const escapeMember = (character: string): string => character.replace(/^[\\\]^-]$/, '\\$&');

function readMember(token: string, ignoreCase: boolean): Member {
  if (token.startsWith('[:')) {
    const name = token.slice(2, -2);
    const members = NAMED.get(ignoreCase && /^(upper|lower)$/.test(name) ? 'alpha' : name);
    if (!members) throw new Untranslatable();
    return { text: members, single: false };
  }
  if (!token.startsWith('\\')) return { text: escapeMember(token), single: true, dash: token === '-' };
  const { text, kind } = readEscape(token, ignoreCase);
  if (kind === 'character') return { text: escapeMember(text), single: true };
  return { text, single: kind === 'escape' && !/^\\[dDsSwWpP]/.test(text) };
}

/** The letters that a case-blind class has beyond those it lists. */
function otherCases(members: string): string {
  const listed = new RegExp(`[${members}]`, 'u');
  const blind = new RegExp(`[${members}]`, 'iu');
  const alphabets = Array.from({ length: 0x530 }, (_, code) => String.fromCharCode(code));
  const added = alphabets.filter((letter) => blind.test(letter) && !listed.test(letter) && letter !== 'ſ').join('');
  return added.replace('abcdefghijklmnopqrstuvwxyz', 'a-z').replace('ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'A-Z');
}

export function translateClass(token: string, ignoreCase: boolean): string {
  const negation = token.startsWith('[^') ? '^' : '';
  const body = token.slice(1 + negation.length, -1);
  // Java's intersections, and ranges of the surrogates that the `u` flag never sees alone.
  if (/&&\[|\\u[dD][89abAB]/.test(body)) throw new Untranslatable();
  const members = (body.match(MEMBER) ?? []).map((member) => readMember(member, ignoreCase));
  let text = '';
  for (let index = 0; index < members.length; index++) {
    const [first, dash, last] = members.slice(index, index + 3);
    if (first?.single && dash?.dash && last?.single) {
      // Without the `u` flag, a range up to U+FFFF takes in every later character, as two halves.
      text += `${first.text}-${/^\\uffff$/i.test(last.text) && !negation ? '\\u{10FFFF}' : last.text}`;
      index += 2;
    } else text += first?.text;
  }
  if (ignoreCase && !negation) text += otherCases(text);
  // Where these two have no meaning they need no backslash.
  const tidy = text.replace(/\\./gs, (escaped, at: number) => {
    const isIdle = escaped === '\\-' ? at === 0 || at === text.length - 2 : escaped === '\\^' && at > 0;
    return isIdle ? escaped.slice(1) : escaped;
  });
  return `[${negation}${tidy}]`;
}
