import { openInline } from '#sandbox/inline';
import { codedError } from '../core/errors.ts';
import { withDetails } from './call.ts';
import { CellQueue } from './cell-queue.ts';
import { aborted, Connection } from './connection.ts';
import { fileSystemOf } from './files.ts';
import {
  checkCall,
  checkCellOptions,
  checkCodeOptions,
  checkResume,
  checkString,
  refuseState,
  toConfig,
} from './options.ts';
import type { GuestAction } from './protocol.ts';
import { RemoteSession } from './threads/remote-session.ts';
import type {
  CellOptions,
  ResumeOptions,
  RunResult,
  Sandbox,
  SandboxError,
  SandboxOptions,
  Snapshot,
} from './types.ts';

/** Some browsers have no `Symbol.asyncDispose`. Compilers use this key in its place. */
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

/**
 * Runs code in a fresh sandbox until its loop is idle, as a process would.
 *
 * The code may mix `import`, `require`, top-level `await` and `return`. Its value is what it returns, its default export
 * or its last expression. By default it can reach nothing of the host.
 */
export async function run<T = unknown>(code: string, options: SandboxOptions = {}): Promise<RunResult<T>> {
  checkString(code, 'code');
  refuseState(options);
  return connect(options, true).call('run', [code, options.typescript, options.filename]) as Promise<RunResult<T>>;
}

/**
 * Goes on with a durable run that has paused, in any process. It replays the state, gives the guest the `answers`, and
 * runs until it ends or pauses again. The options must give the grants, limits and host functions once more.
 */
export async function resume<T = unknown>(state: Uint8Array, options: ResumeOptions = {}): Promise<RunResult<T>> {
  checkResume(state, options);
  const { answers = {}, ...rest } = options;
  return connect({ ...rest, state }, true).resume(answers) as Promise<RunResult<T>>;
}

/** Starts a sandbox that keeps its state from one call to the next. */
export async function createSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const connection = connect(options, false);
  const { typescript, filename, collect } = options;
  const isDurable = options.durable || options.state !== undefined;
  const call = <T>(action: GuestAction, ...args: unknown[]) => connection.call(action, args) as Promise<T>;
  const dispose = () => connection.dispose();
  let closed: Promise<SandboxError> | undefined;
  // The functions of the cells before a snapshot or a state keep their names.
  const earlierCalls = ((await connection.service('ready', [])) as number | undefined) ?? connection.inheritedCalls;
  const cells = new CellQueue(connection, { typescript, filename, collect } as CellOptions, earlierCalls);
  return {
    async run(code, overrides = {}): Promise<any> {
      checkString(code, 'code');
      checkCellOptions(overrides);
      return cells.run(code, overrides);
    },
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
    async save() {
      if (!isDurable) throw codedError(Error, 'ERR_INVALID_STATE', 'save() needs the "durable" option');
      return connection.service('save', []) as Promise<Uint8Array>;
    },
    dispose,
    [ASYNC_DISPOSE]: dispose,
  };
}
