import { describe, expect, it } from 'vitest';
import { compiled, contractOf, inQuery, json, record, replying, text, toolOf, whole } from '../support/contracts.js';

const texts = (...names: string[]) => record(Object.fromEntries(names.map((name) => [name, text])));
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const inReply = async (schema: object, schemas = {}) =>
  (await toolOf('GET /a', replying(schema), { components: { schemas } })).safety.secrets?.reply;

describe('inferred secrets', () => {
  it('finds them by name, format and company', async () => {
    const body = record({
      senha: text,
      code: { ...text, format: 'password' },
      sources: { type: 'array', items: { oneOf: [texts('number', 'cvc'), texts('cardNumber')] } },
      api_key: texts('id', 'value'),
    });
    const { safety } = await toolOf('POST /a', { parameters: [inQuery('clientSecret')], requestBody: json(body) });
    expect(safety.secrets?.request).toEqual([
      'body.api_key.value',
      'body.code',
      'body.senha',
      'body.sources.cardNumber',
      'body.sources.cvc',
      'body.sources.number',
      'query.clientSecret',
    ]);
  });

  it('leaves ordinary data alone', async () => {
    const { properties } = texts(
      'next_page_token',
      'nextToken',
      'token',
      'secret_name',
      'masked_card_number',
      'pix_key',
      'number',
    );
    const others = {
      has_password: whole,
      secret: { type: 'boolean' },
      checks: record({ cvc: { ...text, enum: ['pass', 'fail'] } }),
      address: texts('number'),
    };
    expect(await inReply(record({ ...properties, ...others }))).toBeUndefined();
  });

  it('masks at any depth through a cycle or a map', async () => {
    const schemas = { Hook: record({ secret: text, parent: ref('Hook'), card: texts('number'), number: text }) };
    expect(await inReply(ref('Hook'), schemas)).toEqual(['**.card.number', '**.secret']);
    expect(await inReply({ additionalProperties: texts('password') })).toEqual(['**.password']);
  });

  it('learns from an example what the schema leaves out, for every operation that uses the schema', async () => {
    const created = {
      content: { 'application/json': { schema: ref('Hook'), example: { url: 'u', auth: { secret_key: 's' } } } },
    };
    const paths = {
      '/hooks': {
        get: replying(record({ data: { type: 'array', items: ref('Hook') } })),
        post: { responses: { 201: created } },
      },
    };
    const { tool } = await compiled(contractOf(paths, { components: { schemas: { Hook: texts('url') } } }));
    expect(tool('POST /hooks').safety.secrets).toEqual({ reply: ['auth.secret_key'] });
    expect(tool('GET /hooks').safety.secrets).toEqual({ reply: ['data.auth.secret_key'] });
  });

  it('masks the token that a token endpoint issues', async () => {
    expect((await toolOf('POST /access_tokens', replying(texts('token')))).safety.secrets).toEqual({
      reply: ['token'],
    });
  });

  it.each([
    ['PUT /repos/{repo}/secrets/{name}', true],
    ['GET /secret/data/{path}', true],
    ['GET /secrets/public-key', undefined],
    ['GET /secret-scanning/alerts', undefined],
  ])('takes %s for a store of secrets: %s', async (route, isStore) => {
    expect((await toolOf(route, {})).safety.secrets?.whole).toBe(isStore);
  });

  it('reveals a token that the contract uses as an id, and not one that lets its holder in', async () => {
    const identifier = { ...text, description: 'Unique identifier of the user.' };
    const secretsOf = async (route, reply = {}) => (await toolOf(route, replying(reply))).safety.secrets;
    expect(await secretsOf('GET /a', record({ user_token: identifier }))).toEqual({ reveal: ['reply.user_token'] });
    expect(await secretsOf('GET /cards/{token}')).toEqual({ reveal: ['path.token', 'reply.**.token'] });
    expect(await secretsOf('GET /invitations/{token}')).toBeUndefined();
  });

  it('adds declared secrets, and reveals one only on request', async () => {
    const secrets = { reply: ['tax_id'], reveal: ['reply.client_secret'] };
    const { safety } = await toolOf('GET /a', {
      ...replying(texts('tax_id', 'password', 'client_secret')),
      'x-mcp': { secrets },
    });
    expect(safety.secrets).toEqual({ reply: ['password', 'tax_id'], reveal: ['reply.client_secret'] });
  });
});
