import { t } from '../runtime/core/codecs.ts';
import { asHalt } from '../runtime/core/errors.ts';
import { MB } from '../runtime/core/limits.ts';
import { checkTimeZone } from '../runtime/dates/time-zone.ts';
import { MAX_BYTES } from '../runtime/engine/engine.ts';
import {
  hostProcess,
  hostSystem,
  replaceProcess,
  sendSignal,
  setId,
  watchSignal,
} from '../runtime/platform/machine.ts';
import { withoutFlags } from '../runtime/process/arguments.ts';
import { ENVIRONMENT_FLAGS, spellingsOf } from '../runtime/process/flags.ts';
import { HOST_TUNING } from '../runtime/process/other-flags.ts';
import type { CpuUsage, Identity, SystemProcess } from '../runtime/process/system-process.ts';
import { type Env, type Launch, op } from './env.ts';

const ABORTED = 134;

/** A sandbox is POSIX on every host. The command line's guest has the host's paths, with or without `--permission`. */
export const runsOnWindows = (env: Env): boolean => env.grants.grantedBy === 'flags' && hostSystem.isWindows;

/** The same for every guest on every host, apart from its kind of paths and what it has done itself. */
function privateProcess(env: Env): SystemProcess {
  const current = env.keep('umask', () => ({ mask: 0o022 }));
  return {
    pid: 2,
    ppid: 1,
    platform: runsOnWindows(env) ? 'win32' : 'linux',
    arch: 'x64',
    versions: { uv: '1.0.0', zlib: '1.0.0', openssl: '3.0.0', modules: '137', napi: '9' },
    identity: () => ({ uid: 1000, euid: 1000, gid: 1000, egid: 1000, groups: [1000] }),
    umask(mask) {
      const previous = current.mask;
      current.mask = (mask ?? previous) & 0o777;
      return previous;
    },
    setTitle() {},
    cpuUsage: () => ({ user: Math.round(env.budget.cpuMs * 1000), system: 0 }),
    memory() {
      const limit = env.budget.limits.memoryMb * MB;
      const available = Math.min(env.budget.availableBytes, MAX_BYTES - env.engine.usedBytes);
      return { rss: env.engine.reservedBytes, available, constrained: limit < Infinity ? limit : 0 };
    },
    resourceUsage: () => ({}),
    libraries: () => ({ sharedObjects: [] }),
    abort: () => env.exit(ABORTED),
  };
}

const createProcess = (env: Env): SystemProcess => (env.grants.system ? hostProcess() : privateProcess(env));
const processOf = (env: Env): SystemProcess => env.state(createProcess);

function knownTimeZone(name: string): string {
  try {
    checkTimeZone(name);
    return name;
  } catch {
    return 'UTC';
  }
}

export const process = {
  argv: op.reads([], t.array(t.string), (env) => env.launch.argv),
  execArgv: op.reads([], t.array(t.string), (env) => env.launch.execArgv),
  env: op.reads([], t.dictionary(t.string), (env) => env.launch.env),
  flags: op.reads([], t.data<Launch['flags']>(), (env) => env.launch.flags),
  hasFlags: op.reads(
    [],
    t.boolean,
    (env) => env.grants.grantedBy === 'flags' && Object.keys(env.launch.flags).length > 0,
  ),
  /** Whether this is the command line's guest. */
  hasCommandLine: op.reads([], t.boolean, (env) => env.grants.grantedBy === 'flags'),
  execArgvWithout: op.reads([t.array(t.string)], t.array(t.string), (env, families) =>
    withoutFlags(env.launch.execArgv, families),
  ),
  environmentFlags: op.pure([], t.array(t.string), () => [...ENVIRONMENT_FLAGS.flatMap(spellingsOf), ...HOST_TUNING]),
  exit: op.guest([t.int32], t.void, (env, code) => env.exit(code)),
  abort: op.acts([], t.void, (env) => processOf(env).abort()),

  fact: op.reads(
    [t.oneOf('pid', 'ppid', 'platform', 'arch', 'versions')],
    t.data(),
    (env, name) => processOf(env)[name],
  ),
  identity: op.reads([], t.data<Identity>(), (env) => processOf(env).identity()),
  umask: op.acts([t.optional(t.uint32)], t.uint32, (env, mask) => processOf(env).umask(mask)),
  setTitle: op.acts([t.path], t.void, (env, title) => processOf(env).setTitle(title)),
  cpuUsage: op.reads([], t.data<CpuUsage>(), (env) => processOf(env).cpuUsage()),
  memory: op.reads([], t.data<ReturnType<SystemProcess['memory']>>(), (env) => processOf(env).memory()),
  resourceUsage: op.reads([], t.dictionary(t.number), (env) => processOf(env).resourceUsage()),
  libraries: op.reads([], t.data<ReturnType<SystemProcess['libraries']>>(), (env) => processOf(env).libraries()),

  /** With no name, goes back to the zone that the guest started in. An unknown name means UTC, as it does in Node. */
  setTimeZone: op.guest([t.optional(t.path)], t.void, (env, name) => {
    const first = env.keep('firstTimeZone', () => env.launch.timeZone);
    env.launch.timeZone = name === undefined ? first : knownTimeZone(name.replace(/^:/, ''));
  }),

  /** Whether the file system's policy lets the guest use a path so. */
  mayUse: op.reads([t.path, t.oneOf('read', 'write')], t.boolean, (env, path, use) => {
    try {
      env.fs.check(path, use, true);
      return true;
    } catch (error) {
      if (asHalt(error)) throw error;
      return false;
    }
  }),

  controlsHost: op.reads([], t.boolean, (env) => env.grants.system),
  hearsSignals: op.reads([], t.boolean, (env) => env.grants.signals),
  setId: op
    .acts(
      [t.oneOf('setuid', 'seteuid', 'setgid', 'setegid', 'setgroups', 'initgroups'), t.array(t.data())],
      t.void,
      (_, setter, args) => setId(setter, args),
    )
    .needs('System', (setter) => `process.${setter}`),
  execve: op
    .acts([t.path, t.array(t.string), t.dictionary(t.string)], t.void, (env, file, args, variables) => {
      replaceProcess(file === env.launch.argv[0] ? undefined : file, args, variables, env.fs.cwd());
      env.exit(0);
    })
    .needs('System', () => 'process.execve'),
  kill: op
    .acts([t.int32, t.int32], t.int32, (_, pid, signal) => sendSignal(pid, signal))
    .needs('System', () => 'process.kill'),
  /** The resource gets an event for each signal. */
  watchSignal: op
    .acts([t.string], t.uint32, (env, signal) => {
      if (!/^SIG[A-Z0-9]+$/.test(signal)) throw new TypeError('A binding expected the name of a signal');
      return env.resources.addHandle((id) => ({ close: watchSignal(signal, () => env.emit(id)) }));
    })
    .needs('Signal', (signal) => signal),
};
