import type { ApiSettings } from '../../core/declaration/api.js';
import type { ToolDeclaration } from '../../core/declaration/tool.js';
import { Refusal } from '../../core/result.js';
import { MESSAGES } from '../messages.js';
import { ARGUMENT_MESSAGES, type ArgumentMessages } from './messages.js';

const MAX_PROBLEMS_SHOWN = 20;
const MAX_KEY_SHOWN = 80;

export type Path = readonly PropertyKey[];

/** One thing wrong with a call. Its sentence never quotes the caller's value, which may be a secret. */
export interface Problem {
  path: Path;
  describe(say: ArgumentMessages): string;
}

export class InvalidArguments extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super('invalid arguments');
    this.problems = problems;
  }
}

export function reject(path: Path, describe: Problem['describe']): never {
  throw new InvalidArguments([{ path, describe }]);
}

const fieldName = (path: Path): string =>
  path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key).slice(0, MAX_KEY_SHOWN)}`))
    .join('')
    .slice(1) || 'arguments';

export function refusalOf({ problems }: InvalidArguments, api: ApiSettings, tool: ToolDeclaration): Refusal {
  const say = ARGUMENT_MESSAGES[api.language];
  const shown = problems.slice(0, MAX_PROBLEMS_SHOWN);
  const lines = [...new Set(shown.map(({ path, describe }) => `${fieldName(path)}: ${describe(say)}`))];
  if (problems.length > shown.length) lines.push(say.more(problems.length - shown.length));
  const nextStep = `${MESSAGES[api.language].nothingSent} ${say.seeSchema(api.name, tool.operationId)}`;
  return new Refusal('validation', `${say.invalid} ${lines.join('; ')}`, nextStep);
}
