// Contracts behind a login, and addresses that lead to something else.
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { compile } from '../../generator/compile.js';
import { shownLocation } from '../../generator/load/source.js';
import { runCli, scratch } from '../support/cli.js';
import { compiled, contractOf, errorsOf, json } from '../support/contracts.js';
import { mockApi } from '../support/mock-api.js';

const SECRET = 'made-up-secret';
const contract = (schema: object = {}) =>
  contractOf({ '/a': { post: { requestBody: json(schema) } } }, { servers: [] });

async function serving(reply: Parameters<typeof mockApi>[0]) {
  const server = await mockApi(reply);
  onTestFinished(() => server.close());
  return server;
}

describe('a login', () => {
  it.for([
    ['--header', (url: string) => [url, { header: [`X-Key: ${SECRET}`] }], { 'x-key': SECRET }],
    [
      'N_CONTRACT_HEADERS',
      (url: string) => [url, vi.stubEnv('MY_SHOP_CONTRACT_HEADERS', JSON.stringify({ 'X-Key': SECRET })) && {}],
      { 'x-key': SECRET },
    ],
    [
      'the address',
      (url: string) => [url.replace('//', `//ann%40shop:${SECRET}@`), {}],
      { authorization: `Basic ${btoa(`ann@shop:${SECRET}`)}` },
    ],
  ] as const)("from %s goes to the contract's origin, and nowhere else", async ([, given, sent]) => {
    onTestFinished(() => void vi.unstubAllEnvs());
    const other = await serving(() => ({ body: { type: 'string' } }));
    const schema = { allOf: ['own.json', 'moved.json', `${other.url}/far.json`].map(($ref) => ({ $ref })) };
    const own = await serving(({ path }) =>
      path === '/moved.json'
        ? { status: 302, headers: { location: `${other.url}/there.json` }, body: '' }
        : { body: path === '/api.json' ? contract(schema) : {} },
    );
    const [location, options] = given(`${own.url}/api.json`);
    const { files, warnings } = await compile({
      contract: location,
      name: 'my-shop',
      allowOutsideRefs: true,
      ...options,
    });

    expect(own.requests).toMatchObject(Array(3).fill({ headers: sent }));
    expect(other.requests.map(({ headers }) => headers['x-key'] ?? headers.authorization)).toEqual([
      undefined,
      undefined,
    ]);
    expect(files.get('api.ts')).toContain(own.url);
    expect(JSON.stringify([...files, warnings])).not.toContain(SECRET);
  });

  it('is never printed, whether the download works or not', async () => {
    const { url } = await serving(({ path }) => (path === '/api.json' ? { body: contract() } : { status: 401 }));
    const withUser = url.replace('//', `//ann:${SECRET}@`);
    const runs = await Promise.all(
      [
        ['generate', `${withUser}/api.json?token=${SECRET}`, '--check', '--header', `X-Key: ${SECRET}`],
        ['generate', `${withUser}/locked.json`],
        ['generate', url.replace('//', `//ann:a/${SECRET}@`)],
        ['serve', `${withUser}/locked.json`],
      ].map((args) => runCli(args, { cwd: scratch() })),
    );
    expect(runs.map(({ status }) => status)).toEqual([1, 2, 2, 2]);
    expect(runs[0].stdout).toContain("--header 'X-Key: ...'");
    expect(runs[1].stderr).toMatch(/answered 401.*--header/s);
    expect(JSON.stringify(runs)).not.toContain(SECRET);
  });

  it.each([
    ['https://a:b@c@host/x', 'https://host/x'],
    ['https://host/@scope/api.json?ref=main', 'https://host/@scope/api.json?ref=main'],
    ['https://host/x//y@z?private_token=t&ref=1', 'https://host/x//y@z?private_token=...&ref=1'],
    [join('a@b', 'c.json'), join('a@b', 'c.json')],
  ])('%s is shown as %s', (location, shown) => {
    expect(shownLocation(location)).toBe(shown);
  });
});

it("a download goes through the operator's proxy", async () => {
  const [proxy, origin] = [await serving(() => ({ body: contract() })), await serving(() => ({ status: 500 }))];
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('http_proxy', proxy.url).stubEnv('no_proxy', 'other.test');
  expect((await compiled(`${origin.url}/api.json`)).tools).toHaveLength(1);
  expect([proxy.requests.length, origin.requests.length]).toEqual([1, 0]);
});

it.each([
  [
    '<!DOCTYPE html>\n<script>SwaggerUIBundle({\n  url: "/v1/openapi.json",\n})</script>',
    /at http.*\/v1\/openapi\.json\./,
  ],
  ["\n<html><redoc spec-url='spec.yaml'></redoc>", /at http.*\/spec\.yaml\./],
  ['<!-- app --><html><form><input type="password"></form>', /--header/],
  ['<html><div id="root"></div>', /JSON or YAML/],
])('the page %j is named as one, with what to do', async (body, advice) => {
  const { url } = await serving(() => ({ headers: { 'content-type': 'text/html' }, body }));
  expect(await errorsOf(`${url}/docs`)).toMatchObject([{ code: 'web-page', advice: expect.stringMatching(advice) }]);
});
