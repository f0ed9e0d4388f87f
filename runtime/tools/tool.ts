// What a tool is, whether it is built in, generated or hand-written.
import { z } from 'zod';
import type { ApiSettings } from '../core/declaration/api.js';
import type { ListedTool } from '../core/declaration/catalog.js';
import type { JsonObject } from '../core/json.js';
import type { ToolResult } from '../core/result.js';
import { MESSAGES, type Messages } from '../i18n/index.js';
import type { CallContext, Question } from '../writes/types.js';
import { argumentParser, type Values } from './arguments.js';
import type { Services } from './services.js';

export type { Services };

export type ToolAnswer = ToolResult | { question: Question };

export interface Tool {
  listed: ListedTool;
  /** A read-only server neither lists nor runs it. */
  forWrites?: boolean;
  /** The id or the tool name of the operation that these arguments name. */
  operationIn?(given: JsonObject): unknown;
  /** It can send a write that needs approval. */
  mayAsk?: boolean;
  /** May throw a `Refusal`. */
  run(given: JsonObject, context: CallContext): ToolAnswer | Promise<ToolAnswer>;
}

interface Definition<Shape extends z.ZodRawShape> extends Pick<Tool, 'forWrites' | 'operationIn' | 'mayAsk'> {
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

export function inputSchemaOf(input: z.ZodObject, notes: Record<string, string> = {}): ListedTool['inputSchema'] {
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  for (const [name, property] of Object.entries(schema.properties ?? {}))
    if (Object.hasOwn(notes, name)) Object.assign(property, { description: notes[name] });
  return { ...schema, type: 'object' };
}

/** A tool whose arguments are a zod shape. */
export function builtinTool<Shape extends z.ZodRawShape>(api: ApiSettings, definition: Definition<Shape>): Tool {
  const { name, description, input, unlisted = [], annotations = { readOnlyHint: true }, ...traits } = definition;
  const shown = Object.fromEntries(Object.entries(input).filter(([argument]) => !unlisted.includes(argument)));
  const parse = argumentParser(input, { messages: MESSAGES[api.language].tools, advertised: Object.keys(shown) });
  return {
    ...traits,
    listed: { name, description, inputSchema: inputSchemaOf(z.object(shown), definition.notes), annotations },
    run: (given, context) => definition.run(parse(given), context),
  };
}

const MAX_TITLE_LENGTH = 80;

export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;

export const descriptionsOf = ({ language, name, title }: ApiSettings): ReturnType<Messages['tools']['listed']> =>
  MESSAGES[language].tools.listed(name, clip(title, MAX_TITLE_LENGTH));
