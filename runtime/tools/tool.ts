// What a tool is, whether it is built in, generated or hand-written.
import { z } from 'zod';
import type { ApiClient } from '../api/client.js';
import type { ApiSettings } from '../core/declaration/api.js';
import type { CompiledApi, ListedTool } from '../core/declaration/catalog.js';
import type { JsonObject } from '../core/json.js';
import type { Log } from '../core/log.js';
import type { ToolResult } from '../core/result.js';
import type { WriteService } from '../writes/service.js';
import type { CallContext, Question } from '../writes/types.js';
import { argumentParser, type Values } from './arguments.js';
import { MESSAGES, type Messages } from './messages.js';
import type { Operations } from './operations.js';

/** All that a tool may use. */
export interface Services {
  api: ApiSettings;
  compiled: CompiledApi;
  operations: Operations;
  client: ApiClient;
  log: Log;
  env: NodeJS.ProcessEnv;
  /** Loaded on the first write, so that a read never opens the journal. */
  writes(): Promise<WriteService>;
}

export type ToolAnswer = ToolResult | { question: Question };

export interface Tool {
  listed: ListedTool;
  /** A read-only server neither lists nor runs it. */
  forWrites?: boolean;
  /** May throw a `Refusal`. */
  run(given: JsonObject, context: CallContext): ToolAnswer | Promise<ToolAnswer>;
}

interface Definition<Shape extends z.ZodRawShape> extends Pick<Tool, 'forWrites'> {
  name: string;
  description: string;
  input: Shape;
  /** Descriptions of the arguments, by name. */
  notes?: Record<string, string>;
  /** Arguments that are taken and not advertised. */
  unlisted?: string[];
  annotations?: ListedTool['annotations'];
  run(values: Values<Shape>, context: CallContext): ToolAnswer | Promise<ToolAnswer>;
}

function inputSchemaOf(shape: z.ZodRawShape, notes: Record<string, string> = {}): ListedTool['inputSchema'] {
  const { $schema: _, ...schema } = z.toJSONSchema(z.object(shape), { io: 'input', unrepresentable: 'any' });
  for (const [name, property] of Object.entries(schema.properties ?? {}))
    if (Object.hasOwn(notes, name)) Object.assign(property, { description: notes[name] });
  return { ...schema, type: 'object' };
}

/** A tool whose arguments are a zod shape. */
export function builtinTool<Shape extends z.ZodRawShape>(api: ApiSettings, definition: Definition<Shape>): Tool {
  const { name, description, input, unlisted = [], annotations = { readOnlyHint: true }, forWrites } = definition;
  const shown = Object.fromEntries(Object.entries(input).filter(([argument]) => !unlisted.includes(argument)));
  const parse = argumentParser(input, { messages: MESSAGES[api.language], advertised: Object.keys(shown) });
  return {
    listed: { name, description, inputSchema: inputSchemaOf(shown, definition.notes), annotations },
    forWrites,
    run: (given, context) => definition.run(parse(given), context),
  };
}

const MAX_TITLE_LENGTH = 80;

export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;

export const descriptionsOf = ({ language, name, title }: ApiSettings): ReturnType<Messages['listed']> =>
  MESSAGES[language].listed(name, clip(title, MAX_TITLE_LENGTH));
