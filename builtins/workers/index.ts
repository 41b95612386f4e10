import { t } from '../../runtime/core/codecs.ts';
import { codedError } from '../../runtime/core/errors.ts';
import { environmentWords, parseCommandLine, UsageError } from '../../runtime/process/arguments.ts';
import { type Env, type Launch, op } from '../env.ts';
import type { Port } from './ports.ts';
import { CELLS, type CellType, type Memory, SharedCopy } from './shared-memory.ts';
import { type Cell, HeldPort, RunningWorker } from './thread.ts';

/** Flags that decide what the whole process may do or how it runs. A worker has its parent's, whatever it is given. */
const INHERITED = /^(coverage|permission|allow-.*|timeout|memory|jit.*|cpu-prof.*|watch-variables)$/;
/** Flags that say what the main thread is to do. */
const MAIN_ONLY =
  /^(inspect.*|eval|print|check|test|run|interactive|channel|title|abort-on-uncaught-exception|env-file.*)$/;
const WAIT_BYTES = 1024;

type Taken = [kind: 0 | 1 | 2, data: string | Uint8Array, ports: number[], memorySizes: number[]];

const cellType = t.oneOf(...(Object.keys(CELLS) as CellType[]));
const waitableType = t.oneOf('Int32Array', 'BigInt64Array');
const operand = t.data<number | bigint | undefined>();

/** NaN would mean for ever to the host's own `Atomics`. */
const amount = (given: number): number => Math.max(0, given || 0);
const portOf = (env: Env, id: number): Port => env.resources.get(id, HeldPort).port as Port;
/** The masters in the message that the guest took last, for `adopt`. */
const arrivals = (): Memory[] => [];

/** What the guest has written there in the ordinary way comes first. */
function cellAt(env: Env, id: number, type: CellType, index: number): Cell & { start: number; end: number } {
  const copy = env.resources.get(id, SharedCopy);
  const cells = copy.cells(type);
  if (index >= cells.length) throw new RangeError('Invalid atomic access index');
  const start = index * cells.BYTES_PER_ELEMENT;
  const end = start + cells.BYTES_PER_ELEMENT;
  copy.publish(start, end);
  return { copy, cells, index, start, end };
}

function flagsFor(parent: Launch['flags'], execArgv: string[] | undefined, nodeOptions?: string): Launch['flags'] {
  let given = parent;
  try {
    if (execArgv !== undefined) given = parseCommandLine(execArgv, environmentWords(nodeOptions)).flags;
    if (execArgv?.some((word) => word.startsWith('--title'))) throw new UsageError('--title');
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const message = `Initiated Worker with invalid execArgv flags: ${error.message.replace('bad option: ', '')}`;
    throw codedError(Error, 'ERR_WORKER_INVALID_EXEC_ARGV', message);
  }
  return Object.fromEntries([
    ...Object.entries(given).filter(([name]) => !INHERITED.test(name) && !MAIN_ONLY.test(name)),
    ...Object.entries(parent).filter(([name]) => INHERITED.test(name)),
  ]);
}

