import type { Command } from 'commander';
import { examples } from '../program.js';
import { numberFrom } from '../serve-options.js';

export function registerSandbox(program: Command): void {
  program
    .command('sandbox')
    .summary("run a local stand-in for Cakto's API")
    .description("Run a local stand-in for Cakto's API, and print its address and credentials")
    .option('--port <port>', 'the port on 127.0.0.1 (default: any free one)', numberFrom(0, 65_535))
    .option('--orders <count>', 'a large account with this many orders', numberFrom(1000, 200_000))
    .addHelpText('after', examples('opuntia sandbox --port 4010', 'opuntia sandbox --orders 20000'))
    .action(async (options: { port?: number; orders?: number }) => {
      const { startSandbox } = await import('../../sandbox/index.js');
      const stopped = new Promise((stop) => process.once('SIGINT', stop).once('SIGTERM', stop));
      const { url, credential, close } = await startSandbox(options);
      const settings = {
        BASE_URL: url,
        ENV: 'staging',
        CLIENT_ID: credential.clientId,
        CLIENT_SECRET: credential.clientSecret,
      };
      console.error(`The sandbox is at ${url}, and forgets its data on Ctrl+C. To point a server at it, set:\n`);
      console.log(
        Object.entries(settings)
          .map(([name, value]) => `CAKTO_${name}=${value}`)
          .join('\n'),
      );
      await stopped;
      await close();
    });
}
