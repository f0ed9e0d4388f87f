import type { BodyMapping } from '../../runtime/core/declaration/request.js';

type Format = BodyMapping['format'];

export const essenceOf = (mediaType: string): string =>
  mediaType
    .replace(/[;,].*/s, '')
    .trim()
    .toLowerCase();

export function formatOf(mediaType: string): Format {
  const essence = essenceOf(mediaType);
  if (/(^|[/+])json$|\/x-amz-json-/.test(essence)) return 'json';
  if (essence === 'application/x-www-form-urlencoded') return 'form';
  if (essence.startsWith('multipart/')) return 'multipart';
  const isText = /^text\/|^application\/.*(xml|yaml|csv|json|graphql|sql|sdp|jwt|javascript|toml|query|pem-file)/;
  return isText.test(essence) && !essence.includes('openxmlformats') ? 'text' : 'binary';
}

/** The media type takes anything, JSON included. */
export const isWildcard = (mediaType: string): boolean => /^(\*|application)\/\*$/.test(essenceOf(mediaType));
