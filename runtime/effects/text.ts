// Text from a caller, a contract or an API, made safe to put before a person who is about to agree to it.

/** Characters that show as nothing, or that move or reorder the text around them. */
const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;

/** Standard emoji and Persian words are spelt with such characters, and hide nothing. */
const HONEST = String.raw`\p{RGI_Emoji}|\p{sc=Arabic}\u200c(?=\p{sc=Arabic})`;

let honestOrHidden: RegExp | undefined;

const codePoint = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;

/** The text in pieces, with `mark('U+202E')` in place of each hidden character. */
export function markHidden<T>(text: string, mark: (name: string) => T): (string | T)[] {
  if (!HIDDEN.test(text)) return [text];
  honestOrHidden ??= new RegExp(`(${HONEST})|(${HIDDEN.source})`, 'v');
  return text
    .split(honestOrHidden)
    .map((piece, index) => (piece && index % 3 === 2 ? mark(codePoint(piece)) : (piece ?? '')));
}

/** Spells out what could fake a line, steer a terminal, or reorder the text. */
export const visible = (line: string): string => markHidden(line, (name) => `<${name}>`).join('');

export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…` : text;

/** Only what Markdown would act on, since a terminal shows the backslashes. */
const MARKUP =
  /[\\`*~[]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?!U\+)(?=\S)|&(?=#?\w+;)|\$(?=\()|^[#>+=|:-]|(?<=^\d+)[.)](?= |$)/gu;

/** One line that a client which renders Markdown shows as it is written. */
export const escapeMarkdown = (line: string): string => line.trim().replace(MARKUP, '\\$&');

/** Lines that no client interprets. The fence is longer than any run of backticks in them. */
export function codeBlock(lines: string[]): string {
  const text = lines.map(visible).join('\n');
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

const WIDE =
  /[\p{Extended_Pictographic}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60]/gu;

/** At least the columns that a line takes in a terminal, once it is escaped. */
const columnsOf = (line: string): number => escapeMarkdown(line).length + (line.match(WIDE)?.length ?? 0);

/** Breaks at spaces, but not after a currency's sign, and inside a word only when it is longer than a line. */
export function wrap(text: string, columns: number): string[] {
  const lines = [''];
  for (const word of text.replace(/ +/g, ' ').split(/(?<![$€£]) /)) {
    const last = lines.pop() ?? '';
    const joined = last ? `${last} ${word}` : word;
    if (columnsOf(joined) <= columns) lines.push(joined);
    else if (columnsOf(word) <= columns) lines.push(last, word);
    else {
      lines.push('');
      for (const character of joined) {
        if (columnsOf(lines.at(-1) + character) > columns) lines.push('');
        lines[lines.length - 1] += character;
      }
    }
  }
  return lines;
}
