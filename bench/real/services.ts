// Installs Gitea and Vault from conda-forge, and runs each on loopback in a folder that is thrown away.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

export const run = promisify(execFile);

const PACKAGES = ['gitea=1.25', 'vault=2.0'];
const START_SECONDS = 90;
/** Gitea does not run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export interface Service {
  url: string;
  version: string;
  /** The administrator's, made up for this run. */
  token: string;
}

export const madeUp = (): string => `x${randomBytes(12).toString('hex')}`;

export async function install(prefix: string): Promise<void> {
  if (['gitea', 'vault'].every((name) => existsSync(join(prefix, 'bin', name)))) return;
  console.error(`Installing ${PACKAGES.join(' and ')} in ${prefix}`);
  await run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...PACKAGES]);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await promisify(server.close.bind(server))();
  return port;
}

export class Services {
  readonly #home = mkdtempSync(join(tmpdir(), 'opuntia-real-'));
  readonly #children: ChildProcess[] = [];
  readonly #options: { cwd: string; env: NodeJS.ProcessEnv };

  constructor(prefix: string) {
    if (NOBODY) chownSync(this.#home, NOBODY.uid, NOBODY.gid);
    const env = {
      HOME: this.#home,
      PATH: join(prefix, 'bin') + delimiter + process.env.PATH,
      USER: NOBODY ? 'nobody' : process.env.USER,
    };
    this.#options = { ...NOBODY, cwd: this.#home, env };
  }

  async gitea(username: string, password: string): Promise<Service> {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const config = join(this.#home, 'app.ini');
    writeFileSync(
      config,
      `WORK_PATH = ${this.#home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`,
    );
    if (NOBODY) chownSync(config, NOBODY.uid, NOBODY.gid);
    const gitea = async (...args: string[]): Promise<string> =>
      (await run('gitea', ['--config', config, ...args], this.#options)).stdout.trim();
    await gitea('migrate');
    const account = ['--username', username, '--password', password, '--email', `${username}@example.com`];
    await gitea('admin', 'user', 'create', '--admin', '--must-change-password=false', ...account);
    const token = await gitea(
      'admin',
      'user',
      'generate-access-token',
      '--username',
      username,
      '--scopes',
      'all',
      '--raw',
    );
    await this.#start('gitea', ['--config', config, 'web'], `${url}/api/v1/version`);
    return {
      url,
      token: token.split('\n').at(-1) ?? '',
      version: /\d[\d.]+/.exec(await gitea('--version'))?.[0] ?? '',
    };
  }

  async vault(): Promise<Service> {
    const [port, token] = [await freePort(), madeUp()];
    const url = `http://127.0.0.1:${port}`;
    const flags = [
      '-dev',
      '-dev-no-store-token',
      `-dev-listen-address=127.0.0.1:${port}`,
      `-dev-root-token-id=${token}`,
    ];
    await this.#start('vault', ['server', ...flags], `${url}/v1/secret/config`, { 'x-vault-token': token });
    const { stdout } = await run('vault', ['version'], this.#options);
    return { url, token, version: /\d[\d.]+/.exec(stdout)?.[0] ?? '' };
  }

  async close(): Promise<void> {
    const running = this.#children.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null);
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'close')));
    rmSync(this.#home, { recursive: true, force: true });
  }

  async #start(command: string, args: string[], readyAt: string, headers?: Record<string, string>): Promise<void> {
    const child = spawn(command, args, { ...this.#options, stdio: ['ignore', 'pipe', 'pipe'] });
    this.#children.push(child);
    let log = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => {
        log = (log + chunk).slice(-2000);
      });
    for (let tries = 0; tries < START_SECONDS * 4 && child.exitCode === null; tries++) {
      if (
        await fetch(readyAt, { headers }).then(
          ({ ok }) => ok,
          () => false,
        )
      )
        return;
      await sleep(250);
    }
    throw new Error(`${command} did not start:\n${log}`);
  }
}
