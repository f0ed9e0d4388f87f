export const ROOT = '/approvals';
export const SIGN_IN = `${ROOT}/sign-in`;
export const SIGN_OUT = `${ROOT}/sign-out`;
export const TICKET = `${SIGN_IN}/ticket`;
export const HELLO = `${SIGN_IN}/hello`;

/** With no id, the list of all that waits. A sign-in returns only to a path made here, so it cannot leave the site. */
export const pathOfWrite = (operationId?: string): string =>
  operationId && /^[\w-]{1,64}$/.test(operationId) ? `${ROOT}/${operationId}` : ROOT;
