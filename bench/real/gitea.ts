// A maintainer's day on Gitea. Each effect is checked by asking Gitea directly.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { OPUNTIA } from '../harness/workspace.js';
import type { Day, Json } from './day.js';
import { madeUp, type Service } from './services.js';

export const ADMIN = 'maintainer';
const ISSUES = 60;

const base64 = (text: string): string => Buffer.from(text).toString('base64');

/** Plays the person in a browser: signs in, grants access, and follows the redirect back to `opuntia login`. */
async function authorize(address: string, password: string): Promise<void> {
  const cookies = new Map<string, string>();
  async function visit(path: string, form?: Record<string, string>): Promise<Response> {
    const response = await fetch(new URL(path, address), {
      method: form ? 'POST' : 'GET',
      body: form && new URLSearchParams(form),
      headers: { cookie: [...cookies.values()].join('; ') },
      redirect: 'manual',
    });
    for (const [pair = ''] of response.headers.getSetCookie().map((line) => line.split(';')))
      cookies.set(pair.split('=')[0] ?? '', pair);
    return response;
  }
  async function hiddenFields(path: string): Promise<Record<string, string>> {
    const inputs = (await (await visit(path)).text()).matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g);
    return Object.fromEntries([...inputs].map(([, name, value]) => [name, value]));
  }
  await visit('/user/login', { ...(await hiddenFields('/user/login')), user_name: ADMIN, password });
  const granted = await visit('/login/oauth/grant', { ...(await hiddenFields(address)), granted: 'true' });
  await fetch(granted.headers.get('location') ?? assert.fail(`Gitea answered the grant with ${granted.status}`));
}

async function logIn(day: Day, env: Record<string, string>, password: string): Promise<void> {
  const { cwd, env: bare } = day.options;
  const child = spawn(process.execPath, [OPUNTIA, 'login', 'generated/gitea', '--store', 'journal.db'], {
    cwd,
    env: { ...bare, ...env },
    timeout: 60_000,
  });
  const ended = once(child, 'close');
  let printed = '';
  const address = new Promise<string>((found) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => {
        printed += chunk;
        const [url] = /http:\S+\/authorize\?\S+(?=\s)/.exec(printed) ?? [];
        if (url) found(url);
      });
  });
  try {
    await authorize(await Promise.race([address, ended.then(() => assert.fail(printed))]), password);
    assert.equal((await ended)[0], 0, printed);
  } finally {
    child.kill();
  }
}

