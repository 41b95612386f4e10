/** Runs the command line's guest, on the main thread or on a worker. */

import { resolve } from 'node:path';
import { readAsset } from '#platform/assets';
import { steadyTime } from '#platform/clock';
import { ctrlCForMainThread, ctrlCForWorker } from '#platform/ctrl-c';
import { serveThisThread, tellMainThread } from '#platform/main-thread';
import { kindOfDescriptor, realStdio } from '#platform/stdio';
import { guestStackBytes } from '#platform/threads';
import { afterWaitingCalls, hasWaitingCalls } from '#platform/waiting-calls';
import { Library } from '../code/library.ts';
import type { Coded, Halt } from '../core/errors.ts';
import { limitReached, NO_LIMITS } from '../core/limits.ts';
import { traced } from '../core/trace.ts';
import { REAL_WORLD } from '../core/world.ts';
import { Engine } from '../engine/engine.ts';
import { bootstrap } from '../guest/bootstrap.ts';
import { Exit, Guest } from '../guest/guest.ts';
import { MAIN_THREAD_STACK_BYTES } from '../platform/stack.ts';
import { USAGE_ERROR } from '../process/arguments.ts';
import type { CtrlC } from '../process/ctrl-c.ts';
import type { CodeCache } from './code-cache.ts';
import { type Job, loadEngine, obey, reportOwnFault } from './command.ts';
import { openCompileCache } from './compile-cache.ts';
import { listDenials } from './denials.ts';
import { commaWarnings, filesFor, grantsFor, limitsFor, variablesFor } from './permissions.ts';
import { profileToFile } from './profile.ts';
import { refusalsTo, witnessFor } from './refusals.ts';
import { prepareCompiler, withFullBudget } from './tiering.ts';
import { tracerFor } from './traces.ts';
import { mainThread, serveWorker, type WorkerJob } from './workers.ts';

interface Thread {
  module: WebAssembly.Module;
  cache: CodeCache;
  stackBytes: number;
  ctrlC: CtrlC;
}

/** How long after `--timeout` a guest that is stuck in a system call, such as a read of its input, is killed. */
const TIMEOUT_GRACE_MS = 1000;

/** How long after a limit an asynchronous call, such as the opening of a FIFO, may hold up the exit. */
const WAITING_CALL_GRACE_MS = 100;

/** With no other guest to keep secrets from, `Math.random` will do as a seed, and Node's `crypto` need not load. */
const WORLD = { ...REAL_WORLD, randomWord: () => Math.random() * 2 ** 32 };

/** The module of `lib/internal/main` that does what the command line asks. */
function mainFor({ flags, operands }: Job, script: string | undefined): string {
  if (flags.test) return 'test';
  if (flags.watch) return 'watch';
  if (flags.run !== undefined) return 'package_script';
  if (flags.interactive && script === undefined) return 'repl';
  if (flags.eval !== undefined) return 'eval';
  if (flags.check) return 'check';
  if (script !== undefined) return 'run_file';
  return operands.length === 0 && kindOfDescriptor(0) === 'terminal' ? 'repl' : 'stdin';
}

function scriptOf({ flags, operands: [first] }: Job): string | undefined {
  const takesScript = (flags.eval ?? flags.test ?? flags.watch ?? flags.run) === undefined;
  return !takesScript || first === undefined || first === '-' ? undefined : resolve(first);
}

function exit(reason: Halt, cache: CodeCache, report: (() => void) | undefined): void {
  try {
    cache.save();
    report?.();
    if (reason instanceof Exit) return;
    const message = reason.message.replace('limits.timeMs', '--timeout').replace('limits.memoryMb', '--memory');
    realStdio.write(2, `minirt: ${reason.code}: ${message}\n`);
  } finally {
    const leave = () => tellMainThread('exit', reason instanceof Exit ? reason.exitCode : 1);
    if (!hasWaitingCalls()) leave();
    else {
      // An exit would block the main thread, which must stay free to kill the process.
      if (!(reason instanceof Exit)) tellMainThread('killAfter', WAITING_CALL_GRACE_MS, '');
      afterWaitingCalls().then(leave);
    }
  }
}

