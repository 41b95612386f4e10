import { statSync } from 'node:fs';
import { unsupported } from '../../core/errors.ts';
import type { SystemProcess } from '../../process/system-process.ts';
import { builtin } from './builtin.ts';
import type { Channel, OnChannelEvent, OnSent, Serialization } from './channel.ts';
import { askMainThread, type IdSetter, isOnMainThread, subscribe, tellMainThread } from './main-thread.ts';

const LIBRARIES = ['uv', 'zlib', 'brotli', 'openssl', 'icu', 'cldr', 'tz', 'unicode', 'modules', 'napi'];

/** The host process, for the one guest that stands for it. */
export const hostProcess = (): SystemProcess => ({
  pid: process.pid,
  get ppid() {
    return process.ppid;
  },
  platform: process.platform,
  arch: process.arch,
  versions: Object.fromEntries(LIBRARIES.map((name) => [name, process.versions[name] ?? ''])),
  identity: () => ({
    uid: process.getuid?.() ?? -1,
    euid: process.geteuid?.() ?? -1,
    gid: process.getgid?.() ?? -1,
    egid: process.getegid?.() ?? -1,
    groups: process.getgroups?.() ?? [],
  }),
  umask: (mask) => (mask === undefined ? process.umask() : askMainThread('umask', mask)),
  setTitle: (title) => askMainThread('setTitle', title),
  cpuUsage: () => process.cpuUsage(),
  memory: () => ({
    rss: process.memoryUsage.rss(),
    available: process.availableMemory(),
    constrained: process.constrainedMemory() ?? 0,
  }),
  resourceUsage: () => ({ ...process.resourceUsage() }),
  libraries() {
    // A report would otherwise look up the name of every socket's peer.
    const { header, sharedObjects } = Object(Object.assign(process.report, { excludeNetwork: true }).getReport());
    const { glibcVersionRuntime, glibcVersionCompiler } = header;
    return { ...(glibcVersionRuntime && { glibcVersionRuntime, glibcVersionCompiler }), sharedObjects };
  },
  abort: () => askMainThread('abort'),
});

export const setId = (setter: IdSetter, args: unknown[]): void => askMainThread('setId', setter, args);

/** With no `file`, the program is minirt, which starts once the guest has exited. */
export const replaceProcess = (
  file: string | undefined,
  args: string[],
  env: Record<string, string>,
  cwd: string,
): void => askMainThread('replace', file, args, env, cwd);

/** Returns 0 or a negative error number. */
export function sendSignal(pid: number, signal: number): number {
  try {
    process.kill(pid, signal);
    return 0;
  } catch (error) {
    return (error as NodeJS.ErrnoException).errno ?? -22;
  }
}

/** Takes over a signal from its default action, until the returned function is called. */
export function watchSignal(signal: string, onSignal: () => void): () => void {
  askMainThread('watchSignal', signal);
  const unsubscribe = subscribe(signal, onSignal);
  return () => {
    unsubscribe();
    askMainThread('unwatchSignal', signal);
  };
}

/** The channel to the process that forked this one. Node gives it to the main thread. */
export function parentChannel(serialization: Serialization, onEvent: OnChannelEvent): Channel {
  const sending: OnSent[] = [];
  subscribe('channel', onEvent);
  subscribe('sent', (error) => sending.shift()?.(error));
  tellMainThread('openChannel', serialization);
  return {
    send(message, onSent, enclosure) {
      if (enclosure && !isOnMainThread())
        throw unsupported('Sending a socket or a server while the script runs on a worker thread');
      sending.push(onSent);
      tellMainThread('send', message, enclosure);
    },
    disconnect: () => tellMainThread('disconnect'),
  };
}

let machine: string | undefined;

/** Stands for the machine, or the container, in which a process id has its meaning. */
function machineName(): string {
  if (machine === undefined) {
    const namespace =
      process.platform === 'linux' ? statSync('/proc/self/ns/pid', { throwIfNoEntry: false })?.ino : undefined;
    const digest = builtin('crypto')
      .createHash('sha256')
      .update(`${builtin('os').hostname()} ${namespace}`);
    machine = digest.digest('hex').slice(0, 12);
  }
  return machine;
}

export const processName = (): string => `${machineName()}-${process.pid}`;

/** False if there is no telling, as for a process of another machine. */
export function hasProcessEnded(name: string): boolean {
  const [place, pid] = name.split('-');
  if (place !== machineName() || !/^[1-9]\d{0,8}$/.test(pid ?? '')) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as { code?: string }).code === 'ESRCH';
  }
}
