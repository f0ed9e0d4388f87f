import { Command, CommanderError } from 'commander';
import { messageOf, UsageError } from '../runtime/core/errors.js';

/** A check found something: drift, or a breaking change. */
export const EXIT_FINDING = 1;
export const EXIT_BAD_INPUT = 2;

/** Commands that are added to this program inherit its handling of usage errors. */
export const createProgram = (name: string): Command =>
  new Command(name).exitOverride().showHelpAfterError('Add --help for the options and an example.');

/** Help text that shows some command lines. */
export const examples = (...lines: string[]): string =>
  `\n${lines.length > 1 ? 'Examples' : 'Example'}:\n${lines.map((line) => `  ${line}`).join('\n')}`;

/** A stack helps only with a fault of ours, not with bad input or a file that the system refuses. */
export function describeFailure(error: unknown): string {
  const isOurFault = error instanceof Error && !(error instanceof UsageError) && !('syscall' in error);
  return (isOurFault && error.stack) || messageOf(error);
}

export async function runProgram(program: Command): Promise<void> {
  // A reader such as `head` may stop before the output does.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
    } else {
      console.error(describeFailure(error));
      process.exitCode = EXIT_BAD_INPUT;
    }
  }
}
