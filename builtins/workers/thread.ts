import type { GuestValue } from '../../runtime/core/codecs.ts';
import { MB } from '../../runtime/core/limits.ts';
import type { Resource } from '../../runtime/core/resources.ts';
import type { Env, Launch } from '../env.ts';
import { addUsage, type Message, PORT_BYTES, type Port, priceOf, type Usage } from './ports.ts';
import { type Memory, SharedCopy } from './shared-memory.ts';

export type WaitResult = 'ok' | 'not-equal' | 'timed-out';

/** The place in shared memory that a guest waits on. */
export interface Cell {
  copy: SharedCopy;
  cells: Int32Array;
  index: number;
}

export interface WorkerStart {
  threadId: number;
  launch: Launch;
  clockOrigin: number;
  /** Its own cap. Reaching it ends only this worker. */
  memoryMb: number;
  /** Its end of the channel to its parent. */
  port: Port;
}

export type OnExit = (exitCode: number, failure?: { code: string; message: string }) => void;

export const OUT_OF_MEMORY = {
  code: 'ERR_WORKER_OUT_OF_MEMORY',
  message: 'Worker terminated due to reaching memory limit: JS heap out of memory',
};

const COPY_BYTES = 2048;

/** A port in a guest's table of resources, which it can leave without being closed. */
export class HeldPort implements Resource {
  port: Port | undefined;
  /** Whether the guest has been told to look at it, and has yet to. */
  isAnnounced = false;
  readonly #env: Env;

  constructor(env: Env, port: Port) {
    this.#env = env;
    this.port = port;
  }

  close(): void {
    this.#env.budget.refund(PORT_BYTES);
    this.port?.close();
  }
}

export class RunningWorker implements Resource {
  /** Ends it, if it has not ended. */
  readonly close: () => void;

  constructor(stop: () => void) {
    this.close = stop;
  }
}

/**
 * A guest as one thread of a program: what it shares with the main guest and the other workers. It is made when first
 * needed. Whether workers take turns on one real thread or have one each is up to the subclass.
 */
export abstract class Thread {
  readonly env: Env;
  readonly usage: Usage;
  /** Undefined in the main guest. */
  readonly start: WorkerStart | undefined;
  /** The numbers of the guest's copies of shared memory, by the master's key. */
  readonly #copies = new Map<string, [id: number, copy: SharedCopy]>();
  readonly #limitBytes: number;
  /** Its own part of `usage`. */
  protected ownBytes = 0;
  /** What its budget has been charged for the others. */
  #othersBytes = 0;
  #memoriesMade = 0;

  constructor(env: Env, usage: Usage, memoryMb: number, start: WorkerStart | undefined) {
    this.env = env;
    this.usage = usage;
    this.start = start;
    this.#limitBytes = memoryMb * MB;
  }

  /** What a worker costs the host beyond its heap. */
  protected abstract readonly workerBytes: number;
  protected abstract newMemory(key: string, length: number): Memory;
  abstract nextThreadId(): number;
  abstract channel(): [Port, Port];
  abstract broadcast(name: string): Port;
  /** Returns the function that ends it. */
  protected abstract startWorker(start: WorkerStart, onExit: OnExit): () => void;
  /** Blocks, unless the cell no longer holds `value`. */
  abstract wait(cell: Cell, value: number, ms: number): WaitResult;
  /** Returns the result, or else calls back with it later. */
  abstract waitAsync(cell: Cell, value: number, ms: number, done: (result: WaitResult) => void): WaitResult | Resource;
  abstract notify(cell: Cell, count: number): number;
  /** The guest is running, and between two of its instructions. */
  abstract onInterrupt(): void;

  /** The guest has looked for news from another thread, such as a message. */
  notePoll(_foundNews: boolean): void {}

  /** Whether there are workers that only this guest's turns can run, with something to do. */
  get isDue(): boolean {
    return false;
  }

  runWorkers(): void {}

  onTurnStart(): void {
    this.catchUp();
  }

  onTurnEnd(): void {
    this.publish();
    this.#dropUnused();
    this.balance();
  }

  /** Called after each op, and often between them. */
  check(): void {
    this.balance();
  }

  /** The guest has ended. */
  close(): void {
    addUsage(this.usage, -this.ownBytes);
    this.ownBytes = 0;
  }

