// The studio of examples/studio, in TypeScript. It needs no library of Allot's.
//
//   allot dev
//   allot apply examples/studio/studio.yaml
//   cd examples/studio-ts && npm ci && npm start
import { parseArgs } from 'node:util';
import { Client } from '@temporalio/client';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { playCrew } from './crew';
import type { Produce } from './pipeline';

const taskQueue = 'studio';

async function main(): Promise<void> {
  const { values: flags } = parseArgs({
    options: {
      workspace: { type: 'string', default: 'default' },
      episode: { type: 'string', default: `ep-${Date.now()}` },
      'by-hand': { type: 'boolean', default: false }, // leave the stages for you to complete
    },
  });
  Runtime.install({ logger: new DefaultLogger('ERROR') });
  const connection = await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS });
  const client = new Client({ connection });
  const worker = await Worker.create({ connection, taskQueue, workflowsPath: require.resolve('./pipeline') });

  const pipeline = await client.workflow.start<typeof Produce>('Produce', {
    taskQueue,
    workflowId: `studio/${flags.episode}`,
    args: [{ workspace: flags.workspace, id: flags.episode, title: 'The Night Train', genre: 'drama' }],
  });
  console.log(`Producing ${flags.episode}. Follow it with: allot timeline ${flags.episode}`);
  const ended = new AbortController();
  const crew = flags['by-hand'] ? undefined : playCrew(client, pipeline.workflowId, ended.signal);
  const credits = await worker.runUntil(pipeline.result());
  console.log(credits.join('\n'));
  ended.abort();
  await crew;
  await connection.close();
}

main().catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
