import { type Cost, freshPath, OPUNTIA, timeCommand } from '../harness/workspace.js';

export type Costs = Record<string, Partial<Cost>>;

export interface Outputs {
  generated: string;
  built: string;
}

export async function timeCommands(contract: string): Promise<Outputs & { costs: Costs }> {
  const [generated, built] = [freshPath('wide-generated'), freshPath('wide-built')];
  const generate = [OPUNTIA, 'generate', contract, '--name', 'api', '--out', generated];
  const costs = {
    '`--help`': await timeCommand([OPUNTIA, '--help']),
    '`generate`': await timeCommand(generate),
    '`generate --check`': await timeCommand([...generate, '--check']),
    '`diff`': await timeCommand([OPUNTIA, 'diff', contract, contract]),
    '`build`': await timeCommand([OPUNTIA, 'build', generated, '--out', built]),
  };
  return { generated, built, costs };
}
