// Finds secrets inside text: an environment, a log, an address, a table, or a token that its shape gives away.

/** Gives the mask for a secret, or the value itself where its name and looks say that it is none. */
export interface TextJudge {
  named(name: string, value: string): string;
  secret(value: string): string;
}

/** Credentials that their issuers mark with a prefix, JSON Web Tokens, and private keys. */
const SHAPES = [
  '[sr]k_(?:live|test|prod)_[\\w-]{8,}|whsec_[\\w+/=-]{16,}|sk-(?=[\\w-]{0,40}[A-Z])[\\w-]{30,}',
  'gh[pousr]_\\w{20,}|github_pat_\\w{20,}|gl(?:pat|rt|dt)-[\\w-]{16,}|xox[abeprs]-[\\w-]{10,}|npm_[A-Za-z\\d]{30,}',
  'hv[sbr]\\.[\\w-]{20,}|SG\\.[\\w-]{16,}\\.[\\w-]{16,}|AIza[\\w-]{35}|ya29\\.[\\w.-]{20,}|shp(?:at|ss|ca)_\\w{24,}',
  'eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]*',
].join('|');

/** In each, the first group is kept and the second is the secret. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----\s*)((?:(?!\r?\n?-----)[\s\S]){1,20000})/g,
  /(:\/\/[^\s/:@]{0,200}:)([^\s/]{1,500})(?=@[\w[])/g,
  /(:\/\/)([\w-]{16,500})(?=:?(?:x|X|x-oauth-basic|\*{8})?@)/g,
  /(\b(?:[Bb]earer|Basic) )((?=[\w.~+/-]{0,99}[\d=])[\w.~+/-]{8,}=*)/g,
  /(hooks\.slack\.com\/\w+\/\w+\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/\d+\/|telegram\.org\/bot)([\w:-]{8,})/g,
  /(\b(?:[Cc]ard|[Cc]art[aã]o)\D{1,12})([3-6]\d{3}(?:[ -]?\d{3,5}){3})\b/g,
  /(\bcurl\b.{0,300}? (?:-u|--user) ['"]?[^\s:]{1,200}:)([^\s'"$][^\s'"]{0,500})/g,
  new RegExp(`((?<![\\w-]))(${SHAPES})`, 'g'),
];

/** Most text has none of these, and is spared the rest. */
const SUSPECT = new RegExp(
  `[=<]|[A-Za-z"'] ?:(?!//)|://(?:[^\\s/]{1,700}@|hooks|(?:\\w+\\.)?discord|api\\.tele)|--|define\\(|[Bb]earer |Basic |[Cc]ar[dt]\\D{1,13}\\d|\\b(?<!-)(?:${SHAPES})`,
);

