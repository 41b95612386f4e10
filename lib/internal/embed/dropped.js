// Notices what the guest has let go of, so that the host can free its half. A `FinalizationRegistry` would wait for the
// engine's next collection, which small objects with much of the host's behind them never bring about.

const engine = internalBinding('engine');

/** @typedef {{ target: WeakRef<object>, onDropped: () => void }} Watched */

const MOST_UNCHECKED = 64;
/** How many survivors each sweep pays to look at again. */
const SURVIVORS_PER_SWEEP = 16;
/** A collection takes time by the size of the heap, so a large heap waits for more survivors. */
const HEAP_BYTES_PER_SURVIVOR = 32 * 1024;

/** @type {Watched[]} */
let fresh = [];
/** @type {Watched[]} */
let survivors = [];
let credit = 0;
/** The fewest survivors since the last collection. Any more may be garbage in a cycle. */
let settled = 0;

/** Reports those that are gone, and adds the others to `survivors`. @param {Watched[]} list */
function check(list) {
  for (let index = 0; index < list.length; index++) {
    const watched = list[index];
    if (watched.target.deref() === undefined) watched.onDropped();
    else survivors.push(watched);
  }
}

function checkSurvivors() {
  const list = survivors;
  survivors = [];
  credit = 0;
  check(list);
  if (survivors.length < settled) settled = survivors.length;
}

function sweep() {
  credit += SURVIVORS_PER_SWEEP;
  if (survivors.length > 0 && credit >= survivors.length) checkSurvivors();
  const list = fresh;
  fresh = [];
  check(list);
  const excess = survivors.length - 2 * settled;
  if (excess < MOST_UNCHECKED || excess < engine.usedBytes() / HEAP_BYTES_PER_SURVIVOR) return;
  engine.collectGarbage();
  checkSurvivors();
  settled = survivors.length;
}

function sweepAll() {
  checkSurvivors();
  sweep();
}

/** @param {WeakRef<object>} target @param {() => void} onDropped must not refer to the target */
function watch(target, onDropped) {
  if (fresh.push({ target, onDropped }) > MOST_UNCHECKED) sweep();
}

module.exports = { sweep, sweepAll, watch };
