// The approver gives the key that asked for the write. It is kept, sealed, in their own cookie and nowhere else.
import { html } from 'hono/html';
import { Refusal } from '../../core/result.js';
import type { KeyPart, Keys } from '../../hosting/callers/keys.js';
import type { ApprovalDesk, Approver } from '../../writes/port.js';
import type { Messages } from '../messages.js';
import { pathOfWrite, ROOT, SIGN_IN } from '../paths.js';
import { formOf, type Session, type SignIn } from '../site.js';
import type { Html } from '../view/text.js';

const ACTION = `${SIGN_IN}/key`;

const field = ({ header, key, secret }: KeyPart): Html =>
  html`<label>${header}<input name="${key}" type="${secret ? 'password' : 'text'}"
    autocomplete="${secret ? 'current-password' : 'username'}" autocapitalize="none" spellcheck="false"></label>`;

export function keySignIn(keys: Keys, desk: () => Promise<ApprovalDesk>, { signIn: words }: Messages): SignIn {
  async function approverOf(proof: Session['proof']): Promise<Approver | undefined> {
    try {
      const { caller } = keys.admit(proof) ?? { caller: keys.nobody };
      await caller.prove();
      return { name: caller.label, caller };
    } catch (error) {
      if (error instanceof Refusal && error.result.kind === 'auth') return undefined;
      throw error;
    }
  }

  return {
    name: 'keys',
    approverOf,
    prompt: (next = '') => html`<form method="post" action="${ACTION}">
      <p>${words.keys}</p>
      <input type="hidden" name="next" value="${next}">
      ${keys.parts.map(field)}
      <button class="primary">${words.submit}</button>
    </form>`,
    route(app, site) {
      app.post(ACTION, async (c) => {
        const { next = '', ...form } = await formOf(c);
        const proof = Object.fromEntries(keys.parts.map(({ key }) => [key, form[key] ?? '']));
        const approver = await approverOf(proof);
        if (!approver) return site.askToSignIn(c, next, words.wrongKey);
        // Nothing checks a mistyped token but the write that it is meant to find.
        const isMistaken = pathOfWrite(next) !== ROOT && !(await (await desk()).view(next, approver));
        return isMistaken ? site.askToSignIn(c, next, words.wrongKey) : site.admit(c, { method: 'keys', proof }, next);
      });
    },
  };
}