function start(job: Job, { module, cache, stackBytes, ctrlC }: Thread): void {
  const { flags, operands } = job;
  const script = scriptOf(job);
  const limits = limitsFor(flags);
  const library = new Library(readAsset);
  const witness = witnessFor(flags.permission === true);
  const report = witness.denials && listDenials(witness.denials, (text) => realStdio.write(2, text));
  if (witness.log !== undefined && flags.permission) flags['watch-variables'] = true;
  for (const warning of commaWarnings(flags)) realStdio.write(2, warning);
  const tracer = tracerFor(flags);
  const engine = traced(tracer, 'boot', 'create an engine', () => withFullBudget(() => new Engine(module)));
  if (flags['no-snapshot']) bootstrap(engine, library, tracer);
  else traced(tracer, 'boot', 'restore the heap image', () => engine.restore(readAsset('image.bin')));
  const fileSystem = filesFor(flags, script);
  const env = new Guest(engine, {
    library,
    compileCache: flags.permission ? undefined : openCompileCache(library),
    launch: {
      argv: [job.execPath, ...(script === undefined ? operands : [script, ...operands.slice(1)])],
      execArgv: job.execArgv,
      env: variablesFor(flags),
      cwd: process.cwd(),
      timeZone: undefined,
      flags,
    },
    grants: { ...grantsFor(flags), onRefusal: refusalsTo(witness) },
    tracer,
    ctrlC,
    limits,
    stdio: realStdio,
    fileSystem,
    openThread: (guest) => mainThread(guest, { module, fileSystem, witness }),
    stackBytes,
    world: WORLD,
    onEnd(reason) {
      writeProfile?.();
      exit(reason, cache, report);
    },
  });
  const writeProfile = profileToFile(env);
  prepareCompiler(engine);
  if (limits.timeMs + TIMEOUT_GRACE_MS < 2 ** 31) {
    // Here the limit covers the whole run, waiting included.
    env.budget.callDeadline = steadyTime() + limits.timeMs;
    setTimeout(() => env.end(limitReached(limits, 'timeMs')), limits.timeMs);
    const notice = 'minirt: ERR_MINIRT_TIME_LIMIT: The program was killed in a system call (--timeout)\n';
    tellMainThread('killAfter', limits.timeMs + TIMEOUT_GRACE_MS, notice);
  }
  traced(tracer, 'boot', 'hand over to the program', () => {});
  env.runTurn(() => traced(tracer, 'callback', 'main script', () => env.start(mainFor(job, script))));
}

function run(job: Job, thread: Thread): void {
  try {
    start(job, thread);
  } catch (error) {
    if ((error as Coded).code !== 'ERR_INVALID_ARG_VALUE') throw error;
    realStdio.write(2, `minirt: ${(error as Coded).message}\n`);
    tellMainThread('exit', USAGE_ERROR);
  }
}

export const runOnWorker = (job: Job, module: WebAssembly.Module, cache: CodeCache): void =>
  run(job, { module, cache, stackBytes: guestStackBytes(), ctrlC: ctrlCForWorker() });

/** Runs a guest that another has started with `new Worker()`. */
export function runWorker(job: WorkerJob): void {
  serveWorker(job, (options, memoryMb) => {
    const { flags } = options.launch;
    const library = new Library(readAsset);
    const engine = new Engine(job.family.module);
    engine.restore(readAsset('image.bin'));
    const guest = new Guest(engine, {
      ...options,
      onEnd(reason) {
        writeProfile?.();
        options.onEnd(reason);
      },
      library,
      compileCache: flags.permission ? undefined : openCompileCache(library),
      grants: { ...grantsFor(flags), onRefusal: refusalsTo(job.family.witness) },
      limits: { ...NO_LIMITS, memoryMb },
      stdio: realStdio,
      stackBytes: guestStackBytes(),
      world: WORLD,
    });
    const writeProfile = profileToFile(guest, job.start.threadId);
    return guest;
  });
}

/** `restart` runs the command line that `process.execve` puts in this one's place. */
export function startOnMainThread(args: string[], cache: CodeCache, restart: (args: string[]) => void): void {
  obey(args, (job) => {
    process.on('uncaughtException', reportOwnFault);
    serveThisThread(restart);
    run(job, {
      module: loadEngine(),
      cache,
      stackBytes: MAIN_THREAD_STACK_BYTES,
      ctrlC: ctrlCForMainThread,
    });
  });
}
