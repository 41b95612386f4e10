import { t } from '../runtime/core/codecs.ts';
import type { Loop } from '../runtime/core/loop.ts';
import { op } from './env.ts';
import { collectIfCrowded, settleGauges } from './reclaimer.ts';

/** How `lib` tells the loop what it is waiting for, and what it does with any kind of resource. */
export const loop = {
  /** Milliseconds since the guest started, on a clock that never goes back. */
  now: op.reads([], t.number, (env) => env.loop.now()),
  /**
   * The same, where the program itself asks for the time, and where it starts a timer. A durable sandbox records these,
   * and its clock stands still for `now`.
   */
  readClock: op.reads([], t.number, (env) => env.loop.now()),
  startTimer: op.reads([], t.number, (env) => env.loop.now()),
  metrics: op.reads([], t.data<Loop['metrics']>(), (env) => env.loop.metrics),
  setTimer: op.guest([t.number, t.boolean], t.void, (env, due, keepsAlive) => env.loop.setTimer(due, keepsAlive)),
  setImmediates: op.guest([t.boolean, t.boolean], t.void, (env, pending, keepAlive) =>
    env.loop.setImmediates(pending, keepAlive),
  ),
  requestClosePhase: op.guest([], t.void, (env) => env.loop.requestClosePhase()),
  keepAlive: op.guest([t.uint32, t.boolean], t.void, (env, id, keep) => env.resources.keepAlive(id, keep)),
  close: op.acts([t.uint32], t.void, (env, id) => env.resources.close(id)),
  collectIfCrowded: op.guest([], t.boolean, collectIfCrowded),
  settleGauges: op.guest([], t.void, settleGauges),
};
