export type Coded<E extends Error = Error> = E & { code: string };

export function codedError<E extends Error>(Base: new (message: string) => E, code: string, message: string): Coded<E> {
  return Object.assign(new Base(message), { code });
}

export const unsupported = (api: string): Coded =>
  codedError(Error, 'ERR_MINIRT_UNSUPPORTED', `${api} is not supported by minirt`);

export const notReplayable = (what: string): Error =>
  codedError(
    Error,
    'ERR_MINIRT_UNSUPPORTED',
    `${what} is not supported in a durable sandbox, because it could not be replayed`,
  );

/** Ends a guest. It unwinds straight through the engine, so no guest `catch` or `finally` sees it. */
export class Halt extends Error {
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof Error &&
  typeof error.message === 'string' &&
  /^(Maximum call stack size exceeded|too much recursion)/.test(error.message) &&
  !('code' in error);

/** The halt that `error` amounts to if it may have come through the engine's own frames, which are then unusable. */
export function asHalt(error: unknown): Halt | undefined {
  if (error instanceof Halt) return error;
  if (isStackOverflow(error))
    return new Halt('ERR_MINIRT_STACK_LIMIT', 'The guest nested deeper than the stack allows');
  if (error instanceof WebAssembly.RuntimeError) {
    return new Halt('ERR_MINIRT_ENGINE_FAILURE', `The engine failed: ${error.message}`);
  }
  return undefined;
}

/** An error as it crosses to the guest: never a stack, and no object that could lead back to the host. */
export interface ErrorData {
  name: string;
  message: string;
  [field: string]: unknown;
}

/** An error whose `path` and `dest` are the guest's own. */
export class GuestPathError extends Error {}

/** Node puts the paths of a failed system call or `require` in these fields, and in the message. */
const namesHostPath = (error: object): boolean =>
  error instanceof Error && !(error instanceof GuestPathError) && ('path' in error || 'requireStack' in error);

const UNREADABLE: ErrorData = { name: 'Error', message: 'The host threw a value that cannot be read' };

/** An object may be a guest's, whose `toString` can throw, call the guest, or join lists that share their items for ever. */
export const textOf = (value: unknown): string => (Object(value) === value ? '[object Object]' : String(value));

/** For what an op threw. It never throws. */
export function errorData(error: unknown): ErrorData {
  if (typeof error !== 'object' || error === null) return { name: 'Error', message: textOf(error) };
  try {
    if (namesHostPath(error)) {
      const { code, errno, syscall } = error as Record<string, unknown>;
      const message = `${textOf(syscall ?? 'The host')} failed with ${textOf(code)}`;
      return { name: 'Error', message, code, errno, syscall };
    }
    const { name, message } = error as Error;
    const fields = Object.entries(error).filter(
      ([key, value]) => key !== 'stack' && Object(value) !== value && typeof value !== 'symbol',
    );
    return { ...Object.fromEntries(fields), name: textOf(name), message: textOf(message) };
  } catch {
    return UNREADABLE;
  }
}

/** A primitive, or what JSON keeps of a list or a plain object. Anything else could lead back to the host. */
function plainField(value: unknown): unknown {
  if (Object(value) !== value) return typeof value === 'symbol' ? undefined : value;
  const isPlain = (item: unknown) =>
    Object(item) !== item || Array.isArray(item) || [Object.prototype, null].includes(Object.getPrototypeOf(item));
  try {
    return JSON.parse(JSON.stringify(value, (_, item) => (isPlain(item) ? item : undefined)));
  } catch {
    return undefined;
  }
}

/** All that a guest learns of what its embedder's code threw, with the `fields` that it chose. It never throws. */
export function thrownByHost(error: unknown, fields: readonly string[] = []): ErrorData {
  try {
    const { name = 'Error', message = error instanceof Error ? '' : error, code } = Object(error);
    const hasCode = typeof code === 'string' || typeof code === 'number';
    const chosen = fields
      .map((key) => [key, plainField(Object(error)[key])])
      .filter(([, value]) => value !== undefined);
    return { ...Object.fromEntries(chosen), name: textOf(name), message: textOf(message), ...(hasCode && { code }) };
  } catch {
    return UNREADABLE;
  }
}

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof value === 'object' && value !== null && typeof (value as PromiseLike<unknown>).then === 'function';

/** What a call gets once its sandbox has ended, with `cause` saying why it did. */
export function disposed(cause?: Error): Coded {
  const reason = cause === undefined || (cause as Coded).code === DISPOSED ? '' : `: ${cause.message}`;
  return Object.assign(new Error(`The sandbox has ended${reason}`, reason === '' ? {} : { cause }), { code: DISPOSED });
}

export const CELL_UNDONE = 'ERR_MINIRT_CELL_UNDONE';
export const DISPOSED = 'ERR_MINIRT_DISPOSED';
