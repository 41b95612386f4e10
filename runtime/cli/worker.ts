// Where a worker of the command line starts.

import { parentPort } from 'node:worker_threads';
import { loadGuestBundle } from './code-cache.ts';

const { guest, cache } = loadGuestBundle();
parentPort?.once('message', ([job, engine]) => guest.runOnWorker(job, engine, cache));
