// The main thread of the command line. The guest runs on a worker, because only a new thread can be given a stack deep
// enough for it. That takes a while to boot, so it is started first and the rest is done meanwhile.

import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import { readAsset } from '#platform/assets';
import { SERIALIZATION_VARIABLE } from '#platform/channel';
import { serveWorker } from '#platform/main-thread';
import manifest from '../../package.json' with { type: 'json' };
import { GUEST_THREAD_STACK_MB } from '../core/stack.ts';
import {
  type CommandLine,
  environmentWords,
  helpText,
  parseCommandLine,
  USAGE_ERROR,
  UsageError,
} from './arguments.ts';
import { compileEngine } from './tiering.ts';
import type { Job } from './worker.ts';

const INTERNAL_ERROR = 70;

/** Kept for the next guest that `process.execve` starts. */
let engine: WebAssembly.Module | undefined;

/** What the process that started this one asked for by other means than arguments. */
function flagsFromParent(): CommandLine['flags'] {
  const flags: CommandLine['flags'] = {};
  if (process.connected) flags.channel = process.env[SERIALIZATION_VARIABLE] ?? 'json';
  delete process.env[SERIALIZATION_VARIABLE];
  if (!/(^|[/\\])node(js|\.exe)?$/.test(process.argv0)) flags.argv0 = process.argv0;
  return flags;
}

function run(commandLine: CommandLine): void {
  const worker = new Worker(new URL('cli-worker.cjs', import.meta.url), {
    resourceLimits: { stackSizeMb: GUEST_THREAD_STACK_MB },
    env: SHARE_ENV,
    trackUnmanagedFds: false,
    // Otherwise Node opens this thread's streams, which takes time and makes the descriptors non-blocking.
    stdout: true,
    stderr: true,
  });
  engine ??= compileEngine(readAsset('engine.wasm'));
  const flags = { ...commandLine.flags, ...flagsFromParent() };
  worker.postMessage({ ...commandLine, flags, module: engine, execPath: fileURLToPath(import.meta.url) } satisfies Job);
  serveWorker(worker, start);
  worker.stdout.on('data', (bytes) => writeSync(1, bytes));
  worker.stderr.on('data', (bytes) => writeSync(2, bytes));
  worker.on('error', (error) => {
    writeSync(2, `minirt: ${(error as Error).stack}\n`);
    process.exit(INTERNAL_ERROR);
  });
}

function start(args: string[]): void {
  try {
    const commandLine = parseCommandLine(args, environmentWords(process.env.NODE_OPTIONS));
    if (args[0] === 'compare') createRequire(import.meta.url)('./compare.cjs');
    else if (commandLine.flags.help) writeSync(1, helpText());
    else if (commandLine.flags.version) writeSync(1, `v${manifest.version}\n`);
    else run(commandLine);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    writeSync(2, `minirt: ${error.message}\n`);
    process.exitCode = USAGE_ERROR;
  }
}

start(process.argv.slice(2));
