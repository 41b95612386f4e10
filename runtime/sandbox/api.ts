import { openInline } from '#sandbox/inline';
import { codedError } from '../core/errors.ts';
import { toBuffer } from '../values/objects.ts';
import { withDetails } from './call.ts';
import { aborted, Connection } from './connection.ts';
import { checkCall, checkCodeOptions, checkString, toConfig } from './options.ts';
import type { GuestAction } from './protocol.ts';
import { RemoteSession } from './threads/remote-session.ts';
import type { RunResult, Sandbox, SandboxError, SandboxFileSystem, SandboxOptions, Snapshot } from './types.ts';

/** Node 20.0 to 20.4 have no `Symbol.asyncDispose`. Compilers use this key in its place. */
const ASYNC_DISPOSE: typeof Symbol.asyncDispose = Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose');

function connect(options: SandboxOptions, isSingleUse: boolean): Connection {
  const config = toConfig(options);
  try {
    if (options.signal?.aborted) throw aborted(options.signal);
    return new Connection(options, config, (connection) =>
      options.thread === 'inline' ? openInline(config, connection) : new RemoteSession(config, connection, isSingleUse),
    );
  } catch (error) {
    throw error instanceof Error ? withDetails(error, 'host') : error;
  }
}

/** A message to a worker would carry the whole of a view's buffer. */
const ownBytes = (bytes: Uint8Array): Uint8Array =>
  bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);

function fileSystemOf(connection: Connection): SandboxFileSystem {
  const call = async <T>(operation: string, path: string, data?: unknown) => {
    checkString(path, 'path');
    return connection.service('fs', [operation, path, data]) as Promise<T>;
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
      await call('writeFile', path, typeof data === 'string' ? new TextEncoder().encode(data) : ownBytes(data));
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
  return connect(options, true).call('run', [code, options.typescript, options.filename]) as Promise<RunResult<T>>;
}

/** Starts a sandbox that keeps its state from one call to the next. */
export async function createSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const connection = connect(options, false);
  const { typescript, filename } = options;
  const call = <T>(action: GuestAction, ...args: unknown[]) => connection.call(action, args) as Promise<T>;
  const dispose = () => connection.stop();
  let closed: Promise<SandboxError> | undefined;
  await connection.service('ready', []);
  return {
    async eval(code, overrides = {}) {
      checkString(code, 'code');
      checkCodeOptions(overrides);
      return call('eval', code, overrides.typescript ?? typescript, overrides.filename ?? filename);
    },
    async import(specifier) {
      checkString(specifier, 'specifier');
      return call('import', specifier);
    },
    async runFile(path) {
      checkString(path, 'path');
      return call('runFile', path);
    },
    async call(guestFunction: any, args: unknown[] = [], overrides = {}): Promise<any> {
      checkCall(args, overrides);
      return connection.callWithTerms('function', [connection.idOf(guestFunction), ...args], overrides, true);
    },
    usage: () => connection.usage(),
    get closed() {
      closed ??= connection.ended.then(() => connection.reason as SandboxError);
      return closed;
    },
    fs: fileSystemOf(connection),
    snapshot: () => connection.service('snapshot', []) as Promise<Snapshot>,
    dispose,
    [ASYNC_DISPOSE]: dispose,
  };
}
