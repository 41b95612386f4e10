import { t } from '../runtime/core/codecs.ts';
import { codedError } from '../runtime/core/errors.ts';
import { type Embedder, type Env, op } from './env.ts';

function embedderOf({ embedder }: Env): Embedder {
  if (embedder === undefined) throw codedError(Error, 'ERR_INVALID_STATE', 'This guest has no embedder');
  return embedder;
}

/** The guest's end of calls to and from its embedder. */
export const host = {
  call: op.acts([t.int32, t.rest], t.crossing, (env, id, args) => embedderOf(env).callFunction(id, args)),
  finish: op.acts([t.number, t.boolean, t.crossing], t.void, (env, call, succeeded, value) =>
    embedderOf(env).finish(call, succeeded, value),
  ),
  /** Returns whether a call has failed with the error. */
  reportUncaught: op.acts([t.crossing], t.boolean, (env, error) => embedderOf(env).reportUncaught(error)),
  release: op.guest([t.int32, t.uint32], t.void, (env, id, count) => embedderOf(env).release(id, count)),
  nextNumber: op.guest([t.uint32], t.number, (env, last) => embedderOf(env).nextNumber(last)),
  /** The resources that keep the loop alive. */
  keepingAlive: op.guest([], t.array(t.uint32), (env) => env.resources.keepingAlive),
  forget: op.guest([t.number], t.void, (env, call) => embedderOf(env).forget(call)),
};
