/** Characters that show as nothing, or that move or reorder the text around them. */
const HIDDEN = /([\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;

const codePoint = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;

/** The text in pieces, with `mark('U+202E')` in place of each hidden character. */
export const markHidden = <T>(text: string, mark: (name: string) => T): (string | T)[] =>
  text.split(HIDDEN).map((piece, index) => (index % 2 === 0 ? piece : mark(codePoint(piece))));

/** Spells out what could fake a line, steer a terminal, or reorder the text that a person is about to approve. */
export const visible = (line: string): string => markHidden(line, (name) => `<${name}>`).join('');
