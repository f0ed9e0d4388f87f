import { heading, say } from './narrator.js';
import { SCENES } from './scenes.js';
import { onStage } from './stage.js';

await onStage(async (stage) => {
  const { tools } = await stage.client.listTools();
  await heading("Opuntia: Cakto's API as an MCP server");
  say(`A real MCP client, on protocol ${stage.client.getNegotiatedProtocolVersion()}, sees ${tools.length} tools.`);
  say('Behind the server is a local sandbox with made-up data. The server answers in Portuguese, as Cakto does.');

  for (const [index, [title, play]] of SCENES.entries()) {
    await heading(`${index + 1}. ${title}`);
    await play(stage);
  }

  await heading('Every ✓ above was checked.');
  say('To try it with your own client, run `make serve` and connect to http://127.0.0.1:3333/mcp.');
});
