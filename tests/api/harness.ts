import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { z } from 'zod';
import { createUpstream } from '../../runtime/api/index.js';
import type { ApiSettings } from '../../runtime/core/declaration/api.js';
import type { ToolDeclaration } from '../../runtime/core/declaration/tool.js';
import { Refusal } from '../../runtime/core/result.js';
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

const silent = { info() {}, warn() {}, error() {} };

/** An upstream that only prepares, and so needs no API behind it. */
export const offline = (api = {}, options = {}) =>
  createUpstream({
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

/** A mock API for the file's tests, and upstreams that point at it. */
export function useApi() {
  const opened = [];
  const world = {
    api: undefined as unknown as MockApi,
    open(api = {}, options = {}) {
      const target = { environment: 'production', production: true, baseUrl: world.api.url, overridden: true };
      const upstream = offline(api, { target, backoffMs: 1, ...options });
      opened.push(upstream);
      const call = (declaration, args = {}, sendOptions = {}) =>
        upstream.send(upstream.prepare(declaration, args), { credential: {}, ...sendOptions });
      return { upstream, call };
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
    await Promise.all(opened.map((upstream) => upstream.close()));
    await world.api.close();
  });
  return world;
}
