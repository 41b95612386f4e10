import { t } from '../runtime/core/codecs.ts';
import { op } from './env.ts';

/** The most that a browser fills at once, and little enough for the time limit to end a long fill. */
export const SLICE_BYTES = 65_536;

/** The guest keeps no pool of its own, which a snapshot would copy. */
export const random = {
  fill: op
    .reads([t.bytes], t.void, (env, bytes) => {
      for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
        if (start > 0) env.budget.checkTime();
        env.world.fillRandom(bytes.subarray(start, start + SLICE_BYTES));
      }
    })
    .fills(0),
  /** For a few bytes of `lib`'s own. In a durable sandbox, drawing them leaves the program's as they were. */
  fillOwn: op.reads([t.bytes], t.void, (env, bytes) => env.world.fillRandom(bytes.subarray(0, SLICE_BYTES))).fills(0),
  uuid: op.reads([], t.string, (env) => env.world.randomUUID()),
};
