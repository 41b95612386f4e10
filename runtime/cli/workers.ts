/** The command line's workers, each on a real thread. Node's own ports carry their messages. */
import { join } from 'node:path';
import type { BroadcastChannel, MessagePort } from 'node:worker_threads';
import { builtin } from '#platform/builtin';
import { steadyTime } from '#platform/clock';
import type { Env } from '../../builtins/env.ts';
import { addUsage, type Message, Port, priceOf, type Usage } from '../../builtins/workers/ports.ts';
import { type Memory, newMemory } from '../../builtins/workers/shared-memory.ts';
import {
  type Cell,
  type OnExit,
  OUT_OF_MEMORY,
  Thread,
  type WaitResult,
  type WorkerStart,
} from '../../builtins/workers/thread.ts';
import { Halt } from '../core/errors.ts';
import { MB } from '../core/limits.ts';
import { Exit, type Guest, type GuestOptions } from '../guest/guest.ts';
import { GUEST_THREAD_STACK_MB } from '../platform/stack.ts';
import type { FileSystemConfig } from '../vfs/config.ts';
import type { Witness } from './refusals.ts';

/** A port on its way to another thread, with the messages that this one has already read from it. */
interface MovingPort {
  native: MessagePort | undefined;
  messages: MovingMessage[];
}
type MovingMessage = Omit<Message, 'ports'> & { ports: MovingPort[] };

/** What all the threads of a program have in common. */
export interface Family {
  module: WebAssembly.Module;
  fileSystem: FileSystemConfig;
  witness: Witness;
  memoryMb: number;
  usage: Usage;
  words: Int32Array;
  /** The working folder, in UTF-16. */
  folder: Uint16Array;
}

export interface WorkerJob {
  family: Family;
  start: Omit<WorkerStart, 'port'> & { port: MovingPort };
  state: Int32Array;
}

/** A worker's last word. A `limit` ends the whole program. */
type Outcome = { exitCode: number; failure?: typeof OUT_OF_MEMORY } | { limit: { code: string; message: string } };

/** `folderVersion` is odd while the folder is being written. */
const Word = { lastThreadId: 0, folderVersion: 1, folderLength: 2, isOutOfMemory: 3 } as const;
const State = { isStopped: 0, isWaiting: 1, ownKb: 2 } as const;
const LONGEST_PATH = 32_768;
/** How often a guest that only computes exchanges its ordinary writes with the others. */
const EXCHANGE_MS = 20;
/** Under `--memory`, how often a thread that is blocked looks whether another has ended the program. */
const LIMIT_CHECK_MS = 1000;
const EXIT_GRACE_MS = 200;

const threads = () => builtin('worker_threads');
const sharedWords = (count: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * count));

class RealPort extends Port {
  #native: MessagePort | BroadcastChannel | undefined;
  /** Whether a sender pays for a message until it is read. It cannot know how many will hear a broadcast. */
  readonly #isPrepaid: boolean;

