// An agent at work on one API through a real MCP client, with a person who answers its forms.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { messageOf } from '../../runtime/core/errors.js';
import { BARE_ENV, OPUNTIA } from '../harness/workspace.js';
import { run } from './services.js';

// biome-ignore lint/suspicious/noExplicitAny: the checks reach freely into replies.
export type Json = any;

export interface Call {
  path_params?: object;
  query?: object;
  body?: unknown;
}

/** Something that the vendor's contract lacks or has wrong, and the overlay action that mends it. */
export interface Gap {
  why: string;
  action: object;
}

export class Day {
  readonly failures: string[] = [];
  /** Every result and form, to be searched for secrets. */
  readonly #seen: string[] = [];
  readonly #name: string;
  readonly #folder: string;
  #client: Client | undefined;
  #forms = 0;
  #agrees = false;

  constructor(name: string, folder: string) {
    this.#name = name;
    this.#folder = folder;
    mkdirSync(folder, { recursive: true });
  }

  get options(): { cwd: string; env: NodeJS.ProcessEnv } {
    return { cwd: this.#folder, env: { ...BARE_ENV, XDG_DATA_HOME: join(this.#folder, 'data') } };
  }

  async opuntia(...args: string[]): Promise<string> {
    const { stdout, stderr } = await run(process.execPath, [OPUNTIA, ...args], this.options);
    this.#seen.push(stdout, stderr);
    return stdout;
  }

  async init(args: string[], gaps: Gap[]): Promise<void> {
    const [, counts] = /README.md \((.*)\)/.exec(await this.opuntia('init', ...args, '--name', this.#name)) ?? [];
    const file = join(this.#folder, 'openapi', this.#name, 'overlay.yaml');
    const overlay = readFileSync(file, 'utf8');
    console.log(`  init: ${counts}, and an overlay of ${overlay.split('\n').length} lines`);
    for (const { why } of gaps) console.log(`  gap in the contract: ${why}`);
    if (gaps.length === 0) return console.log('  no overlay is written by hand');
    writeFileSync(file, overlay + gaps.map(({ action }) => `  - ${JSON.stringify(action)}\n`).join(''));
    await this.opuntia('generate');
  }

  async serve(env: Record<string, string>): Promise<void> {
    await this.close();
    const client = new Client({ name: 'opuntia-real', version: '1' }, { capabilities: { elicitation: {} } });
    client.setRequestHandler('elicitation/create', ({ params }) => {
      this.#forms++;
      this.#seen.push(JSON.stringify(params));
      return { action: 'accept', content: { confirm: this.#agrees } };
    });
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [OPUNTIA, 'serve', `generated/${this.#name}`, '--store', 'journal.db'],
      cwd: this.#folder,
      env: { ...(this.options.env as Record<string, string>), ...env },
      stderr: 'pipe',
    });
    transport.stderr?.on('data', (chunk) => this.#seen.push(String(chunk)));
    await client.connect(transport);
    this.#client = client;
  }

  async close(): Promise<void> {
    await this.#client?.close();
  }

  /** Calls one of the API's generic tools, such as `script`. */
  async tool(name: string, args: object): Promise<Json> {
    const result: Json = await this.#client?.callTool({ name: `${this.#name}_${name}`, arguments: { ...args } });
    this.#seen.push(result.content[0].text);
    return JSON.parse(result.content[0].text);
  }

  async read(operation: string, call: Call = {}): Promise<Json> {
    const result = await this.tool('read', { operation_id: operation, ...call });
    assert.ok(result.ok, JSON.stringify(result));
    return result.data;
  }

  async attempt(operation: string, call: Call, agrees: boolean): Promise<{ result: Json; asked: boolean }> {
    const before = this.#forms;
    this.#agrees = agrees;
    const result = await this.tool('call', { operation_id: operation, confirm: true, ...call });
    return { result, asked: this.#forms > before };
  }

  /** A write that must succeed, with a person's approval or with nobody asked. */
  async write(operation: string, call: Call, { asks = false } = {}): Promise<Json> {
    const { result, asked } = await this.attempt(operation, call, true);
    assert.equal(asked, asks, `${operation} ${asks ? 'asked nobody' : 'asked a person'}: ${JSON.stringify(result)}`);
    assert.equal(result.status, 'succeeded', JSON.stringify(result));
    return result.data;
  }

  /** A grave write, which the person declines. */
  async declined(operation: string, call: Call = {}): Promise<void> {
    const { result, asked } = await this.attempt(operation, call, false);
    assert.ok(asked && result.status !== 'succeeded', `${operation} asked nobody: ${JSON.stringify(result)}`);
  }

  async task(title: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      console.log(`  ok    ${title}`);
    } catch (error) {
      this.failures.push(title);
      console.log(`  FAIL  ${title}\n        ${messageOf(error).slice(0, 900)}`);
    }
  }

  async keepsSecret(secrets: Record<string, string>): Promise<void> {
    await this.task('no result, form, log or audit line shows a secret', async () => {
      await this.opuntia('audit', '--store', 'journal.db');
      const shown = Object.keys(secrets).filter((name) =>
        this.#seen.some((text) => text.includes(secrets[name] as string)),
      );
      assert.deepEqual(shown, []);
    });
  }
}
