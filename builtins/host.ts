import { t } from '../runtime/core/codecs.ts';
import { createBridge } from './bridge.ts';
import { op } from './env.ts';

/** The guest's end of calls to and from its embedder. */
export const host = {
  call: op.acts([t.int32, t.rest], t.value, (env, id, args) => env.state(createBridge).callHost(id, args)),
  finish: op.acts([t.uint32, t.boolean, t.value], t.void, (env, id, succeeded, value) =>
    env.state(createBridge).finish(id, succeeded, value),
  ),
  /** Returns whether the embedder has taken the error. */
  reportUncaught: op.acts([t.value], t.boolean, (env, error) => env.state(createBridge).onUncaught(error)),
  release: op.guest([t.int32, t.uint32], t.void, (env, id, count) =>
    env.state(createBridge).functions.release(id, count),
  ),
};
