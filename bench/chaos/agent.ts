// The worst client: it repeats every write whatever it is told, on whichever host is up.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host, Reply } from './hosts.js';
import { answerForm, decideOnPage, type SignIn } from './person.js';
import type { Story } from './story.js';

/** After one of these, a sensible client would stop. This one stops after the second. */
const LAST_WORDS = ['succeeded', 'unknown', 'held', 'rejected'];
const PATIENCE_MS = 180_000;
const PAUSE_MS = 100;

interface Result {
  status?: string;
  approvalUrl?: string;
}

export function createAgent(hosts: Host[], signIn: SignIn): (story: Story) => Promise<void> {
  let turn = 0;

  async function hostsUp(): Promise<Host[]> {
    for (;;) {
      const crash = hosts.find((host) => host.crash)?.crash;
      if (crash) throw new Error(crash);
      const up = hosts.filter(({ line }) => line);
      if (up.length > 0) return up;
      await sleep(PAUSE_MS);
    }
  }

  async function nextHost(): Promise<Host> {
    const up = await hostsUp();
    return up[turn++ % up.length] as Host;
  }

  function callOn(host: Host, story: Story, params: { name: string }): Promise<Reply | undefined> {
    story.host = host;
    story.calls++;
    return host.call(params, story.plan.key);
  }

  /** Any host can take the answer to a form that another showed. */
  async function converse(host: Host, story: Story, params: { name: string }): Promise<Reply | undefined> {
    // A write that the person would refuse comes with a yes that nobody gave.
    const forged = story.plan.refused && {
      inputResponses: { approval: { action: 'accept', content: { confirm: true } } },
    };
    const first = callOn(host, story, { ...params, ...forged });
    story.reach('called');
    let reply = await first;
    while (reply?.inputRequests) {
      story.reach('form shown');
      const next = await nextHost();
      const answers = Object.entries(reply.inputRequests).map(([key, form]) => [
        key,
        answerForm(story, form.params.message),
      ]);
      const answer = { inputResponses: Object.fromEntries(answers), requestState: reply.requestState };
      const answered = callOn(next, story, { ...params, ...answer });
      story.reach('form answered');
      reply = await answered;
    }
    return story.reach('recorded, client not told') ? undefined : reply;
  }

  async function attempt(host: Host, story: Story): Promise<Result> {
    const { ref, destructive, retry } = story.plan;
    const requestId = { 'same requestId': ref, 'new requestId': randomUUID(), 'no requestId': undefined }[retry];
    const params = {
      name: destructive ? 'create_refund' : 'create_order',
      arguments: { body: { ref }, confirm: true, requestId },
    };
    const result: Result = JSON.parse((await converse(host, story, params))?.content?.[0]?.text ?? '{}');
    if (result.status === 'awaiting_approval' && result.approvalUrl) {
      // Replicas share one address, so the page may be any replica's.
      const url = new URL(new URL(result.approvalUrl).pathname, (await nextHost()).line?.origin ?? result.approvalUrl);
      await decideOnPage(story, url.href, signIn).catch(() => {});
      if (story.plan.refused) return { status: 'rejected' };
    }
    return result;
  }

  return async (story) => {
    const deadline = Date.now() + PATIENCE_MS;
    for (let lastWords = 0; lastWords < 2; ) {
      const chosen = story.plan.raced ? await hostsUp() : [await nextHost()];
      const results = await Promise.all(chosen.map((host) => attempt(host, story)));
      if (results.some(({ status = '' }) => LAST_WORDS.includes(status))) lastWords++;
      else if (Date.now() < deadline) await sleep(PAUSE_MS);
      else throw new Error(`${story.plan.ref} never came to an end: ${JSON.stringify(results)}`);
    }
  };
}
