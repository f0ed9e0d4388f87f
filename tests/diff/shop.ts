import { diff } from '../../generator/compare.js';
import { asFile } from '../support/cli.js';

const json = (schema) => ({ content: { 'application/json': { schema } } });
const ok = (schema) => ({ 200: { description: 'OK', ...json(schema) } });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const id = { name: 'id', in: 'path', required: true, schema: { type: 'string' } };

export const shop = () =>
  JSON.parse(
    JSON.stringify({
      openapi: '3.1.0',
      info: { title: 'Shop', version: '1' },
      servers: [{ url: 'https://shop.example' }],
      security: [{ token: [] }],
      'x-mcp': { name: 'notes', environments: { staging: { baseUrl: 'https://staging.example' } } },
      paths: {
        '/notes': {
          get: {
            operationId: 'listNotes',
            summary: 'List notes',
            parameters: [{ name: 'at', in: 'query', schema: { type: 'integer' } }],
            responses: ok({ type: 'array', items: ref('Note') }),
          },
          post: {
            operationId: 'addNote',
            requestBody: { required: true, ...json(ref('Draft')) },
            responses: ok(ref('Note')),
            'x-mcp': {},
          },
        },
        '/notes/{id}': {
          parameters: [id],
          get: { operationId: 'getNote', responses: ok(ref('Note')) },
          delete: { operationId: 'removeNote', responses: { 204: { description: 'Gone' } }, 'x-mcp': {} },
        },
      },
      components: {
        securitySchemes: { token: { type: 'http', scheme: 'bearer' }, login: { type: 'http', scheme: 'basic' } },
        schemas: {
          Draft: {
            type: 'object',
            properties: { text: { type: 'string', maxLength: 100 }, colour: { type: 'string', enum: ['red', 'blue'] } },
          },
          Note: {
            type: 'object',
            required: ['id'],
            properties: {
              id: { type: 'string' },
              text: { type: 'string' },
              replies: { type: 'array', items: ref('Note') },
            },
          },
        },
      },
    }),
  );

export function edited(edit) {
  const contract = shop();
  edit(contract);
  return contract;
}

export const compare = (before, after) => diff(asFile(before), asFile(after));
export const rulesOf = async (before, after) => (await compare(before, after)).changes.map(({ rule }) => rule);