/** Workers, the ports between guests, and the memory that they share. */
export const workers = {
  /** The worker gets the port. Returns its resource and its `threadId`. */
  spawn: op
    .acts(
      [t.uint32, t.array(t.string), t.optional(t.array(t.string)), t.dictionary(t.string), t.number],
      t.array(t.uint32),
      (env, port, args, execArgv, variables, memoryMb) => {
        const { launch, thread } = env;
        const own: Launch = {
          ...launch,
          argv: [launch.argv[0] as string, ...args],
          execArgv: execArgv?.filter((word) => word !== '--') ?? launch.execArgv,
          env: variables,
          flags: flagsFor(launch.flags, execArgv, variables.NODE_OPTIONS),
        };
        const threadId = thread.nextThreadId();
        const start = {
          clockOrigin: env.loop.origin,
          threadId,
          launch: own,
          memoryMb: memoryMb > 0 ? memoryMb : Infinity,
          port: thread.giveUp(port),
        };
        try {
          return [thread.spawn(start), threadId];
        } catch (error) {
          start.port.close();
          throw error;
        }
      },
    )
    .needs('WorkerThreads', () => ''),
  /** The worker's resource stays open, for its event. */
  terminate: op.acts([t.uint32], t.void, (env, id) => env.resources.get(id, RunningWorker).close()),
  /** In a worker, once: its `threadId` and the port to its parent. */
  join: op.acts([], t.array(t.uint32), ({ loop, thread }) => {
    if (thread.start === undefined || thread.start.port.onChange !== undefined)
      throw codedError(Error, 'ERR_INVALID_STATE', 'This is not the start of a worker');
    loop.origin = thread.start.clockOrigin;
    return [thread.start.threadId, thread.hold(thread.start.port)];
  }),

  channel: op.acts([], t.array(t.uint32), ({ thread }) => thread.channel().map((port) => thread.hold(port))),
  broadcast: op.acts([t.path], t.uint32, ({ thread }, name) => thread.hold(thread.broadcast(name))),
  post: op.acts([t.uint32, t.bytes, t.array(t.uint32), t.array(t.uint32)], t.void, (env, id, bytes, moved, shared) => {
    const port = portOf(env, id);
    const memories = shared.map((copy) => env.resources.get(copy, SharedCopy).memory);
    for (const each of moved) portOf(env, each);
    if (new Set([id, ...moved]).size <= moved.length) throw new RangeError('A binding expected different ports');
    const ports = moved.map((each) => env.thread.giveUp(each));
    env.thread.post(port, { kind: 0, data: new Uint8Array(bytes), ports, memories });
  }),
  /** How many messages have come, or -1 if there are none and can be no more. The next change brings an event. */
  waiting: op.reads([t.uint32], t.int32, (env, id) => {
    const held = env.resources.find(id, HeldPort);
    // It did not outlast a cell that was undone.
    if (held === undefined) return -1;
    held.isAnnounced = false;
    const { waiting, isEnded } = portOf(env, id);
    return waiting === 0 && isEnded ? -1 : waiting;
  }),
  take: op.acts([t.uint32], t.data<Taken | undefined>(), (env, id): Taken | undefined => {
    const { thread } = env;
    const message = env.resources.find(id, HeldPort)?.port?.take();
    thread.notePoll(message !== undefined);
    if (message === undefined) return undefined;
    const { kind, data, ports, memories } = message;
    thread.balance();
    thread.catchUp();
    env.state(arrivals).splice(0, Infinity, ...memories);
    return [kind, data, ports.map((port) => thread.hold(port)), memories.map(({ bytes }) => bytes.length)];
  }),

  /** The guest's copy of one of the memories that it has just taken, if it has one already. */
  copyOf: op.guest([t.uint32], t.optional(t.guest), (env, place) => {
    const memory = env.state(arrivals)[place];
    return memory && env.thread.copyOf(memory)?.pinned.value;
  }),
  /** Makes a buffer the copy of such a memory or, with no `place`, of a new one. */
  share: op.acts([t.guest, t.optional(t.uint32)], t.uint32, (env, buffer, place) =>
    env.thread.share(buffer, place === undefined ? undefined : env.state(arrivals)[place]),
  ),
  atomic: op.acts(
    [
      t.uint32,
      cellType,
      t.uint32,
      t.oneOf('load', 'exchange', 'compareExchange', 'add', 'sub', 'and', 'or', 'xor'),
      operand,
      operand,
    ],
    operand,
    (env, id, type, at, name, value, replacement) => {
      const { thread } = env;
      const { copy, cells, index, start, end } = cellAt(env, id, type, at);
      if (name !== 'load') thread.release();
      const before = Atomics[name](cells, index, value as number, replacement as number);
      // Another thread may have changed it back already, so only a load is sure to have changed nothing.
      if (name !== 'load') copy.noteChange(start);
      copy.refresh(start, end);
      thread.catchUp();
      thread.notePoll(cells[index] !== before);
      return before;
    },
  ),
  wait: op.acts([t.uint32, waitableType, t.uint32, operand, t.number], t.string, (env, id, type, index, value, ms) => {
    env.thread.publish();
    const result = env.thread.wait(cellAt(env, id, type, index), value as number, amount(ms));
    env.thread.catchUp();
    return result;
  }),
  /** The result, or the number of a resource that gets it as an event. */
  waitAsync: op.acts(
    [t.uint32, waitableType, t.uint32, operand, t.number],
    t.data<string | number>(),
    (env, copy, type, index, value, ms) => {
      const cell = cellAt(env, copy, type, index);
      const waiter = env.thread.waitAsync(cell, value as number, amount(ms), (result) => env.emit(id, result));
      if (typeof waiter === 'string') return waiter;
      const id: number = env.resources.add({
        close() {
          env.budget.refund(WAIT_BYTES);
          waiter.close();
        },
      });
      env.budget.charge(WAIT_BYTES);
      return id;
    },
  ),
  notify: op.acts([t.uint32, waitableType, t.uint32, t.number], t.uint32, (env, id, type, index, count) => {
    env.thread.release();
    return env.thread.notify(cellAt(env, id, type, index), amount(count));
  }),
};