  /** Whether it is the worker's own cap that leaves it least room, and not the limit that all share. */
  get isCapped(): boolean {
    return this.#limitBytes === Infinity || (this.start?.memoryMb !== Infinity && this.#othersBytes === 0);
  }

  /** Tells the others what this guest uses, and leaves its budget only the room that they do not. */
  balance(): void {
    if (this.#limitBytes === Infinity || this.env.ending !== undefined) return;
    const { budget, engine } = this.env;
    // What a worker has freed is of no use to any other guest.
    const heapBytes = this.start === undefined ? engine.usedBytes : Math.max(engine.reservedBytes, engine.grownBytes);
    const ownBytes = heapBytes + budget.heldBytes - this.#othersBytes;
    const total = addUsage(this.usage, ownBytes - this.ownBytes);
    const othersBytes = Math.max(0, total - ownBytes - (this.#limitBytes - budget.limits.memoryMb * MB));
    if (othersBytes !== this.#othersBytes) budget.refund(this.#othersBytes - othersBytes);
    this.ownBytes = ownBytes;
    this.#othersBytes = othersBytes;
    if (total > this.#limitBytes) budget.exceed('memoryMb');
  }

  /** Returns the number of a resource that gets one event, when the worker has ended. */
  spawn(start: WorkerStart): number {
    const { env, usage, workerBytes } = this;
    env.budget.require(workerBytes);
    return env.resources.addHandle((id) => {
      const stop = this.startWorker(start, (...outcome) => {
        addUsage(usage, -workerBytes);
        env.emit(id, ...outcome);
      });
      addUsage(usage, workerBytes);
      return new RunningWorker(stop);
    });
  }

  /** Gives the guest a port. Its resource gets an event when there is something new to take. */
  hold(port: Port): number {
    const { env } = this;
    const held = new HeldPort(env, port);
    const id = env.resources.add(held);
    env.budget.charge(PORT_BYTES);
    port.onChange = () => {
      if (!held.isAnnounced) env.emit(id);
      held.isAnnounced = true;
    };
    if (port.waiting > 0 || port.isEnded) port.onChange();
    return id;
  }

  /** Takes a port from the guest. */
  giveUp(id: number): Port {
    const held = this.env.resources.get(id, HeldPort);
    const port = held.port as Port;
    held.port = port.onChange = undefined;
    this.env.resources.close(id);
    return port;
  }

  post(port: Port, message: Message): void {
    this.env.budget.require(priceOf(message));
    this.publish();
    port.post(message);
  }

  /** What a worker prints goes to its parent. */
  print(kind: 1 | 2, data: string | Uint8Array): void {
    const copied = typeof data === 'string' ? data : new Uint8Array(data);
    this.post((this.start as WorkerStart).port, { kind, data: copied, ports: [], memories: [] });
  }

  /** Makes `buffer` the guest's copy of `memory`, or of a new master, and returns its number. */
  share(buffer: GuestValue, memory?: Memory): number {
    const { budget, engine, resources } = this.env;
    this.#dropUnused();
    const pinned = engine.reflection.pin(buffer);
    if (memory !== undefined && (memory.bytes.length !== pinned.length || this.#copies.has(memory.key)))
      throw new RangeError('A binding expected a new buffer of the same size');
    const price = 2 * pinned.length + COPY_BYTES;
    budget.charge(price);
    const master = memory ?? this.newMemory(`${this.start?.threadId}:${this.#memoriesMade++}`, pinned.length);
    const copy = new SharedCopy(master, pinned, () => {
      this.#copies.delete(master.key);
      budget.refund(price);
    });
    const id = resources.add(copy);
    this.#copies.set(master.key, [id, copy]);
    copy.catchUp();
    return id;
  }

  copyOf({ key }: Memory): SharedCopy | undefined {
    return this.#copies.get(key)?.[1];
  }

  publish(): void {
    for (const [, copy] of this.#copies.values()) copy.publish();
  }

  catchUp(): void {
    for (const [, copy] of this.#copies.values()) copy.catchUp();
  }

  /** Before an atomic write, which tells others that all earlier writes are there to be read. */
  release(): void {
    this.publish();
  }

  #dropUnused(): void {
    for (const [id, { pinned }] of this.#copies.values()) {
      if (!pinned.isDropped) continue;
      this.env.resources.close(id);
      pinned.release();
    }
  }
}
