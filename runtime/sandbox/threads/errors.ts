/** The errors of the host's own that cross between threads, and those of the threads themselves. */
import { codedError } from '../../core/errors.ts';
import { originOf } from '../call.ts';

const KINDS: Record<string, ErrorConstructor> = { TypeError, RangeError };

/** `postMessage` would drop its code, and every other field. The stack of a limit is the guest's. */
export function flatten(error: Error): Error {
  const fields = Object.entries(error).filter(([, value]) => Object(value) !== value);
  if (originOf(error) === 'limit') fields.push(['stack', error.stack]);
  return { ...Object.fromEntries(fields), name: error.name, message: error.message };
}

export function unflatten({ name, message, ...fields }: Error): Error {
  const error = new (KINDS[name] ?? Error)(message);
  return Object.assign(error, fields, error.name === name ? {} : { name });
}

/** How far past its limit a turn may run before its guest is given up for stuck. */
export const GRACE_MS = 2000;

export const stuck = (): Error =>
  codedError(
    Error,
    'ERR_MINIRT_TIME_LIMIT',
    'The guest reached its time limit in code that cannot be interrupted (limits.timeMs)',
  );

export function workerDied(cause: unknown): Error {
  const reason = cause instanceof Error ? `: ${cause.message}` : '';
  return Object.assign(codedError(Error, 'ERR_MINIRT_WORKER_DIED', `The sandbox's worker thread died${reason}`), {
    cause,
  });
}
