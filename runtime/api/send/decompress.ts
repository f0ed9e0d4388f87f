import { promisify } from 'node:util';
import { brotliDecompress, inflateRaw, unzip } from 'node:zlib';
import { MAX_REPLY_BYTES } from '../limits.js';

const MAX_CODINGS = 4;

function decoderOf(coding: string, bytes: Buffer): typeof unzip | undefined {
  // Some servers leave out the zlib header that `deflate` calls for.
  if (coding === 'deflate') return bytes.readUInt8() % 16 === 8 ? unzip : inflateRaw;
  if (coding === 'br') return brotliDecompress;
  return coding.endsWith('gzip') ? unzip : undefined;
}

/** Undoes a `Content-Encoding`. Rejects with a `RangeError` past the limit on a reply's size. */
export async function decompress(body: Buffer, codings: string): Promise<Buffer> {
  let bytes = body;
  for (const coding of codings.toLowerCase().split(',', MAX_CODINGS).reverse()) {
    const decode = bytes.length > 0 && decoderOf(coding.trim(), bytes);
    if (decode) bytes = await promisify(decode)(bytes, { maxOutputLength: MAX_REPLY_BYTES });
  }
  return bytes;
}
