/** Checks what the embedder passed, and turns it into a sandbox's configuration. */
import { resolveHostPath } from '#platform/host-path';
import { codedError, notReplayable } from '../core/errors.ts';
import { type Limits, MAX_STATE_MB, MB } from '../core/limits.ts';
import { checkTimeZone } from '../dates/time-zone.ts';
import { validateNetEntry } from '../policy/network.ts';
import { DEFAULT_CONFIG } from './defaults.ts';
import type { Config } from './protocol.ts';
import type { SnapshotData } from './snapshots.ts';
import type { CallOptions, CellOptions, CodeOptions, Mount, ResumeOptions, SandboxOptions } from './types.ts';

type Check = (value: any, name: string) => void;

function wrong(name: string, expected: string): never {
  throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `The "${name}" option must be ${expected}`);
}

const must =
  (expected: string, accepts: (value: any) => boolean): Check =>
  (value, name) => {
    if (!accepts(value)) wrong(name, expected);
  };

function isRecord(value: unknown): boolean {
  const tag = Object.prototype.toString.call(value);
  return tag === '[object Object]' || tag === '[object Module]';
}

const isText = (value: unknown): boolean => typeof value === 'string' && !value.includes('\0');
const text = must('a string with no NUL', isText);
const flag = must('true or false', (value) => typeof value === 'boolean');
const callback = must('a function', (value) => typeof value === 'function');
const record = must('a plain object', isRecord);
const contents = must('a string or a Uint8Array', (value) => typeof value === 'string' || value instanceof Uint8Array);
const amount = must('a number above 0', (value) => typeof value === 'number' && value > 0);
const quota = must('a number, 0 or more', (value) => typeof value === 'number' && value >= 0);

const listOf =
  (check: Check): Check =>
  (value, name) => {
    if (!Array.isArray(value)) wrong(name, 'an array');
    for (const [index, item] of value.entries()) check(item, `${name}[${index}]`);
  };

const recordOf =
  (check: Check): Check =>
  (value, name) => {
    record(value, name);
    for (const key of Object.keys(value)) {
      if (key === '' || !isText(key)) wrong(name, 'an object whose keys are not empty and have no NUL');
      check(value[key], `${name}['${key}']`);
    }
  };

/** A field that is undefined counts as left out. */
const shape =
  <T>(fields: Record<keyof T, Check>): Check =>
  (value, name) => {
    record(value, name || 'options');
    for (const key of Object.keys(value)) {
      const path = name === '' ? key : `${name}.${key}`;
      if (!Object.hasOwn(fields, key)) {
        const known = Object.keys(fields).join(', ');
        throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `Unknown option "${path}". The options are: ${known}`);
      }
      if (value[key] !== undefined) fields[key as keyof T](value[key], path);
    }
  };

const hostPath = must('a path or a file: URL', (value) => (isText(value) && value !== '') || value instanceof URL);
const mountShape = shape<Mount>({
  from: hostPath,
  write: must("true, false or 'overlay'", (value) => typeof value === 'boolean' || value === 'overlay'),
});
const folder = must('a path', (value) => isText(value) && value !== '');
const CODE_FIELDS = { typescript: flag, filename: text };

const signal = must(
  'an AbortSignal',
  (value) => typeof value?.aborted === 'boolean' && typeof value.addEventListener === 'function',
);
const CALL_FIELDS = {
  profile: flag,
  signal,
  limits: shape<NonNullable<CallOptions['limits']>>({ timeMs: amount, cpuMs: amount, outputMb: quota }),
  onStdout: callback,
  onStderr: callback,
};

const checkOptions = shape<SandboxOptions>({
  ...CODE_FIELDS,
  files: recordOf(contents),
  mounts: recordOf((mount, name) => {
    mountShape(mount, name);
    hostPath(mount.from, `${name}.from`);
  }),
  collect: folder,
  profile: flag,
  errorFields: listOf(must("the name of a field other than 'stack'", (value) => isText(value) && value !== 'stack')),
  cwd: must('an absolute path', (value) => isText(value) && value.startsWith('/')),
  env: recordOf((value, name) => value === undefined || text(value, name)),
  argv: listOf(text),
  stdin: contents,
  timeZone(value, name) {
    text(value, name);
    try {
      checkTimeZone(value);
    } catch {
      wrong(name, `an IANA time zone name, which '${value}' is not`);
    }
  },
  globals: record,
  modules: record,
  net: listOf(validateNetEntry),
  fetch: callback,
  lookup: callback,
  childProcess: flag,
  addons: flag,
  limits: shape<Limits>({
    timeMs: amount,
    cpuMs: amount,
    memoryMb: amount,
    outputMb: quota,
    writeMb: quota,
    handles: quota,
  }),
  onStdout: callback,
  onStderr: callback,
  onTrace: callback,
  onDenied: callback,
  signal,
  snapshot: must('the result of sandbox.snapshot()', (value) => value?.saved?.image instanceof Uint8Array),
  durable: flag,
  state: must('a Uint8Array', (value) => value instanceof Uint8Array),
  jit: must("true, false, 'eager' or 'failing'", (value) => [true, false, 'eager', 'failing'].includes(value)),
  thread: must("'worker' or 'inline'", (value) => value === 'worker' || value === 'inline'),
});

