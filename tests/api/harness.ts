import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { z } from 'zod';
import { ApiClient } from '../../runtime/api/client.js';
import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import type { ToolDeclaration } from '../../runtime/core/declaration/tool.js';
import { Refusal } from '../../runtime/core/result.js';
import { present } from '../../runtime/present/present.js';
import { type MockApi, mockApi } from '../support/mock-api.js';

export const settings = (changes: Partial<ApiSettings> = {}): ApiSettings => ({
  name: 'shop',
  title: 'Shop',
  version: '1',
  language: 'en',
  environments: { production: { baseUrl: 'https://shop.invalid', production: true } },
  authSchemes: {},
  security: [],
  ...changes,
});

/** `tool('GET /a/{id}', { path: { id: z.string() } })`. A GET is a read unless `safety` says otherwise. */
export function tool(route, { body = undefined, ...parts } = {}, { safety, request, reply } = {}): ToolDeclaration {
  const [method, path] = route.split(' ');
  const shape = Object.fromEntries(Object.entries(parts).map(([part, members]) => [part, z.strictObject(members)]));
  const json = body && { body: { mediaType: 'application/json', format: 'json' } };
  return {
    name: 'op',
    operationId: 'op',
    summary: 'An operation',
    safety: {
      risk: method === 'GET' ? 'read' : 'write',
      reason: '',
      gate: 'none',
      repeatable: false,
      scopes: [],
      ...safety,
    },
    input: z.strictObject({ ...shape, ...(body && { body }) }),
    request: { method, path, ...json, ...request },
    reply,
  };
}

export const callerWith = (credential, account = 'shared') => ({
  id: account,
  account,
  credential: async () => credential,
});

const silent = { info() {}, warn() {}, error() {} };

/** A client that only prepares, and so needs no API behind it. */
export const offline = (api = {}, options = {}) =>
  new ApiClient({
    api: settings(api),
    target: { environment: 'production', production: true, baseUrl: 'http://127.0.0.1:1', overridden: true },
    log: silent,
    ...options,
  });

export function refusal(action: () => unknown) {
  try {
    action();
  } catch (error) {
    if (error instanceof Refusal) return error.result;
    throw error;
  }
  return expect.unreachable('nothing was refused');
}

/** A mock API for the file's tests, and clients that point at it. */
export function useApi() {
  const opened = [];
  const world = {
    api: undefined as unknown as MockApi,
    open(api = {}, options = {}) {
      const target = { environment: 'production', production: true, baseUrl: world.api.url, overridden: true };
      const client = offline(api, { target, backoffMs: 1, ...options });
      opened.push(client);
      /** Gives the reply, and as `result` what a model would see of it. */
      async function call(declaration, args = {}, { credential = {}, fields = undefined, ...sendOptions } = {}) {
        const prepared = client.prepare(declaration, args);
        const reply = await client.send(prepared, { caller: callerWith(credential), ...sendOptions });
        return { ...reply, result: present(reply, prepared, { fields, language: settings(api).language }) };
      }
      return { client, call };
    },
    /** Answers with each reply in turn, and then with the last one. */
    script(...replies) {
      world.api.reply = () => (replies.length > 1 ? replies.shift() : replies[0]);
    },
  };
  beforeAll(async () => {
    world.api = await mockApi();
  });
  beforeEach(() => {
    world.api.requests = [];
    world.api.reply = () => ({});
  });
  afterAll(async () => {
    await Promise.all(opened.map((client) => client.close()));
    await world.api.close();
  });
  return world;
}
