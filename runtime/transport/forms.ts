// A `Question` as an elicitation form, and the client's reply as an `Answer`.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Answer, Question } from '../writes/types.js';

const FORM_KEY = 'approval';

const formOf = ({ message, label }: Question): ElicitRequestFormParams => ({
  message,
  requestedSchema: {
    type: 'object',
    properties: { confirm: { type: 'boolean', title: label } },
    required: ['confirm'],
  },
});

/** An empty `elicitation` means forms: it is how clients said so before there were links. */
export const offersForms = ({ elicitation }: ClientCapabilities = {}): boolean =>
  elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);

export const capabilitiesOf = ({ mcpReq }: ServerContext): ClientCapabilities | undefined =>
  (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];

/** Only a ticked box agrees. A client that accepts with the box missing has not shown the form to anyone. */
function actionOf({ action, content }: { action: string; content?: Record<string, unknown> }): Answer['action'] {
  if (action === 'accept' && content?.confirm === true) return 'accept';
  return action === 'decline' || (action === 'accept' && content?.confirm === false) ? 'decline' : 'unanswered';
}

/** From 2026-07-28, the question is the call's result, and the client calls again with the answer. */
export const askByResult = (question: Question): InputRequiredResult =>
  inputRequired({
    inputRequests: { [FORM_KEY]: inputRequired.elicit(formOf(question)) },
    requestState: question.state,
  });

export function answerIn({ mcpReq }: ServerContext): Answer | undefined {
  const state = mcpReq.requestState<string>();
  if (state === undefined && mcpReq.inputResponses === undefined) return undefined;
  const response = inputResponse(mcpReq.inputResponses, FORM_KEY);
  return { state, action: response.kind === 'elicit' ? actionOf(response) : 'unanswered' };
}

/**
 * Before 2026-07-28, the server asks in the middle of the call. The SDK can do this by itself, but it fails the call
 * when the client errs or stays silent, and those clients must get the link.
 */
export async function askByRequest(question: Question, { mcpReq }: ServerContext, timeout: number): Promise<Answer> {
  const action = await mcpReq
    .send({ method: 'elicitation/create', params: formOf(question) }, { timeout, signal: mcpReq.signal })
    .then(actionOf, () => 'unanswered' as const);
  return { state: question.state, action };
}
