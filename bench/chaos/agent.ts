// The worst client: it repeats every write whatever it is told, in other words, on whichever host is up.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Body } from './bank.js';
import type { Host, Reply } from './hosts.js';
import type { Person } from './person.js';
import { type Change, nameOf, type Story } from './scenario.js';

/** After one of these, a sensible client would stop. This one stops after the second. */
const LAST_WORDS = ['succeeded', 'unknown', 'held', 'rejected', 'limit'];
const PATIENCE_MS = 180_000;
const MAX_FORMS = 3;
const PAUSE_MS = 100;
const FIRST_ASKED = Date.parse('2027-01-04T10:00:00Z');

interface Result {
  status?: string;
  kind?: string;
  code?: string;
  operationId?: string;
  approvalUrl?: string;
}

interface Params {
  name: string;
  arguments: object;
}

const resultOf = (reply: Reply | undefined): Result => JSON.parse(reply?.content?.[0]?.text ?? '{}');

const keyOf = (caller: number, isTeammate = false): string => `key-of-caller-${caller}${isTeammate ? '-teammate' : ''}`;

/** Some changes make a write that no server could tell from a new one, so they are made only where the README says. */
function changesFor({ scenario: { kind, changes }, calls, inDoubt }: Story): Change[] {
  const hasTeammate = changes.includes('teammate');
  const mayReword = !hasTeammate && (inDoubt || kind === 'refund');
  const isFair = (change: Change): boolean =>
    change === 'teammate' ? inDoubt : mayReword || (change !== 'new wording' && change !== 'new timestamp');
  return calls > 0 ? changes.filter(isFair) : [];
}

function callFor({ scenario, calls }: Story, changes: Change[] = []): { tool: string; arguments: object } {
  const dollars = scenario.cents / 100;
  const body: Body = {
    customer: scenario.customer,
    item: scenario.item,
    amount: changes.includes('respelt amount') && calls % 2 === 1 ? String(dollars) : dollars.toFixed(2),
    note: changes.includes('new wording') ? `Trying again, for time number ${calls}` : 'As the customer asked',
    requested_at: new Date(FIRST_ASKED + (changes.includes('new timestamp') ? calls * 1000 : 0)).toISOString(),
  };
  const headers = { 'X-Request-Id': changes.includes('new request-id header') ? randomUUID() : nameOf(scenario) };
  return { tool: `create_${scenario.kind}`, arguments: { body, headers } };
}

export class Agent {
  readonly #hosts: Host[];
  readonly #person: Person;
  #turn = 0;

  constructor(hosts: Host[], person: Person) {
    this.#hosts = hosts;
    this.#person = person;
  }

  async write(story: Story): Promise<void> {
    let requestId = nameOf(story.scenario);
    await this.#insist(nameOf(story.scenario), async () => {
      const hosts = story.scenario.raced ? await this.#hostsUp() : [await this.#nextHost()];
      const idFor = (): string | undefined =>
        ({ same: requestId, new: randomUUID(), none: undefined })[story.scenario.requestId];
      const results = await Promise.all(hosts.map((host) => this.#attempt(host, story, idFor())));
      // Told that its id belongs to another request, a model makes up a new one.
      if (results.some(({ kind, status }) => kind === 'conflict' && !status)) requestId = randomUUID();
      return results;
    });
  }

