/** Child processes, and the channels for messages to them and to a parent. */

import { type Codec, type HostType, t } from '../runtime/core/codecs.ts';
import { asHalt, codedError } from '../runtime/core/errors.ts';
import type { Resource } from '../runtime/core/resources.ts';
import {
  type Channel,
  HAS_PROCESS_GROUPS,
  type HostChild,
  killFamily,
  neutralFolder,
  type OnChannelEvent,
  openChannel,
  parentChannel,
  spawn,
  spawnSync,
} from '../runtime/platform/machine.ts';
import { type Env, op } from './env.ts';
import { handleToPass, receiveHandle } from './passed-handles.ts';
import { runsOnWindows } from './process.ts';
import { addStream, StreamResource } from './streams.ts';
import { ERRNO } from './system-numbers.ts';

const MAX_DESCRIPTORS = 256;
const LONGEST_TIMEOUT = 2 ** 31 - 1;
/** The host holds a finished child's output as chunks, joins them, and then copies them to the guest. */
const COPIES_OF_OUTPUT = 3;
const SIGKILL = 9;
const EINVAL = -22;

const slotName = t.oneOf('pipe', 'ignore', 'ipc');
/** What one of the child's descriptors leads to. A number is one of the guest's files or streams. */
const slot: Codec<HostType<typeof slotName> | number> = {
  wire: 'data',
  parse: (value) => (typeof value === 'number' ? t.uint32.parse(value) : slotName.parse(value)),
};

const serialization = t.oneOf('json', 'advanced');
const command = t.record({
  file: t.path,
  /** Starts with the name that the child is to know itself by. */
  args: t.array(t.string),
  env: t.dictionary(t.string),
  cwd: t.optional(t.path),
  stdio: t.array(slot),
  detached: t.boolean,
  windowsHide: t.boolean,
  windowsVerbatimArguments: t.boolean,
  uid: t.optional(t.int32),
  gid: t.optional(t.int32),
  serialization,
});
type Command = HostType<typeof command>;

const isSandbox = (env: Env): boolean => env.grants.grantedBy === 'options';

/** A sandbox's standard streams are not descriptors, so its children's output is passed on through a pipe. */
const isRelayed = (env: Env, target: unknown): target is 1 | 2 => !env.stdio.isReal && (target === 1 || target === 2);

function hostSlot(env: Env, target: Command['stdio'][number]) {
  if (typeof target === 'string') return target;
  if (isRelayed(env, target)) return 'pipe';
  if (target < 3) return env.stdio.isReal ? target : 'ignore';
  return env.resources.find(target, StreamResource)?.stream ?? env.fs.hostDescriptorOf(target);
}

function hostFolder(env: Env, cwd: string | undefined): string {
  // A child that stays in the working folder needs no grant for it, and asking would be listed as a denial.
  if (cwd === undefined && env.launch.flags.permission) return env.fs.cwd();
  try {
    return env.fs.hostPathOf(cwd ?? '.');
  } catch (error) {
    if (cwd !== undefined || asHalt(error)) throw error;
    return isSandbox(env) ? neutralFolder() : env.fs.cwd();
  }
}

function hostCommand(env: Env, { file, args: [argv0, ...args], cwd, stdio, ...options }: Command) {
  if (stdio.length > MAX_DESCRIPTORS) {
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `A child can have at most ${MAX_DESCRIPTORS} descriptors`);
  }
  return {
    file: file === env.launch.argv[0] ? undefined : file,
    args,
    options: { ...options, argv0, cwd: hostFolder(env, cwd), stdio: stdio.map((target) => hostSlot(env, target)) },
  };
}

/** The host's own error would name its paths, so only the number of a failed system call is kept. */
function errnoOf(env: Env, error: unknown): number {
  const { errno, syscall } = error as { errno?: number; syscall?: string };
  if (errno === undefined || !syscall?.startsWith('spawn')) throw error;
  return numberOf(env, error as Error);
}

/** Linux's, unless the guest has the numbers of Windows. */
function numberOf(env: Env, { code, errno = EINVAL }: Error & { code?: string; errno?: number }): number {
  const onLinux: number | undefined = ERRNO[code as keyof typeof ERRNO];
  return onLinux === undefined || runsOnWindows(env) ? errno : -onLinux;
}

/** Emits `exit` with a code and a signal, or `failed` with an error number. */
class ChildResource implements Resource {
  readonly child: HostChild;
  readonly #env: Env;

  constructor(env: Env, id: number, child: HostChild) {
    this.child = child;
    this.#env = env;
    child.on('exit', (code, signal) => env.emit(id, 'exit', code, signal));
    child.on('error', (error) => {
      if (child.pid === undefined) env.emit(id, 'failed', numberOf(env, error));
    });
  }

  /** As in Node, children outlive a program that exits on the command line. They outlive nothing else. */
  close(): void {
    const env = this.#env;
    if (isSandbox(env)) killFamily(this.child);
    else if (env.ending?.code !== 'ERR_MINIRT_EXIT') this.child.kill('SIGKILL');
    this.child.unref();
  }
}

/** Emits `message` and `internalMessage` with JSON or bytes and perhaps a handle, and `disconnect`. */
class ChannelResource implements Resource {
  readonly channel: Channel;

