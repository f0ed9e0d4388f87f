// The arguments of a typed tool: path parameters by name, the other parts of the request whole, then the controls.
import type { Language } from '../../runtime/core/declaration/api.js';
import type { CatalogTool, JsonSchema, JsonSchemaObject } from '../../runtime/core/declaration/catalog.js';
import { outline } from '../../runtime/schema/outline.js';
import type { ToolModel } from '../model.js';

/** About how many bytes a tool's schema may take in `tools/list`. The reference has the whole of it. */
const BUDGET = 2400;

const TEXT = { type: 'string' };

// These repeat in every tool, so the server's instructions explain them once.
const READ_CONTROLS = { fields: { type: 'array', items: TEXT } };
const WRITE_CONTROLS = {
  ...READ_CONTROLS,
  confirm: { type: 'boolean' },
  requestId: TEXT,
  expectedVersion: TEXT,
  repeatOf: TEXT,
};

/** Some clients never read a server's instructions, and these two decide whether a write is sent twice. */
const REPEAT_CONTROLS: Record<Language, object> = {
  en: {
    requestId: { ...TEXT, description: 'Your id for this write. Reuse it only to retry the same write' },
    repeatOf: { ...TEXT, description: 'operationId of a held identical write, to repeat it on purpose' },
  },
  'pt-BR': {
    requestId: { ...TEXT, description: 'Seu id para esta alteração. Só o repita ao tentar a mesma de novo' },
    repeatOf: { ...TEXT, description: 'operationId de uma alteração idêntica retida, para repeti-la de propósito' },
  },
};

const RESERVED = ['query', 'headers', 'cookies', 'body', '__proto__', ...Object.keys(WRITE_CONTROLS)];

/** One key outside this form makes some model providers refuse the whole tool list. */
const PORTABLE_KEY = /^[\w.-]{1,64}$/;

/** The argument that carries each path parameter. */
function nameArguments(parameters: string[]): Map<string, string> {
  const taken = new Set([...RESERVED, ...parameters]);
  const rename = (parameter: string): string => {
    const plain = parameter.normalize('NFD').replace(/\p{M}/gu, '');
    const base = plain.replace(/[^\w.-]+/g, '_').slice(0, 54);
    let name = /[a-z]/i.test(base) && !taken.has(base) ? base : `path_${base}`;
    for (let count = 2; taken.has(name); count++) name = `path_${base}_${count}`;
    taken.add(name);
    return name;
  };
  return new Map(
    parameters.map((name) => [name, PORTABLE_KEY.test(name) && !RESERVED.includes(name) ? name : rename(name)]),
  );
}

/** A 64-bit id does not survive as a JSON number in most clients, so an id may also come as its digits. */
function orDigits(schema: JsonSchemaObject): JsonSchemaObject {
  if (schema.type !== 'integer') return schema;
  const { description, ...integer } = schema;
  return { anyOf: [integer, TEXT], description };
}

export function typedInput(
  tool: ToolModel,
  schemas: Record<string, JsonSchema>,
  language: Language,
): Pick<CatalogTool, 'inputSchema' | 'renamed' | 'takesCookies'> {
  const { path, ...parts } = outline(tool.input, schemas, BUDGET).properties ?? {};
  const names = [...nameArguments(Object.keys(tool.input.properties?.path?.properties ?? {}))];
  const pathArguments = names.map(([parameter, name]) => [name, orDigits(path?.properties?.[parameter] ?? TEXT)]);
  const requiredParameters: string[] = tool.input.properties?.path?.required ?? [];
  const required = [
    ...names.filter(([parameter]) => requiredParameters.includes(parameter)).map(([, name]) => name),
    ...(tool.input.required ?? []).filter((part: string) => part !== 'path'),
  ];
  const renamed = names.filter(([parameter, name]) => parameter !== name).map(([parameter, name]) => [name, parameter]);
  return {
    renamed: renamed.length > 0 ? Object.fromEntries(renamed) : undefined,
    takesCookies: parts.cookies && true,
    inputSchema: {
      type: 'object',
      properties: {
        ...Object.fromEntries(pathArguments),
        ...parts,
        ...(tool.safety.risk === 'read' ? READ_CONTROLS : { ...WRITE_CONTROLS, ...REPEAT_CONTROLS[language] }),
      },
      required: required.length > 0 ? required : undefined,
    },
  };
}
