// The parts of the host that tools use, put together. Each heavy one loads when a call first needs it.
import { dirname, join } from 'node:path';
import { ApiClient, type ApiClientOptions } from '../api/client.js';
import type { Connection } from '../api/connection.js';
import { readVariable } from '../api/credential.js';
import type { Target } from '../api/target.js';
import { lazy } from '../core/async.js';
import type { ApiSettings } from '../core/declaration/api.js';
import type { CompiledApi } from '../core/declaration/catalog.js';
import type { Log } from '../core/log.js';
import { Refusal } from '../core/result.js';
import type { Extension } from '../extend.js';
import type { History } from '../history/history.js';
import { defaultStore } from '../journal/store.js';
import type { PlanService } from '../plans/service.js';
import type { Rules } from '../rules/rules.js';
import type { CallOptions, Write } from '../scripts/context.js';
import type { Scripts } from '../scripts/service.js';
import type { WriteService } from '../writes/service.js';
import type { ApprovalLinks, WriteState } from '../writes/types.js';
import { type CallReport, Operations } from './operations.js';

export interface ServiceOptions {
  readOnly?: boolean;
  /** The owner's rules file. By default, the one that `<NAME>_RULES` names. */
  rules?: string;
  /** Names of groups and tools. All others are denied. */
  allow?: string[];
  /** The journal: a SQLite file or a `postgres://` URL. By default, a file in the user's data folder. */
  store?: string;
  /** `page` never uses a form. `client` leaves the approval of destructive writes to the client's own prompt. */
  approvals?: 'server' | 'page' | 'client';
  /** How long the API has to answer one request. */
  timeoutMs?: number;
}

interface Settings extends ServiceOptions {
  target: Target;
  connection: Connection;
  logins?: ApiClientOptions['logins'] & { close(): Promise<void> };
  env: NodeJS.ProcessEnv;
  log: Log;
  isSandbox: boolean;
}

/** Told of what happens, where there are metrics. */
export interface Observer {
  called(report: CallReport): void;
  settled(state: WriteState): void;
}

async function loadRules({ catalog }: CompiledApi, { rules, allow, env }: Settings): Promise<Rules | undefined> {
  const file = rules ?? readVariable(catalog.api, env, 'RULES');
  if (file === undefined && !allow) return undefined;
  return new (await import('../rules/rules.js')).Rules(catalog, { file, allow });
}

export class Services {
  readonly api: ApiSettings;
  readonly log: Log;
  readonly client: ApiClient;
  readonly operations: Operations;
  /** The transport sets these three as it starts to serve. */
  links?: ApprovalLinks;
  isHosted = false;
  observer?: Observer;
  readonly #clientOptions: ApiClientOptions;
  #writes: WriteService | undefined;
  #scripts: Scripts | undefined;
  #isClosing = false;

  /** Throws a `UsageError` for rules or an extension that cannot work. */
  static async open(compiled: CompiledApi, settings: Settings): Promise<Services> {
    const { loadExtension } = compiled;
    const extension = loadExtension && (await (await import('./extension.js')).loadExtension(loadExtension));
    return new Services(compiled, settings, await loadRules(compiled, settings), extension);
  }

  private constructor(
    compiled: CompiledApi,
    readonly settings: Settings,
    readonly rules: Rules | undefined,
    readonly extension: Extension | undefined,
  ) {
    const { api, tools, disabled } = compiled.catalog;
    const { target, connection, logins, log, timeoutMs, readOnly = false, isSandbox } = settings;
    this.api = api;
    this.log = log;
    this.#clientOptions = {
      connection,
      logins,
      api,
      target,
      log,
      timeoutMs,
      routes: [...tools, ...disabled],
      whoami: `${api.name}_whoami`,
      hide: rules?.hide,
      signRequest: extension?.signRequest,
      credential: isSandbox ? undefined : extension?.credential,
    };
    this.client = new ApiClient(this.#clientOptions);
    this.operations = new Operations(compiled, { client: this.client, readOnly, rules, report: this.report });
  }

  /** Logs and counts a tool call, or a read that a script or the host made. */
  readonly report = (report: CallReport): void => {
    this.observer?.called(report);
    const { tool, operation, outcome, caller, operationId, httpStatus, seconds } = report;
    const fields = {
      tool,
      operation,
      outcome,
      caller: caller.label,
      operationId,
      httpStatus,
      ms: Math.round(seconds * 1000),
    };
    if (outcome !== 'question') this.log.info(fields, tool ? 'call' : 'read');
  };

  /** A read never opens the journal. */
  readonly writes = async (): Promise<WriteService> => this.#whileOpen(await this.#loadWrites());

  readonly plans = async (): Promise<PlanService> => this.#whileOpen(await this.#loadPlans());

  readonly history = async (): Promise<History> => {
    const { History } = await import('../history/history.js');
    return new History(await this.writes(), this.operations.catalog, this.rules?.hide);
  };

  readonly scripts = async (): Promise<Scripts> => this.#whileOpen(await this.#loadScripts());

  readonly createPlan = async (writes: Write[], { caller, ...options }: CallOptions): Promise<object> => {
    this.operations.refuseWhenReadOnly('plan.add');
    return (await this.plans()).create(writes, caller, options);
  };

  urlFor(place: string): Promise<string> {
    return (this.links as ApprovalLinks).urlFor(place);
  }

  /** Refuses new work, and waits for the writes in flight. */
  async finish(): Promise<void> {
    this.#isClosing = true;
    await Promise.all([this.#scripts?.close(), this.settings.logins?.close()]);
    await this.#writes?.close();
  }

  #whileOpen<Service>(service: Service): Service {
    if (this.#isClosing) throw new Refusal('server', ...this.operations.messages.shuttingDown);
    return service;
  }

  readonly #loadWrites = lazy(async () => {
    const { WriteService } = await import('../writes/service.js');
    const { client, log, rules, extension } = this;
    const { catalog, prepare, read, declaration, adviceFor } = this.operations;
    const { store, env, approvals = 'server', isSandbox } = this.settings;
    this.#writes = new WriteService({
      catalog,
      client,
      prepare,
      read,
      declaration,
      store,
      env,
      approvals,
      log,
      rules,
      adviceFor,
      ...(extension && (await import('./extension.js')).writeHooksOf(extension, catalog, this.#clientOptions)),
      links: this.links as ApprovalLinks,
      epoch: isSandbox ? crypto.randomUUID() : undefined,
      onSettled: ({ state }) => this.observer?.settled(state),
    });
    return this.#writes;
  });

  readonly #loadPlans = lazy(async () => {
    const { PlanService } = await import('../plans/service.js');
    return new PlanService(await this.writes(), this.operations);
  });

  readonly #loadScripts = lazy(async () => {
    const { Scripts } = await import('../scripts/service.js');
    const { api, operations, createPlan, log } = this;
    const { env, target } = this.settings;
    this.#scripts = new Scripts({
      operations,
      createPlan,
      log,
      timeZone: target.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
      exportFolder: readVariable(api, env, 'EXPORT_DIR') ?? join(dirname(defaultStore(api.name)), 'exports'),
      urlOfFile: this.isHosted ? (path) => this.urlFor(`files/${path}`) : undefined,
    });
    return this.#scripts;
  });
}
