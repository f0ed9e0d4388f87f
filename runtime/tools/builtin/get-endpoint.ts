import type { JsonSchemaObject } from '../../core/declaration/catalog.js';
import type { ToolDeclaration } from '../../core/declaration/tool.js';
import { text } from '../arguments.js';
import { builtinTool, descriptionsOf, type Services, type Tool } from '../tool.js';

/** In characters of JSON. With the description and the example, a result stays under what clients cut. */
const BUDGETS = { input: 14_000, output: 6_000, signature: 2_500 };

const asCallName = (part: string): string => (part === 'path' ? 'path_params' : part);

const asCallArguments = (parts: object): object =>
  Object.fromEntries(Object.entries(parts).map(([part, value]) => [asCallName(part), value]));

const asCallSchema = (input: JsonSchemaObject): JsonSchemaObject => ({
  ...input,
  properties: asCallArguments(input.properties ?? {}),
  ...(input.required && { required: input.required.map(asCallName) }),
});

function safetyOf({ safety, followUp }: ToolDeclaration): object {
  const { risk, reason, gate, repeatable, scopes, effect, requireVersion, idempotency } = safety;
  const retried = risk === 'read' || idempotency?.honoured === true;
  const asynchronous = followUp?.outcome && followUp.outcome.pending.length > 0 ? true : undefined;
  const readBack = (followUp?.outcome?.poll ?? followUp?.readBack)?.tool;
  return { risk, reason, gate, repeatable, scopes, effect, requireVersion, retried, asynchronous, readBack };
}

export function getEndpointTool({ api, operations }: Services): Tool {
  const words = descriptionsOf(api);
  return builtinTool(api, {
    name: `${api.name}_get_endpoint`,
    description: words.tools.get_endpoint,
    input: { operation_id: text },
    notes: words.arguments,
    async run({ operation_id }, { caller }) {
      const tool = await operations.find(operation_id, caller);
      const { operationId, name, method, path, group, summary } = tool;
      operations.requireAllowed(caller, tool);
      const [declaration, whole, { outline }, { signatureOf }] = await Promise.all([
        operations.load(tool),
        operations.reference(),
        import('../../schema/outline.js'),
        import('../../scripts/signature.js'),
      ]);
      const { tools, schemas } = whole;
      const reference = tools[name];
      if (!reference) throw new Error(`The reference has no entry for ${name}.`);
      const { description, input, output, example } = reference;
      return {
        ok: true,
        operation_id: operationId,
        tool: name,
        method,
        path,
        group,
        summary,
        description: description ?? (tool.description === summary ? undefined : tool.description),
        signature: signatureOf(tool, declaration.reply?.paging, whole, BUDGETS.signature),
        safety: safetyOf(declaration),
        input_schema: outline(asCallSchema(input), schemas, BUDGETS.input),
        output_schema: output === undefined ? undefined : outline(output, schemas, BUDGETS.output),
        example: asCallArguments(example),
      };
    },
  });
}