  constructor(env: Env, id: number, open: (onEvent: OnChannelEvent) => Channel) {
    this.channel = open((event, message, handle) => env.emit(id, event, message, receiveHandle(env, handle)));
  }

  close(): void {
    this.channel.disconnect();
  }
}

/** Gives the guest its end of the child's descriptor `index`, if it is to have one. */
function adoptSlot(env: Env, child: HostChild, { stdio, serialization }: Command, index: number): number | undefined {
  const target = stdio[index];
  const stream = child.stdio?.[index];
  if (target === 'ipc' && child.connected) {
    const open = (onEvent: OnChannelEvent) => openChannel(child, serialization, onEvent);
    return env.resources.addHandle((id) => new ChannelResource(env, id, open));
  }
  return stream ? addStream(env, () => stream).id : undefined;
}

function start(env: Env, request: Command) {
  // In a process group of its own, a sandbox's child can be ended together with all that it started.
  const host = hostCommand(env, { ...request, detached: request.detached || (isSandbox(env) && HAS_PROCESS_GROUPS) });
  const id = env.resources.addHandle((own) => new ChildResource(env, own, spawn(host)));
  const { child } = env.resources.get(id, ChildResource);
  const slots: (number | undefined)[] = [];
  try {
    for (const index of request.stdio.keys()) slots.push(adoptSlot(env, child, request, index));
  } catch (error) {
    for (const each of [id, ...slots]) if (each !== undefined) env.resources.close(each);
    for (const stream of child.stdio) stream?.destroy();
    throw error;
  }
  env.resources.keepAlive(id, true);
  return { id, pid: child.pid, slots };
}

const syncOptions = t.record({
  input: t.optional(t.bytes),
  timeout: t.number,
  maxBuffer: t.number,
  killSignal: t.int32,
});

function runToEnd(env: Env, request: Command, { input, timeout, maxBuffer, killSignal }: HostType<typeof syncOptions>) {
  const { budget } = env;
  const host = hostCommand(env, request);
  const { remainingMs } = budget;
  const room = Math.max(1, Math.floor(budget.availableBytes / COPIES_OF_OUTPUT));
  const waitMs = Math.max(1, Math.ceil(Math.min(timeout > 0 ? timeout : Infinity, remainingMs + 1)));
  const options = {
    ...host.options,
    input,
    timeout: waitMs < Infinity ? Math.min(waitMs, LONGEST_TIMEOUT) : undefined,
    maxBuffer: Math.min(maxBuffer, room),
    // A child could ignore any other signal, and hold the host past the guest's limit.
    killSignal: remainingMs < Infinity ? SIGKILL : killSignal,
  };
  const { error, output, pid, signal, status } = spawnSync({ ...host, options });
  if ((error as { code?: string })?.code === 'ENOBUFS' && room < maxBuffer) budget.exceed('memoryMb');
  budget.checkTime();
  const kept = output?.map((bytes, index) => {
    const target = request.stdio[index];
    if (bytes === null || !isRelayed(env, target)) return bytes;
    env.stdio.write(target, bytes);
    return null;
  });
  return { errno: error && errnoOf(env, error), output: kept ?? null, pid, signal, status };
}

const childOf = (env: Env, id: number): HostChild => env.resources.get(id, ChildResource).child;

export const children = {
  /** A program that cannot be started gives `errno` at once, or the event `failed` later, as it does in Node. */
  spawn: op
    .acts([command], t.data<Partial<ReturnType<typeof start>> & { errno?: number }>(), (env, request) => {
      try {
        return start(env, request);
      } catch (error) {
        return { errno: errnoOf(env, error) };
      }
    })
    .needs('ChildProcess', ({ file }) => file),
  spawnSync: op
    .acts([command, syncOptions], t.data<ReturnType<typeof runToEnd>>(), runToEnd)
    .needs('ChildProcess', ({ file }) => file),
  kill: op.acts([t.uint32, t.int32], t.boolean, (env, id, signal) => childOf(env, id).kill(signal)),

  openParentChannel: op.acts([], t.uint32, (env) => {
    const { channel } = env.launch.flags;
    const open = (onEvent: OnChannelEvent) => parentChannel(serialization.parse(channel), onEvent);
    return env.resources.addHandle((id) => new ChannelResource(env, id, open));
  }),
  send: op.acts(
    [t.uint32, t.stringOrBytes, t.optional(t.uint32), t.boolean],
    t.void,
    undefined,
    (env, id, message, handleId, keepOpen) => {
      const { channel } = env.resources.get(id, ChannelResource);
      const handle = handleId === undefined ? undefined : handleToPass(env, handleId);
      const moved = handleId === undefined || keepOpen ? undefined : env.resources.find(handleId, StreamResource);
      return new Promise((resolve, reject) => {
        const onSent = (error: unknown) => {
          if (error) return reject(error);
          if (moved) moved.wasSentAway = moved.stream.pending === true;
          resolve();
        };
        channel.send(message, onSent, handle && [handle, keepOpen]);
      });
    },
  ),
  disconnect: op.acts([t.uint32], t.void, (env, id) => env.resources.get(id, ChannelResource).channel.disconnect()),
};
