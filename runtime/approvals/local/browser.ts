import { userInfo } from 'node:os';

const WINDOWS_PER_MINUTE = 3;

export const canOpenBrowser = (env: NodeJS.ProcessEnv): boolean => env.BROWSER?.trim().toLowerCase() !== 'none';

/** Opens the program that `BROWSER` names, or else the default browser. */
export async function openBrowser(url: string, env: NodeJS.ProcessEnv): Promise<void> {
  const { default: open } = await import('open');
  await open(url, env.BROWSER ? { app: { name: env.BROWSER } } : {});
}

export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in the password file.
    return 'operator';
  }
}

/** Keeps an agent in a loop from burying the desktop in tabs. */
export class WindowAllowance {
  #openedAt: number[] = [];

  take(): boolean {
    const now = Date.now();
    this.#openedAt = this.#openedAt.filter((time) => now - time < 60_000);
    if (this.#openedAt.length >= WINDOWS_PER_MINUTE) return false;
    this.#openedAt.push(now);
    return true;
  }

  renew(): void {
    this.#openedAt = [];
  }
}
