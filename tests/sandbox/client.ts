import { onTestFinished } from 'vitest';
import { startSandbox } from '../../sandbox/index.js';

/** Nothing settles until a test moves the clock by this much. */
export const SETTLE_MS = 3_600_000;

export const requestToken = (url, fields) =>
  fetch(`${url}/public_api/token/`, { method: 'POST', body: new URLSearchParams(fields) });

/** A fresh sandbox for one test, and a plain HTTP client signed in to it. */
export async function openSandbox({ scopes, ...options } = {}) {
  const sandbox = await startSandbox({ settleMs: SETTLE_MS, ...options });
  onTestFinished(() => sandbox.close());
  const { clientId, clientSecret } = sandbox.addKey(scopes);
  let token: string;
  async function signIn() {
    const reply = await requestToken(sandbox.url, { client_id: clientId, client_secret: clientSecret });
    token = (await reply.json()).access_token;
  }
  await signIn();

  const raw = (method, path, body, { key, signal } = {}) =>
    fetch(`${sandbox.url}/public_api${path}`, {
      method,
      signal,
      body: body && JSON.stringify(body),
      headers: {
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        ...(key && { 'x-idempotency-key': key }),
      },
    });
  async function send(...args) {
    const reply = await raw(...args);
    return { status: reply.status, body: reply.status === 204 ? undefined : await reply.json() };
  }
  const get = async (path) => (await send('GET', path)).body;
  return { ...sandbox, raw, send, get, signIn, settle: () => sandbox.account.clock.advance(SETTLE_MS) };
}

export const orderIn = (account, status) => account.orders.find((order) => order.status === status);

export const pixCharge = (account) => ({
  paymentMethod: 'pix',
  customer: { name: 'Cliente 90', email: 'cliente90@example.com', phone: '5500900000090', fingerprint: 'device-90' },
  items: [{ offerId: account.offers[0].id }],
});

export const cardCharge = (account, token) => ({
  ...pixCharge(account),
  paymentMethod: 'credit_card',
  card: { token },
  antifraud_profiling_attempt_reference: 'attempt-90',
});
