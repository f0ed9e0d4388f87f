// `opuntia/extend`: all that a hand-written `extend.ts` may import from the runtime.
import type { z } from 'zod';
import type { CredentialHook, SignRequest } from './api/hooks.js';
import type { Money } from './effects/format.js';

/** The generated tools by name, each with its `args`, `data`, `item` and `read`. The compiler fills it in for each API. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be augmented.
export interface Tools {}

// biome-ignore lint/suspicious/noExplicitAny: with no generated types in sight, nothing can be said.
type Untyped = any;

type Known<Read extends boolean> = keyof Tools extends never
  ? Record<string, { args: Untyped; data: Untyped; item: Untyped }>
  : { [Name in keyof Tools as Tools[Name] extends { read: Read } ? Name : never]: Tools[Name] };

type Part<Tool, Name extends string> = Tool extends Record<Name, infer Type> ? Type : never;

/** A tool that requires no argument may be called with none. */
type Arguments<Tool> =
  Record<never, never> extends Part<Tool, 'args'> ? [args?: Part<Tool, 'args'>] : [args: Part<Tool, 'args'>];

type Reads = Known<true>;
type Writes = Known<false>;
type Awaitable<T> = T | Promise<T>;

/** What a script has. A read that fails throws an error with `kind` and `message`. */
export interface ToolContext {
  api: {
    [Name in keyof Reads]: {
      (...args: Arguments<Reads[Name]>): Promise<Part<Reads[Name], 'data'>>;
      /** Every item of every page. */
      all(...args: Arguments<Reads[Name]>): AsyncIterable<Part<Reads[Name], 'item'>>;
    };
  };
  /** Proposes writes. They are sent by `mcp_plan`, once a person has approved them. */
  plan: { add<Name extends keyof Writes & string>(tool: Name, ...args: Arguments<Writes[Name]>): void };
  caller: { id: string; label: string };
  /** Aborted when the call is cancelled or out of time. */
  signal: AbortSignal;
}

export interface HandWrittenTool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  /** Its value becomes the `result`. */
  run(input: z.output<Input>, context: ToolContext): unknown;
}

/** A write that is about to be sent or put to a person. Testing `tool` narrows `args`. Secrets are masked. */
export type ProposedWrite = {
  [Name in keyof Writes]: { tool: Name; args: Part<Writes[Name], 'args'>; amount?: Money; record?: Untyped };
}[keyof Writes];

export interface Hooks {
  /** In place of the environment's credential. */
  credential?: CredentialHook;
  signRequest?: SignRequest;
  /** It can refuse a write or have a person asked, and cannot lower a gate. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` gives `void`.
  beforeWrite?(write: ProposedWrite): Awaitable<{ ask: string } | { refuse: string } | undefined | void>;
  /** For telling a person, in a chat or by phone. The link signs nobody in. */
  onApprovalRequested?(request: { effect: string; approvalUrl: string }): unknown;
}

export interface Extension<Inputs extends Record<string, z.ZodObject> = Record<string, z.ZodObject>> extends Hooks {
  tools?: { [Name in keyof Inputs]: HandWrittenTool<Inputs[Name]> };
}

export const defineExtension = <Inputs extends Record<string, z.ZodObject>>(
  extension: Extension<Inputs>,
): Extension<Inputs> => extension;