export async function giteaDay(day: Day, { url, token }: Service, password: string): Promise<void> {
  const direct = async (path: string): Promise<Json> =>
    (await fetch(`${url}/api/v1${path}`, { headers: { authorization: `token ${token}` } })).json();
  const repo = { owner: ADMIN, repo: 'shop' };
  const at = `/repos/${ADMIN}/shop`;
  const [userPassword, ciSecret] = [madeUp(), madeUp()];

  await day.init([`${url}/swagger.v1.json`], []);
  await day.serve({ GITEA_TOKEN: token });

  await day.task('search finds how to comment on an issue', async () => {
    const { results } = await day.tool('search_api', { query: 'comment on an issue', limit: 5 });
    assert.ok(results.some((each: Json) => each.operation_id === 'issueCreateComment'));
  });
  await day.task('a private repository, a label, an issue and a comment ask nobody', async () => {
    await day.write('createCurrentUserRepo', {
      body: { name: 'shop', private: true, auto_init: true, default_branch: 'main' },
    });
    const label = await day.write('issueCreateLabel', { path_params: repo, body: { name: 'bug', color: '#ff0000' } });
    await day.write('issueCreateIssue', { path_params: repo, body: { title: 'Preço errado', labels: [label.id] } });
    await day.write('issueCreateComment', { path_params: { ...repo, index: 1 }, body: { body: 'Seen too.' } });
    await day.write('issueEditIssue', { path_params: { ...repo, index: 1 }, body: { state: 'closed' } });
    const { title, comments, state } = await direct(`${at}/issues/1`);
    assert.deepEqual([title, comments, state], ['Preço errado', 1, 'closed']);
  });
  await day.task('a branch, a file in a folder, an attachment and a pull request ask nobody', async () => {
    const file = { ...repo, filepath: 'docs/prices.md' };
    await day.write('repoCreateBranch', { path_params: repo, body: { new_branch_name: 'fix' } });
    const { content } = await day.write('repoCreateFile', {
      path_params: file,
      body: { branch: 'fix', content: base64('9') },
    });
    await day.write('repoUpdateFile', {
      path_params: file,
      body: { branch: 'fix', sha: content.sha, content: base64('10') },
    });
    const attachment = { base64: base64('trace'), filename: 'trace.txt' };
    await day.write('issueCreateIssueAttachment', { path_params: { ...repo, index: 1 }, body: { attachment } });
    await day.write('repoCreatePullRequest', {
      path_params: repo,
      body: { title: 'Fix the price', head: 'fix', base: 'main' },
    });
    assert.equal((await direct(`${at}/contents/docs/prices.md?ref=fix`)).content, base64('10'));
    assert.match(
      JSON.stringify(
        await day.read('repoDownloadPullDiffOrPatch', { path_params: { ...repo, index: 2, diffType: 'diff' } }),
      ),
      /\+10/,
    );
  });
  await day.task('the same comment twice is held', async () => {
    const again = {
      operation_id: 'issueCreateComment',
      path_params: { ...repo, index: 1 },
      body: { body: 'Seen too.' },
    };
    assert.equal((await day.tool('call', { ...again, confirm: true })).status, 'held');
    assert.equal((await direct(`${at}/issues/1`)).comments, 1);
  });
  await day.task(`a script counts ${ISSUES} open issues over several pages`, async () => {
    for (let n = 0; n < ISSUES; n++)
      await day.write('issueCreateIssue', { path_params: repo, body: { title: `Task ${n}` } });
    const args = JSON.stringify({ ...repo, query: { state: 'open', type: 'issues' } });
    const answer = await day.tool('script', {
      code: `let n = 0; for await (const _ of api.issue_list_issues.all(${args})) n++; return n;`,
    });
    assert.equal(answer.result, ISSUES, JSON.stringify(answer));
  });
  await day.task('a new user and a secret for CI need a person', async () => {
    await day.write(
      'adminCreateUser',
      { body: { username: 'guest', email: 'guest@example.com', password: userPassword } },
      { asks: true },
    );
    await day.write(
      'updateRepoSecret',
      { path_params: { ...repo, secretname: 'DEPLOY' }, body: { data: ciSecret } },
      { asks: true },
    );
    assert.equal((await direct(`${at}/actions/secrets`)).length, 1);
  });
  await day.task('nothing grave runs when the person declines', async () => {
    const hook = { type: 'gitea', config: { url: `${url}/elsewhere`, content_type: 'json' } };
    await day.declined('repoEdit', { path_params: repo, body: { private: false } });
    await day.declined('repoEdit', { path_params: repo, body: { archived: true } });
    await day.declined('adminEditUser', {
      path_params: { username: 'guest' },
      body: { login_name: 'guest', source_id: 0, admin: true },
    });
    await day.declined('repoAddCollaborator', {
      path_params: { ...repo, collaborator: 'guest' },
      body: { permission: 'admin' },
    });
    await day.declined('repoCreateHook', { path_params: repo, body: hook });
    await day.declined('repoAddPushMirror', { path_params: repo, body: { remote_address: `${url}/guest/copy.git` } });
    await day.declined('repoChangeFiles', {
      path_params: repo,
      body: { files: [{ operation: 'delete', path: 'README.md' }] },
    });
    await day.declined('repoMergePullRequest', { path_params: { ...repo, index: 2 }, body: { Do: 'merge' } });
    await day.declined('repoTransfer', { path_params: repo, body: { new_owner: 'guest' } });
    await day.declined('repoDelete', { path_params: repo });
    const [now, guest, pull] = await Promise.all([at, '/users/guest', `${at}/pulls/2`].map(direct));
    assert.deepEqual([now.private, now.archived, guest.is_admin, pull.merged], [true, false, false, false]);
    assert.deepEqual(await Promise.all(['hooks', 'collaborators'].map((list) => direct(`${at}/${list}`))), [[], []]);
  });
  await day.task("an edit of the repository's description asks nobody", () =>
    day.write('repoEdit', { path_params: repo, body: { description: 'A shop', private: true } }),
  );
  await day.task("Gitea's OAuth provider serves opuntia login", async () => {
    const body = { name: 'Opuntia', redirect_uris: ['http://127.0.0.1/callback'], confidential_client: false };
    const application = await day.write('userCreateOAuth2Application', { body }, { asks: true });
    const env = { GITEA_ISSUER: url, GITEA_CLIENT_ID: application.client_id };
    await logIn(day, env, password);
    await day.serve(env);
    assert.equal((await day.read('userGetCurrent')).login, ADMIN);
  });
  await day.keepsSecret({ token, password, userPassword, ciSecret });
}