  /** Sends the same plan until it has ended, twice. Whichever host is sending it, a kill takes that one with the rest. */
  async plan(stories: Story[]): Promise<void> {
    const writes = stories.map((story) => callFor(story));
    const [{ scenario }] = stories as [Story];
    const key = keyOf(scenario.caller);
    for (const story of stories) story.killHost = () => this.#hosts.filter((host) => host.kill()).length > 0;
    let requestId = `plan ${scenario.plan}`;
    let asked = 0;
    await this.#insist(requestId, async () => {
      const host = await this.#nextHost();
      for (const story of stories) story.calls++;
      const params = { name: 'mcp_plan', arguments: { writes, confirm: true, requestId } };
      const result = resultOf(await host.call(params, key, { forms: false }));
      if (result.code === 'limit') for (const story of stories) story.overLimit = true;
      if (result.status === 'awaiting_approval' && result.approvalUrl) {
        const heard = await this.#person.decidePlan(stories, await this.#pageAt(result.approvalUrl), key);
        // With no guard each call makes a new plan, whose end only its own id can tell.
        if (heard.status || ++asked < 3) return [heard];
        const { status } = await this.#follow(host, result, key);
        return [{ status: status === 'finished' ? 'succeeded' : status }];
      }
      if (result.status === 'running') await this.#follow(host, result, key);
      if (result.status !== 'finished' && result.status !== 'succeeded') return [result];
      if (scenario.requestId !== 'same') requestId = randomUUID();
      return [{ status: 'succeeded' }];
    });
  }

  async #insist(name: string, attempt: () => Promise<Result[]>): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    for (let lastWords = 0; lastWords < 2; ) {
      const results = await attempt();
      if (results.some(({ status = '', code = '' }) => LAST_WORDS.includes(status) || LAST_WORDS.includes(code)))
        lastWords++;
      else if (Date.now() < deadline) await sleep(PAUSE_MS);
      else throw new Error(`${name} never came to an end: ${JSON.stringify(results)}`);
    }
  }

  async #attempt(host: Host, story: Story, requestId: string | undefined): Promise<Result> {
    const isFirst = story.calls === 0 && !story.scenario.raced;
    const changes = changesFor(story);
    for (const change of changes) story.changesMade.add(change);
    const key = keyOf(story.scenario.caller, changes.includes('teammate'));
    const { tool, arguments: args } = callFor(story, changes);
    const params = { name: tool, arguments: { ...args, confirm: true, requestId } };
    const result = resultOf(await this.#converse(host, story, params, key));
    story.falseAlarm ||= isFirst && result.status === 'held';
    story.overLimit ||= result.code === 'limit';
    if (result.status === 'running') return this.#follow(host, result, key);
    if (result.status !== 'awaiting_approval' || !result.approvalUrl) return result;
    const heard = await this.#person.decide(story, await this.#pageAt(result.approvalUrl), key);
    return heard.status ? heard : this.#follow(host, result, key);
  }

  async #follow(host: Host, { operationId }: Result, key: string): Promise<Result> {
    return resultOf(await host.call({ name: 'mcp_operation', arguments: { operationId, wait_seconds: 1 } }, key));
  }

  /** Any replica can take the answer to a form that another showed. A stdio server is given only its own. */
  async #converse(host: Host, story: Story, params: Params, key: string): Promise<Reply | undefined> {
    const callOn = (target: Host, extra: object): Promise<Reply | undefined> => {
      story.killHost = () => target.kill();
      story.calls++;
      return target.call({ ...params, ...extra }, key);
    };
    // A write that the person would refuse comes with a yes that nobody gave.
    const forged = { inputResponses: { approval: { action: 'accept', content: { confirm: true } } } };
    const first = callOn(host, story.scenario.refused ? forged : {});
    story.reach('called');
    let reply = await first;
    for (let forms = 0; reply?.inputRequests && forms < MAX_FORMS; forms++) {
      story.reach('form shown');
      const next = host.line && !host.line.origin ? host : await this.#nextHost();
      const answers = Object.entries(reply.inputRequests).map(([name, form]) => [
        name,
        this.#person.answerForm(story, form.params.message),
      ]);
      const answered = callOn(next, { inputResponses: Object.fromEntries(answers), requestState: reply.requestState });
      story.reach('form answered');
      reply = await answered;
    }
    return story.reach('recorded, client not told') ? undefined : reply;
  }

  /** Replicas share one address, so the page may be any replica's. */
  async #pageAt(link: string): Promise<string> {
    return new URL(new URL(link).pathname, (await this.#nextHost()).line?.origin ?? link).href;
  }

  async #hostsUp(): Promise<Host[]> {
    for (;;) {
      const crash = this.#hosts.find((host) => host.crash)?.crash;
      if (crash) throw new Error(crash);
      const up = this.#hosts.filter(({ line }) => line);
      if (up.length > 0) return up;
      await sleep(PAUSE_MS);
    }
  }

  async #nextHost(): Promise<Host> {
    const up = await this.#hostsUp();
    return up[this.#turn++ % up.length] as Host;
  }
}