  constructor(usage: Usage, native: MessagePort | BroadcastChannel | undefined, messages: MovingMessage[] = []) {
    super(usage);
    this.#native = native;
    this.#isPrepaid = !(native instanceof threads().BroadcastChannel);
    this.isEnded = native === undefined;
    for (const message of messages) this.#arrive(message);
    if (native instanceof threads().BroadcastChannel) native.onmessage = (event) => this.#arrive(event.data);
    else {
      native?.on('message', (message) => this.#arrive(message));
      native?.on('close', () => {
        this.#native = undefined;
        this.end();
      });
    }
  }

  #arrive(moving: MovingMessage): void {
    const ports = moving.ports.map(({ native, messages }) => new RealPort(this.usage, native, messages));
    const message = { ...moving, ports };
    if (this.#isPrepaid) addUsage(this.usage, -priceOf(message));
    this.put(message);
  }

  #pack(message: Message, transfer: MessagePort[]): MovingMessage {
    if (this.#isPrepaid) addUsage(this.usage, priceOf(message));
    return { ...message, ports: message.ports.map((port) => (port as RealPort).leave(transfer)) };
  }

  /** Adds to `transfer` what must be transferred with the result. */
  leave(transfer: MessagePort[]): MovingPort {
    const native = this.#native as MessagePort | undefined;
    const messages: MovingMessage[] = [];
    for (let next = super.take(); next !== undefined; next = super.take()) messages.push(this.#pack(next, transfer));
    if (native !== undefined) transfer.push(native);
    this.#native = undefined;
    return { native, messages };
  }

  post(message: Message): void {
    if (this.#native === undefined) {
      for (const port of message.ports) port.close();
      return;
    }
    const transfer: MessagePort[] = [];
    (this.#native as MessagePort).postMessage(this.#pack(message, transfer), transfer);
  }

  override take(): Message | undefined {
    if (this.waiting === 0 && this.#native !== undefined) {
      const received = threads().receiveMessageOnPort(this.#native as MessagePort);
      if (received !== undefined) this.#arrive(received.message);
    }
    return super.take();
  }

  protected disconnect(): void {
    const native = this.#native as MessagePort | undefined;
    for (
      let next = native && threads().receiveMessageOnPort(native);
      next;
      next = threads().receiveMessageOnPort(native as MessagePort)
    )
      this.#arrive(next.message);
    native?.close();
    this.#native = undefined;
  }
}

class RealThread extends Thread {
  protected readonly workerBytes = 16 * MB;
  readonly #family: Family;
  readonly #state: Int32Array;
  #folder: string | undefined;
  #folderVersion = 0;
  #exchangesAt = 0;

  constructor(env: Env, family: Family, start?: WorkerStart, state = sharedWords(3)) {
    super(env, family.usage, family.memoryMb, start);
    this.#family = family;
    this.#state = state;
  }

  protected newMemory(key: string, length: number): Memory {
    return newMemory(key, length, SharedArrayBuffer);
  }

  nextThreadId(): number {
    return Atomics.add(this.#family.words, Word.lastThreadId, 1) + 1;
  }

  channel(): [Port, Port] {
    const { port1, port2 } = new (threads().MessageChannel)();
    return [new RealPort(this.usage, port1), new RealPort(this.usage, port2)];
  }

  broadcast(name: string): Port {
    return new RealPort(this.usage, new (threads().BroadcastChannel)(name));
  }

  protected startWorker(start: WorkerStart, onExit: OnExit): () => void {
    this.check();
    this.publish();
    const worker = new (threads().Worker)(join(__dirname, 'cli-worker.cjs'), {
      resourceLimits: { stackSizeMb: GUEST_THREAD_STACK_MB },
      // The flags and preloads of the Node that hosts minirt are not for this thread.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: '', NODE_V8_COVERAGE: '' },
      // Otherwise Node opens this thread's streams, which takes time and makes the descriptors non-blocking.
      stdout: true,
      stderr: true,
    });
    const state = sharedWords(3);
    const transfer: MessagePort[] = [];
    const port = (start.port as RealPort).leave(transfer);
    worker.postMessage({ family: this.#family, start: { ...start, port }, state } satisfies WorkerJob, transfer);
    let hasEnded = false;
    const finish = (outcome: Outcome) => {
      if (hasEnded) return;
      hasEnded = true;
      if ('limit' in outcome) this.env.end(new Halt(outcome.limit.code, outcome.limit.message));
      else onExit(outcome.exitCode, outcome.failure);
    };
    worker.on('message', finish).on('exit', () => {
      // It was ended in a wait, and could not settle its own account.
      if (!hasEnded) addUsage(this.usage, -1024 * (state[State.ownKb] as number));
      finish({ exitCode: 1 });
    });
    worker.on('error', ({ message }: Error) =>
      finish({ exitCode: 1, failure: { code: 'ERR_WORKER_INIT_FAILED', message } }),
    );
    return () => {
      Atomics.store(state, State.isStopped, 1);
      // Nothing else ends a wait, and all that the worker wrote before it has been published.
      if (Atomics.load(state, State.isWaiting)) worker.terminate();
      else worker.postMessage('stop');
    };
  }

  override check(): void {
    if (Atomics.load(this.#state, State.isStopped)) this.env.exit(1);
    if (this.#family.words[Word.isOutOfMemory]) this.env.budget.exceed('memoryMb');
    if (this.start === undefined) this.#announceFolder();
    else this.#followFolder();
    super.check();
  }

  #announceFolder(): void {
    const { words, folder } = this.#family;
    const path = this.env.fs.cwd();
    if (path === this.#folder) return;
    this.#folder = path;
    Atomics.add(words, Word.folderVersion, 1);
    words[Word.folderLength] = Buffer.from(folder.buffer).write(path, 'utf16le');
    Atomics.add(words, Word.folderVersion, 1);
  }

  #followFolder(): void {
    const { words, folder } = this.#family;
    for (let version = Atomics.load(words, Word.folderVersion); version !== this.#folderVersion; ) {
      const path = Buffer.from(folder.buffer).toString('utf16le', 0, words[Word.folderLength]);
      const before = version;
      version = Atomics.load(words, Word.folderVersion);
      if (version !== before || version % 2 === 1) continue;
      this.#folderVersion = version;
      this.env.fs.followCwd(path);
    }
  }

  onInterrupt(): void {
    if (steadyTime() < this.#exchangesAt) return;
    this.publish();
    this.catchUp();
    this.#exchangesAt = steadyTime() + EXCHANGE_MS;
  }

  wait({ cells, index }: Cell, value: number, ms: number): WaitResult {
    this.#state[State.ownKb] = this.ownBytes / 1024;
    Atomics.store(this.#state, State.isWaiting, 1);
    try {
      const endsAt = steadyTime() + Math.min(ms, this.env.budget.remainingMs + 1);
      const sliceMs = this.#family.memoryMb < Infinity ? LIMIT_CHECK_MS : Infinity;
      for (;;) {
        this.check();
        const leftMs = endsAt - steadyTime();
        const result = Atomics.wait(cells, index, value, Math.min(leftMs, sliceMs));
        if (result !== 'timed-out' || leftMs <= sliceMs) return result;
      }
    } finally {
      Atomics.store(this.#state, State.isWaiting, 0);
    }
  }

  waitAsync({ cells, index }: Cell, value: number, ms: number, done: (result: WaitResult) => void) {
    const outcome = Atomics.waitAsync(cells, index, value, ms);
    if (!outcome.async) return outcome.value;
    outcome.value.then(done);
    return { close() {} };
  }

  notify({ cells, index }: Cell, count: number): number {
    return Atomics.notify(cells, index, count);
  }
}

export function mainThread(env: Env, given: Pick<Family, 'module' | 'fileSystem' | 'witness'>): Thread {
  const usage = new BigInt64Array(new SharedArrayBuffer(8));
  const folder = new Uint16Array(new SharedArrayBuffer(2 * LONGEST_PATH));
  const { memoryMb } = env.budget.limits;
  return new RealThread(env, { ...given, memoryMb, usage, words: sharedWords(4), folder });
}

/** Runs a worker's guest on this thread. `open` adds what any guest of the command line has. */
export function serveWorker(
  { family, start, state }: WorkerJob,
  open: (options: Pick<GuestOptions, 'launch' | 'fileSystem' | 'openThread' | 'onEnd'>, memoryMb: number) => Guest,
): void {
  const parent = threads().parentPort as MessagePort;
  const port = new RealPort(family.usage, start.port.native, start.port.messages);
  const onEnd = (reason: Halt) => {
    const isOutOfMemory = reason.code === 'ERR_MINIRT_MEMORY_LIMIT';
    const isCapped = isOutOfMemory && thread.isCapped;
    if (isOutOfMemory && !isCapped) Atomics.store(family.words, Word.isOutOfMemory, 1);
    const outcome: Outcome =
      reason instanceof Exit
        ? { exitCode: reason.exitCode }
        : isCapped
          ? { exitCode: 1, failure: OUT_OF_MEMORY }
          : { limit: { code: reason.code, message: reason.message } };
    port.close();
    parent.postMessage(outcome);
    parent.unref();
    // Its own workers get the time to end in good order.
    setTimeout(process.exit, EXIT_GRACE_MS).unref();
  };
  const openThread = (env: Env) => new RealThread(env, family, { ...start, port }, state);
  const memoryMb = Math.min(family.memoryMb, start.memoryMb);
  const guest = open({ launch: start.launch, fileSystem: family.fileSystem, openThread, onEnd }, memoryMb);
  const { thread } = guest;
  parent.on('message', () => guest.end(new Exit(1)));
  guest.runTurn(() => guest.start('worker'));
}
