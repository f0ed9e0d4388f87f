// Plays the person at the approval page: it follows links and submits forms as a browser would, and has no shortcut.
import assert from 'node:assert/strict';

export class Person {
  readonly #cookies = new Map<string, string>();
  #url = '';
  #page = '';

  async open(url: string, form?: URLSearchParams): Promise<void> {
    const cookie = [...this.#cookies].map((pair) => pair.join('=')).join('; ');
    const post = form && { method: 'POST', body: form, headers: { cookie, origin: new URL(url).origin } };
    const reply = await fetch(url, { redirect: 'manual', headers: { cookie }, ...post });
    for (const header of reply.headers.getSetCookie()) {
      const [, name = '', value = ''] = /^([^=]+)=([^;]*)/.exec(header) ?? [];
      this.#cookies.set(name, value);
    }
    this.#url = url;
    this.#page = await reply.text();
    const location = reply.headers.get('location');
    if (location) await this.open(new URL(location, url).href);
  }

  sees(text: string): boolean {
    return this.#page.includes(text);
  }

  /** Submits the form whose address ends in `action`, with its hidden fields, its ticked boxes and what is typed in. */
  async submit(action: string, typed: Record<string, string> = {}): Promise<void> {
    const form = new RegExp(`<form[^>]* action="([^"]*/${action}(?:\\?[^"]*)?)"[^>]*>(.*?)</form>`, 's').exec(
      this.#page,
    );
    assert.ok(form, `The page at ${this.#url} has no form to ${action}.`);
    const [, target = '', content = ''] = form;
    const ticked = this.#page.matchAll(new RegExp(`<input[^>]* form="${action}"[^>]* checked[^>]*>`, 'g'));
    const fields = [...content.matchAll(/<input type="hidden"[^>]*>/g), ...ticked].map(([input]) =>
      ['name', 'value'].map((attribute) => new RegExp(` ${attribute}="([^"]*)"`).exec(input)?.[1] ?? ''),
    );
    const body = new URLSearchParams([...fields, ...Object.entries(typed)] as [string, string][]);
    await this.open(new URL(target, this.#url).href, body);
  }

  /** Opens a link and signs in with the API key that asked for the write, given as the client's headers. */
  async signIn(link: string, headers: Record<string, string>): Promise<void> {
    await this.open(link);
    await this.submit('key', Object.fromEntries(new Headers(headers)));
  }
}
