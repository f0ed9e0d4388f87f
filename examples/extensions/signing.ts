// Signs each request with an HMAC, as exchanges and payment providers ask. Save it as openapi/<api>/extend.ts.
import { createHmac } from 'node:crypto';
import { defineExtension } from 'opuntia/extend';

export default defineExtension({
  // It runs on every attempt, so a retry has a fresh timestamp.
  signRequest({ method, url, bytes }) {
    const secret = process.env.SIGNING_SECRET;
    if (!secret) throw new Error('SIGNING_SECRET is not set.');
    const timestamp = String(Date.now());
    const { pathname, search } = new URL(url);
    const signature = createHmac('sha256', secret).update(`${timestamp}${method}${pathname}${search}`).update(bytes);
    return { 'x-timestamp': timestamp, 'x-signature': signature.digest('hex') };
  },
});
