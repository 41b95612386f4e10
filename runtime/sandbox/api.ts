import { openInline } from '#sandbox/inline';
import { toBuffer } from '../core/clone.ts';
import { codedError, disposed } from '../core/errors.ts';
import type { SavedFunction } from '../core/function-table.ts';
import type { Attachments, Backend, Method, OutputListener, SnapshotResult } from './backend.ts';
import { networkHooksOf } from './network-hooks.ts';
import { checkCodeOptions, checkString, toConfig } from './options.ts';
import { RemoteSandbox } from './threads/remote.ts';
import type { CodeOptions, RunResult, Sandbox, SandboxFileSystem, SandboxOptions, Snapshot } from './types.ts';

/** Kept beside a snapshot, not in it, so that it can be posted to another thread. */
const snapshotFunctions = new WeakMap<object, SavedFunction[]>();
/** Node 20.0 to 20.4 have no `Symbol.asyncDispose`. Compilers use this key in its place. */
const ASYNC_DISPOSE: typeof Symbol.asyncDispose = Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose');

const aborted = (signal: AbortSignal): Error =>
  Object.assign(new Error('The operation was aborted', { cause: signal.reason }), {
    name: 'AbortError',
    code: 'ABORT_ERR',
  });

function openBackend(options: SandboxOptions, isSingleUse: boolean): Backend {
  const config = toConfig(options);
  const { globals, modules, snapshot, signal, onStdout, onStderr, onTrace } = options;
  if (signal?.aborted) throw aborted(signal);
  const network = networkHooksOf(options);
  const attachments: Attachments = {
    globals,
    modules,
    ...network.hooks,
    savedFunctions: snapshot && snapshotFunctions.get(snapshot),
  };
  const onAbort = () => backend.stop(aborted(signal as AbortSignal));
  const onOutput: OutputListener = (channel, content) => {
    try {
      if (channel === 'trace') onTrace?.(content);
      else (channel === 1 ? onStdout : onStderr)?.(content);
    } catch (error) {
      backend.stop(error instanceof Error ? error : new Error(String(error)));
    }
  };
  const listeners = {
    onOutput: onStdout || onStderr || onTrace ? onOutput : undefined,
    onEnd() {
      signal?.removeEventListener('abort', onAbort);
      network.close();
    },
  };
  const backend: Backend =
    options.thread === 'inline'
      ? openInline(config, attachments, listeners)
      : new RemoteSandbox(config, attachments, listeners, isSingleUse);
  signal?.addEventListener('abort', onAbort);
  return backend;
}

const codeOptionsOf = ({ typescript, filename }: CodeOptions): [boolean | undefined, string | undefined] => [
  typescript,
  filename,
];

function fileSystemOf(invoke: (method: Method, ...args: unknown[]) => Promise<any>): SandboxFileSystem {
  const call = async (operation: string, path: string, data?: unknown) => {
    checkString(path, 'path');
    return invoke('fs', operation, path, data);
  };
  return {
    async readFile(path: string, encoding?: string): Promise<any> {
      if (encoding !== undefined && !/^utf-?8$/i.test(encoding)) {
        throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `The "encoding" argument must be 'utf8' or left out`);
      }
      const bytes: ArrayBuffer = await call('readFile', path);
      return encoding === undefined ? toBuffer(bytes) : new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
    },
    async writeFile(path, data) {
      if (!(data instanceof Uint8Array)) checkString(data, 'data');
      await call('writeFile', path, typeof data === 'string' ? new TextEncoder().encode(data) : data);
    },
    readdir: (path) => call('readdir', path),
    stat: (path) => call('stat', path),
    mkdir: (path) => call('mkdir', path),
    rm: (path) => call('rm', path),
  };
}

/**
 * Runs code in a fresh sandbox until its loop is idle, as a process would.
 *
 * The code is a script whose last expression is the value, and which may use `require`, top-level `await` and
 * `return`; or an ES module whose default export is the value. By default it can reach nothing of the host.
 */
export async function run<T = unknown>(code: string, options: SandboxOptions = {}): Promise<RunResult<T>> {
  checkString(code, 'code');
  return openBackend(options, true).invoke('run', [code, ...codeOptionsOf(options)]) as Promise<RunResult<T>>;
}

/** Starts a sandbox that keeps its state from one call to the next. */
export async function createSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const backend = openBackend(options, false);
  const invoke = (method: Method, ...args: unknown[]): Promise<any> => backend.invoke(method, args);
  const dispose = () => backend.stop(disposed());
  await invoke('ready');
  return {
    async eval(code, overrides = {}) {
      checkString(code, 'code');
      checkCodeOptions(overrides);
      return invoke('eval', code, overrides.typescript ?? options.typescript, overrides.filename ?? options.filename);
    },
    async import(specifier) {
      checkString(specifier, 'specifier');
      return invoke('import', specifier);
    },
    async runFile(path) {
      checkString(path, 'path');
      return invoke('runFile', path);
    },
    fs: fileSystemOf(invoke),
    async snapshot() {
      const [saved, functions]: SnapshotResult = await invoke('snapshot');
      snapshotFunctions.set(saved, functions);
      return Object.freeze(saved) as unknown as Snapshot;
    },
    dispose,
    [ASYNC_DISPOSE]: dispose,
  };
}
