// Rewrites a pattern from Ruby, Python, Java, PCRE or loose JavaScript as ECMA-262 with the `u` flag.
// A translation may accept more than its source, and never less.
import { CLASS, readEscape, translateClass, Untranslatable, withOtherCase } from './characters.js';

const TOKEN = new RegExp(
  [
    /\\Q.*?(?:\\E|$)/.source,
    /\\[pPxu]\{[^}]*\}|\\[pP]\w|\\k<\w+>|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\c[A-Za-z]|\\./.source,
    CLASS.source,
    /\(\?#[^)]*\)|\(\?P=\w+\)|\(\?P?<\w+>|\(\?'\w+'|\(\?<?[=!]|\(\?>|\(\?[a-zA-Z]*(?:-[a-z]+)?[:)]/.source,
    /(?:[*+?]|\{\d+(?:,\d*)?\}|\{,\d+\})[+?]?/.source,
    '.',
  ].join('|'),
  'gs',
);

const ANCHORS: Record<string, string> = {
  '\\A': '^',
  '\\G': '^',
  '\\z': '$',
  '\\Z': '\\n?$',
  '\\R': '(?:\\r\\n|[\\n\\v\\f\\r\\x85\\u2028\\u2029])',
  '\\b': '\\b',
  '\\B': '\\B',
};

const escapeLiteral = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

function literal(character: string, flags: string): string {
  const cases = flags.includes('i') ? withOtherCase(character) : character;
  return cases === character ? escapeLiteral(character) : `[${cases}]`;
}

function translateEscape(token: string, flags: string): string {
  if (token.startsWith('\\Q')) return [...token.slice(2).replace(/\\E$/, '')].map((c) => literal(c, flags)).join('');
  if (/^\\([1-9]|k<)/.test(token)) return token;
  const anchor = ANCHORS[token];
  if (anchor) return anchor;
  const { text, kind } = readEscape(token, flags.includes('i'));
  if (kind === 'character') return literal(text, flags);
  return kind === 'members' ? `[${text}]` : text;
}

function withUnicodeWords(token: string): string {
  if (token === '\\w') return '[[:word:]]';
  return token.startsWith('[')
    ? token.replace(/\\./gs, (escaped) => (escaped === '\\w' ? '[:word:]' : escaped))
    : token;
}

function translateAtom(given: string, flags: string): string {
  const token = flags.includes('u') ? withUnicodeWords(given) : given;
  if (token.startsWith('\\')) return translateEscape(token, flags);
  if (token.length > 1 && token.startsWith('[')) return translateClass(token, flags.includes('i'));
  // A possessive quantifier matches a part of what the greedy one does.
  if (/^([*+?]|\{.)/.test(token)) return token.replace(/(?<=.)\+$/, '').replace('{,', '{0,');
  // Ruby's `m` is everyone else's `s`.
  if (token === '.') return /[sm]/.test(flags) ? '[\\s\\S]' : '.';
  if (token === '^') return flags.includes('m') ? '(?<![^\\n])' : '^';
  if (token === '$') return flags.includes('m') ? '(?![^\\n])' : '$';
  return token === '|' || token === '[' ? token : literal(token, flags);
}

function translateOpening(token: string): string {
  if (token === '(?>') return '(?:';
  return token.replace(/^\(\?(?:P<(\w+)>|'(\w+)')$/, '(?<$1$2>').replace(/^\(\?P=(\w+)\)$/, '\\k<$1>');
}

function applyFlags(flags: string, on: string, off = ''): string {
  if (/[^imsxau]/.test(on)) throw new Untranslatable();
  return [...flags, ...on].filter((flag) => !off.includes(flag)).join('');
}

function translate(source: string, initialFlags: string): string {
  const outer: string[] = [];
  let flags = initialFlags;
  let inComment = false;
  let afterInnerBracket = false;
  let result = '';
  for (const [token] of source.matchAll(TOKEN)) {
    inComment = flags.includes('x') && token !== '\n' && (inComment || token === '#');
    if (inComment || token.startsWith('(?#') || (flags.includes('x') && /^\s$/.test(token))) continue;
    // Java and Ruby nest classes, as in `[a-c[x-z]]`.
    if (token === ']' && afterInnerBracket) throw new Untranslatable();
    afterInnerBracket ||= /^\[.*(?<!\\)\[(?!:)/s.test(token);
    const switches = /^\(\?([a-zA-Z]*)(?:-([a-z]+))?([:)])$/.exec(token);
    if (token.startsWith('(') && !token.endsWith(')')) outer.push(flags);
    if (switches) {
      flags = applyFlags(flags, switches[1] ?? '', switches[2]);
      if (switches[3] === ':') result += '(?:';
    } else if (token === ')') {
      flags = outer.pop() ?? flags;
      result += token;
    } else result += token.startsWith('(') ? translateOpening(token) : translateAtom(token, flags);
  }
  return result;
}

/** Gives `undefined` for a pattern that has no such form. */
export function translatePattern(source: string): string | undefined {
  // An anchor beside a slash shows a literal that was pasted with its delimiters.
  const pasted = /^\/((?:\^|\\A).*|.*(?:\$|\\[zZ]))\/([gimsux]*)$/s.exec(source);
  // In Python, `\w` is a letter of any alphabet.
  const dialectFlags = /\\Z|\(\?P/.test(source) ? 'u' : '';
  try {
    const pattern = translate(pasted?.[1] ?? source, pasted?.[2] ?? dialectFlags);
    new RegExp(pattern, 'u');
    return pattern;
  } catch (error) {
    if (error instanceof Untranslatable || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
