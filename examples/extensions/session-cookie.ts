// Signs in with a password and keeps the session, for an API whose scheme is `apiKey` in the cookie `session`.
// Save it as openapi/<api>/extend.ts.
import { defineExtension } from 'opuntia/extend';

let session: Promise<string> | undefined;

async function signIn(): Promise<string> {
  const { LOGIN_URL = '', LOGIN_USER: user, LOGIN_PASSWORD: password } = process.env;
  const response = await fetch(LOGIN_URL, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ user, password }),
    redirect: 'manual',
    signal: AbortSignal.timeout(5000),
  });
  const cookie = response.headers.getSetCookie().find((line) => line.startsWith('session='));
  if (!cookie) throw new Error(`The sign-in answered ${response.status} with no session.`);
  return cookie.slice('session='.length).replace(/;.*/, '');
}

export default defineExtension({
  // `refused` says that the API has just answered 401, so the session has ended.
  credential(_caller, { refused }) {
    if (refused || !session) {
      session = signIn();
      session.catch(() => {
        session = undefined;
      });
    }
    return session;
  },
});
