import { writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { readAsset } from '#platform/assets';
import { GUEST_THREAD_STACK_MB } from '../core/stack.ts';

// The guest runs on a worker, because only a new thread can be given a stack deep enough for it.
const worker = new Worker(new URL('cli-worker.cjs', import.meta.url), {
  resourceLimits: { stackSizeMb: GUEST_THREAD_STACK_MB },
  argv: process.argv.slice(2),
});
worker.postMessage(new WebAssembly.Module(readAsset('engine.wasm')));
worker.on('message', (exitCode: number) => process.exit(exitCode));
worker.on('error', (error) => {
  writeSync(2, `minirt: ${(error as Error).stack}\n`);
  process.exit(70);
});
