import { type AST, RegExpParser } from '@eslint-community/regexpp';

const parser = new RegExpParser();

export const parsePattern = (source: string): AST.Pattern =>
  parser.parsePattern(source, 0, source.length, { unicode: true });

export type Single = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

/** Matches the one character that a node stands for. */
export const matcherOf = (node: Single): RegExp => new RegExp(`^${node.raw}$`, 'u');
