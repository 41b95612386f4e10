// Where a worker of the command line starts.

import { parentPort } from 'node:worker_threads';
import { loadGuestBundle } from './code-cache.ts';

const { guest, cache } = loadGuestBundle();
parentPort?.once('message', (message) => {
  if (Array.isArray(message)) guest.runOnWorker(message[0], message[1], cache);
  else guest.runWorker(message);
});
