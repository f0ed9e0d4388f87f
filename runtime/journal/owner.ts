import { hostname } from 'node:os';
import { codeOf } from './fault.js';

const machine = `${hostname()}:`;

export const THIS_PROCESS = `${machine}${process.pid}`;

/** Sees at once that a process on this machine has died. For any other, the lease has to run out. */
export function hasDied(owner: string | null): boolean {
  if (owner === THIS_PROCESS || !owner?.startsWith(machine)) return false;
  try {
    process.kill(Number(owner.slice(machine.length)), 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
