export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();

/** Contract text on one line of Markdown, where it can open no link, tag, emphasis or table cell. */
export const markdownText = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>|~&#$]/g, '\\$&');

/** Contract text as a code span that is safe in a table cell. */
export function markdownCode(text: string): string {
  const line = oneLine(text);
  // A span has no escapes, so text that could end it, or its cell, is set as plain text.
  return line === '' || /[`|]/.test(line) ? markdownText(line) : `\`${line}\``;
}