const checkCodeShape = shape<CodeOptions>(CODE_FIELDS);

export function checkCodeOptions(options: CodeOptions): void {
  checkCodeShape(options, '');
}

const checkCallShape = shape<CallOptions>(CALL_FIELDS);

const checkCellShape = shape<CellOptions>({ ...CODE_FIELDS, ...CALL_FIELDS, collect: folder });

export function checkCellOptions(options: CellOptions): void {
  checkCellShape(options, '');
}

export function checkCall(args: unknown, options: CallOptions): void {
  if (!Array.isArray(args)) throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "args" argument must be an array');
  checkCallShape(options, '');
}

export function checkString(value: unknown, name: string): void {
  if (typeof value !== 'string')
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must be a string`);
}

const definedOnly = <T>(source: Record<string, T | undefined> = {}): Record<string, T> =>
  Object.fromEntries(Object.entries(source).filter(([, value]) => value !== undefined)) as Record<string, T>;

function toLaunch({ argv, env, timeZone, jit = true }: SandboxOptions, cwd: string): Config['launch'] {
  const { launch } = DEFAULT_CONFIG;
  if ((argv ?? env ?? timeZone) === undefined && jit === true && cwd === launch.cwd) return launch;
  return {
    argv: [...launch.argv, ...(argv ?? [])],
    execArgv: [],
    env: definedOnly(env),
    cwd,
    timeZone: timeZone ?? launch.timeZone,
    flags: jit === true ? {} : jit === false ? { jitless: true } : { 'jit-stress': jit },
  };
}

function toGrants({ net, childProcess = false, addons = false }: SandboxOptions): Config['grants'] {
  const { grants } = DEFAULT_CONFIG;
  return net || childProcess || addons ? { ...grants, net: [...(net ?? [])], childProcess, addons } : grants;
}

const toMounts = (mounts: Record<string, Mount>): Config['mounts'] =>
  Object.fromEntries(
    Object.entries(mounts).map(([path, { from, write = false }]) => [path, { from: resolveHostPath(from), write }]),
  );

function callbacksOf({ onStdout, onStderr, onTrace, onDenied, fetch, lookup }: SandboxOptions): Config['has'] {
  if (!(onStdout || onStderr || onTrace || onDenied || fetch || lookup)) return DEFAULT_CONFIG.has;
  return {
    listener: onStdout !== undefined || onStderr !== undefined,
    trace: onTrace !== undefined,
    denials: onDenied !== undefined,
    fetch: fetch !== undefined,
    lookup: lookup !== undefined,
  };
}

export function refuseState(options: SandboxOptions): void {
  if (options?.state !== undefined) wrong('state', 'left out here: it is for createSandbox()');
}

export function checkResume(state: unknown, options: ResumeOptions): void {
  if (!(state instanceof Uint8Array))
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "state" argument must be a Uint8Array');
  record(options, 'options');
  refuseState(options);
  if (options.answers !== undefined) record(options.answers, 'answers');
}

function toDurable({ durable, state, mounts = {}, ...others }: SandboxOptions): Config['durable'] {
  if (durable === false) wrong('durable', 'true or left out, where there is a state');
  const writable = Object.keys(mounts).find((path) => mounts[path]?.write === true);
  if (writable !== undefined) throw notReplayable(`The writable mount ${writable}`);
  for (const name of ['childProcess', 'addons', 'snapshot'] as const)
    if (others[name]) throw notReplayable(`The "${name}" option`);
  if (state !== undefined && state.length > MAX_STATE_MB * MB)
    throw codedError(RangeError, 'ERR_MINIRT_STATE_LIMIT', `A state is limited to ${MAX_STATE_MB} MB`);
  // A view would take the whole of its buffer to a worker.
  return { state: state && new Uint8Array(state) };
}

export function toConfig(options: SandboxOptions): Config {
  checkOptions(options, '');
  const { limits, files, mounts } = options;
  const saved = (options.snapshot as SnapshotData | undefined)?.saved;
  return {
    launch: toLaunch(options, options.cwd ?? saved?.files.cwd ?? DEFAULT_CONFIG.launch.cwd),
    grants: toGrants(options),
    limits: limits ? { ...DEFAULT_CONFIG.limits, ...definedOnly(limits) } : DEFAULT_CONFIG.limits,
    files: files ? { ...files } : DEFAULT_CONFIG.files,
    mounts: mounts ? toMounts(mounts) : DEFAULT_CONFIG.mounts,
    stdin: options.stdin ?? DEFAULT_CONFIG.stdin,
    saved,
    collect: options.collect,
    profile: options.profile === true,
    durable: options.durable || options.state ? toDurable(options) : undefined,
    has: callbacksOf(options),
  };
}
