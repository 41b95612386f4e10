/** The asynchronous form of an op, and events: what the host holds for a guest until a later turn. */
import type { Env } from '../../builtins/env.ts';
import type { Codec } from '../core/codecs.ts';
import { asHalt, codedError, errorData, Halt } from '../core/errors.ts';
import type { Op } from '../core/op.ts';

const QUEUED_VALUE_BYTES = 64;

/** Only a plain copy can wait for a later turn. */
const isCopied = ({ wire }: Codec): boolean => wire === 'data' || wire === 'view';
const noAsyncForm = (): Error => codedError(TypeError, 'ERR_INVALID_STATE', 'This operation has no asynchronous form');

/** Roughly what the host spends to hold `value` until a later turn. */
function weigh(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (value instanceof Uint8Array) return value.length + QUEUED_VALUE_BYTES;
  if (typeof value !== 'object' || value === null) return 0;
  if ('isGuestValue' in value) throw noAsyncForm();
  return Object.values(value).reduce((sum: number, item) => sum + weigh(item), QUEUED_VALUE_BYTES);
}

export function queueEvent(env: Env, id: number, details: unknown[]): void {
  const bytes = weigh(details);
  env.budget.charge(bytes);
  env.loop.post(['event', [id, ...details], bytes]);
}

export function startRequest(env: Env, op: Op<Env>, args: unknown[], request: number): void {
  if (!isCopied(op.result) || !op.args.every(isCopied)) throw noAsyncForm();
  const argumentBytes = env.copiedBytes + QUEUED_VALUE_BYTES;
  env.budget.charge(argumentBytes);
  const post = env.loop.beginRequest();
  const complete = (error: unknown, result?: unknown) => {
    const resultBytes = weigh(result);
    env.guard(() => {
      env.engine.sampler?.onAnswer(op.name);
      env.budget.charge(resultBytes);
      post(['complete', [request, error, result], argumentBytes + resultBytes]);
    });
  };
  const fail = (error: unknown) => (error instanceof Halt ? env.end(error) : complete(errorData(error)));
  try {
    const started = op.start?.(env, ...args);
    if (started === undefined) complete(null, op.run?.(env, ...args));
    else started.then((result) => complete(null, result)).catch(fail);
  } catch (error) {
    if (asHalt(error)) throw error;
    fail(error);
  }
}