/** `NAME=`, `name: `, `"name":`, `--name ` or `<name>`. */
const ASSIGNMENT =
  /(?<![\w.[\]%-])(?:([A-Za-z_][\w.[\]%-]{0,99})\\?["']?[ \t]*(=>|[=:])[ \t]*|--([\w-]{1,60})[= ]|<([\w:.-]{1,60})>)/g;
/** The name is itself a value: `key="NAME" value=`, `name: NAME` over `value: `, or `define('NAME', `. */
const PAIR =
  /\b(?:(?:name|key)["']?[:=] ?|define\( ?)["']?([\w.:-]{1,100})(?:["']?,?\s{0,80}["']?value["']?[:=]|["'],(?= ?['"])(?<=define\(.{1,110})) */gi;
/** YAML's sign that the value is on the indented lines below. */
const BLOCK = /[|>][+-]?\r?\n( +)(?=\S)/y;
const QUOTED = /\\"(.*?)\\"|"((?:[^"\\]|\\.){0,9999})"|'([^']{0,9999})'/y;
const REST_OF_LINE = /[^\r\n]*/y;
const ONE_WORD = /(?:(?:Bearer|Basic|Token) )?[^\s&#;,"'<>}]*/y;
const ELEMENT_TEXT = /[^<]*(?=<\/)/y;
/** A comparison, base64's padding, a nested value, the rest of an address, or code that fetches the secret. */
const NO_VALUE = /^[=[{]|^\/\/|^process\.env\.|^[a-z]+([._][a-zA-Z]+){1,5}[([].*[)\]];?$/;
/** A longer value is not searched again for assignments of its own, which keeps the search linear. */
const MAX_NESTING_LENGTH = 200;
const LINE_START = /(^|\n)[ \t]*(export |ENV |- )?$/;

/** The value that starts at a position, less its quotes. */
function valueAt(text: string, start: number, unquoted: RegExp): [start: number, value: string] {
  QUOTED.lastIndex = start;
  const quoted = QUOTED.exec(text);
  if (quoted) return [start + (quoted[1] === undefined ? 1 : 2), quoted[1] ?? quoted[2] ?? quoted[3] ?? ''];
  unquoted.lastIndex = start;
  return [start, unquoted.exec(text)?.[0].trimEnd() ?? ''];
}

/** A block is masked line by line, so that each can be put back, and only if its first line is secret. */
function maskBlock(
  text: string,
  start: number,
  mask: (line: string) => string,
): { shown: string; end: number } | undefined {
  BLOCK.lastIndex = start;
  const [opening, indent] = BLOCK.exec(text) ?? [];
  if (!opening) return undefined;
  let shown = '';
  let end = start;
  for (let gap: string | undefined = opening; gap; ) {
    REST_OF_LINE.lastIndex = end + gap.length;
    const line = REST_OF_LINE.exec(text)?.[0] ?? '';
    const hidden = mask(line);
    if (end === start && hidden === line) return undefined;
    shown += gap + hidden;
    end += gap.length + line.length;
    gap = [`\n${indent}`, `\r\n${indent}`].find((each) => text.startsWith(each, end));
  }
  return { shown, end };
}

function maskAssignments(text: string, pattern: RegExp, isNamed: (name: string) => boolean, judge: TextJudge): string {
  let masked = '';
  let done = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: opening, 1: key, 2: sign, 3: flag, 4: element, index } = match;
    const name = key ?? flag ?? element ?? '';
    if (index < done || !isNamed(name)) continue;
    const block = maskBlock(text, index + opening.length, (line) => judge.named(name, line));
    if (block) {
      masked += text.slice(done, index) + opening + block.shown;
      done = block.end;
      continue;
    }
    const ownsLine = key !== undefined && LINE_START.test(text.slice(Math.max(0, index - 80), index));
    const extent = element ? ELEMENT_TEXT : ownsLine ? REST_OF_LINE : ONE_WORD;
    const [start, value] = valueAt(text, index + opening.length, extent);
    if (value.length > MAX_NESTING_LENGTH) pattern.lastIndex = start + value.length;
    // In a sentence, a colon is as often followed by an ordinary word.
    const isProse =
      sign === ':' && extent === ONE_WORD && start === index + opening.length && /^\p{L}*[.!?]?$/u.test(value);
    if (isProse || NO_VALUE.test(value)) continue;
    const shown = judge.named(name, value);
    if (shown === value) continue;
    masked += text.slice(done, start) + shown;
    done = start + value.length;
  }
  return done === 0 ? text : masked + text.slice(done);
}

export function maskText(text: string, isNamed: (name: string) => boolean, judge: TextJudge): string {
  if (text.length < 6 || !SUSPECT.test(text)) return text;
  const byShape = PATTERNS.reduce(
    (each, pattern) => each.replace(pattern, (_, kept: string, secret: string) => kept + judge.secret(secret)),
    text,
  );
  return [PAIR, ASSIGNMENT].reduce((each, pattern) => maskAssignments(each, pattern, isNamed, judge), byShape);
}

/** Masks the cells of a CSV by the names in its first line. */
export function maskTable(text: string, isNamed: (name: string) => boolean, judge: TextJudge): string {
  const heading = /^.*/.exec(text)?.[0] ?? '';
  const separator = /[,;\t]/.exec(heading)?.[0] ?? ',';
  const columns = heading.split(separator).map((name) => name.replaceAll('"', '').trim());
  if (!columns.some(isNamed)) return text;
  const cells = new RegExp(`("[^"]*"(?:"[^"]*")*|[^${separator}\\r\\n]*)(${separator}|\\r?\\n|$)`, 'g');
  let column = 0;
  return text.replace(cells, (whole, cell: string, end: string, at: number) => {
    const name = columns[column] ?? '';
    column = end === separator ? column + 1 : 0;
    const value = cell.replace(/^"|"$/g, '');
    const shown = at > heading.length && isNamed(name) ? judge.named(name, value) : value;
    return shown === value ? whole : shown + end;
  });
}
