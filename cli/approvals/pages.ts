// Gets the person to a signed-in approval page: a running server's or, failing that, one served from here.
import { recordedPages } from '../../runtime/approvals/address.js';
import { canOpenBrowser, openBrowser } from '../../runtime/approvals/index.js';
import { Sealer, sayHello, signInLink, TICKET_SECONDS } from '../../runtime/approvals/seal.js';
import type { CompiledApi } from '../../runtime/core/declaration/catalog.js';
import type { JournalAdmin } from '../../runtime/writes/admin.js';

const countOf = (count: number): string => (count === 1 ? '1 write' : `${count} writes`);

export interface Opened {
  store: string;
  admin: JournalAdmin;
}

export interface OwnPage {
  compiled: CompiledApi;
  baseUrl?: string;
  rules?: string;
}

async function open(sealer: Sealer, operationIds: string[]): Promise<void> {
  const link = await signInLink(sealer, operationIds.length === 1 ? operationIds[0] : undefined);
  const purpose = operationIds.length > 0 ? ` to decide on ${countOf(operationIds.length)}` : '';
  const isOpen =
    canOpenBrowser(process.env) &&
    (await openBrowser(link, process.env).then(
      () => true,
      () => false,
    ));
  console.log(
    isOpen
      ? `Opened the approval page${purpose}. If no window came up, run this again with BROWSER=none.`
      : `Sign in${purpose}. The link works once, for ${TICKET_SECONDS / 60} minutes. Never give it to an agent.\n  ${link}`,
  );
}

/** Gives the writes that no page shows. With none waiting, it opens every page that answers. */
async function openRunning({ store, admin }: Opened, operationIds: string[]): Promise<string[]> {
  const greeted = (await recordedPages(store)).map(async ({ origin }) => {
    const sealer = new Sealer(async () => admin, origin);
    return { sealer, waiting: await sayHello(sealer) };
  });
  const left = new Set(operationIds);
  for (const { sealer, waiting } of await Promise.all(greeted)) {
    const here = waiting?.filter((id) => left.delete(id));
    if (here && (here.length > 0 || operationIds.length === 0)) await open(sealer, here);
  }
  return [...left];
}

function untilInterrupted(): Promise<void> {
  // The page's own server never keeps a process alive.
  const alive = setInterval(() => {}, 60_000);
  return new Promise<void>((stop) => process.on('SIGINT', stop).on('SIGTERM', stop)).then(() => clearInterval(alive));
}

async function serveOwn(journal: Opened, operationIds: string[], { compiled, ...options }: OwnPage): Promise<void> {
  const { createServer } = await import('../../runtime/server.js');
  const server = createServer(compiled, { ...options, store: journal.store, tools: ['none'] });
  try {
    await server.approvalPage();
    const left = await openRunning(journal, operationIds);
    if (left.length > 0) {
      console.log(`No page shows ${countOf(left.length)}: the credential or base URL here is not the one that asked.`);
    }
    if (left.length === operationIds.length) return;
    const interrupted = untilInterrupted();
    console.log('Serving the page. Press Ctrl-C when you are done.');
    await interrupted;
  } finally {
    await server.close();
  }
}

export async function openPages(journal: Opened, operationIds: string[], own?: OwnPage): Promise<void> {
  const left = await openRunning(journal, operationIds);
  if (left.length === 0) return;
  if (own) return serveOwn(journal, left, own);
  console.log(
    `No page on this machine shows ${countOf(left.length)}. Ask the assistant for the link (mcp_operation gives it), ` +
      "or run `opuntia approvals <generated folder>` with the server's credential in the environment.",
  );
}
