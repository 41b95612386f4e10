const { runCallback } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const { TimerQueue } = require('internal/loop/timer_queue');
const { validateFunction } = require('internal/validators');

const { now, setTimer, startTimer } = internalBinding('loop');

const LONGEST_DELAY = 2 ** 31 - 1;

// A timer never fires before its delay has passed. But its place in the order is counted from `orderClock`, which
// stands still while code runs, unless it falls this far behind. So `setTimeout(a, 5); setTimeout(b, 2)` runs `b`
// first, as on V8, even if the interpreter or a busy machine takes a few milliseconds between the two calls.
const LONGEST_LAG = 15;
let orderClock = 0;

/** @typedef {import('internal/loop/timer_queue').Entry & { due: number, timeout: Timeout | undefined }} Entry */
/** @type {InstanceType<typeof TimerQueue<Entry>>} */
const queue = new TimerQueue();
let refCount = 0;
/** In the timers phase, which tells the loop of all changes when it ends. */
let isFiring = false;

/** The timers that a program knows by number. @type {Map<string, Timeout>} */
const numbered = new Map();
let lastNumber = 0;

function tellLoop() {
  if (!isFiring) setTimer(queue.first()?.due ?? Infinity, refCount > 0);
}

/** @type {Set<string>} */
const warned = new Set();

/** @param {number} delay one that is out of range, and so becomes 1 */
function warnOfDelay(delay) {
  if (delay >= 0 && delay < 1) return;
  let [type, fault] = ['TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer'];
  if (!(delay > 0)) {
    [type, fault] =
      delay < 0 ? ['TimeoutNegativeWarning', 'is a negative number'] : ['TimeoutNaNWarning', 'is not a number'];
    if (warned.has(type)) return;
    warned.add(type);
  }
  process.emitWarning(`${delay} ${fault}.\nTimeout duration was set to 1.`, type);
}

/** @type {() => { timer: Timeout, frame: unknown }[]} */
let keepingAlive;

class Timeout {
  /** It refers back to this timer only while it is queued, so that a spent timer is freed at once. @type {Entry} */
  #entry = /** @type {Entry} */ (
    /** @type {object} */ ({ next: undefined, previous: undefined, slot: undefined, due: 0, timeout: undefined })
  );
  /** Whether it should keep the loop alive, as it does until it is destroyed. */
  #hasRef = true;
  #frame;
  #number = 0;

  /** @param {Function} callback @param {unknown} delay @param {unknown[]} args @param {boolean} repeats */
  constructor(callback, delay, args, repeats) {
    if (typeof callback !== 'function') validateFunction(callback, 'callback');
    let after = delay === undefined ? 1 : /** @type {number} */ (delay) * 1;
    if (!(after >= 1 && after <= LONGEST_DELAY)) {
      if (after !== 0) warnOfDelay(after);
      after = 1;
    }
    this._idleTimeout = after;
    /** @type {Function | null} */
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? after : null;
    this._destroyed = false;
    this.#frame = context.tracker?.open('Timeout', this, false) ?? context.current;
    refCount++;
    // `lib` holds the loop open with the longest, which a durable sandbox must not count among the program's.
    this.#schedule(after < LONGEST_DELAY ? startTimer() : now());
  }

  refresh() {
    if (this._idleTimeout < 0) return this;
    if (this._destroyed && this.#hasRef) refCount++;
    this._destroyed = false;
    this.#schedule(startTimer());
    return this;
  }

  ref() {
    return this.#setRef(true);
  }

  unref() {
    // Node lets this be called on any object.
    return #hasRef in this ? this.#setRef(false) : this;
  }

  hasRef() {
    return this.#hasRef;
  }

  close() {
    this._onTimeout = null;
    this._idleTimeout = -1;
    this.#destroy();
    tellLoop();
    return this;
  }

  [Symbol.toPrimitive]() {
    this.#number ||= ++lastNumber;
    if (!this._destroyed) numbered.set(`${this.#number}`, this);
    return this.#number;
  }

  /** @param {number} start */
  #schedule(start) {
    const entry = this.#entry;
    if (entry.slot !== undefined) queue.remove(entry);
    const delay = this._idleTimeout | 0;
    if (start - orderClock > LONGEST_LAG) orderClock = Math.floor(start);
    entry.due = start + delay;
    entry.timeout = this;
    queue.insert(entry, orderClock + delay);
    tellLoop();
  }

  /** @param {boolean} hasRef */
  #setRef(hasRef) {
    if (hasRef !== this.#hasRef && !this._destroyed) refCount += hasRef ? 1 : -1;
    this.#hasRef = hasRef;
    tellLoop();
    return this;
  }

  #destroy() {
    if (this._destroyed) return;
    this._destroyed = true;
    if (this.#entry.slot !== undefined) queue.remove(this.#entry);
    this.#entry.timeout = undefined;
    if (this.#hasRef) refCount--;
    context.tracker?.close(this.#frame);
    if (this.#number !== 0) numbered.delete(`${this.#number}`);
  }

  #fire() {
    const entry = this.#entry;
    const { rank } = /** @type {import('internal/loop/timer_queue').Slot} */ (entry.slot);
    if (rank > orderClock) orderClock = rank;
    queue.remove(entry);
    const start = this._repeat ? now() : undefined;
    try {
      if (this._onTimeout) Reflect.apply(this._onTimeout, this, this._timerArgs);
    } finally {
      if (this._repeat && this._onTimeout && this._idleTimeout !== -1) {
        this._idleTimeout = this._repeat;
        this.#schedule(start ?? now());
      } else if (entry.slot === undefined) {
        this.#destroy();
      }
    }
  }

  static {
    keepingAlive = () =>
      queue
        .entries()
        .map(({ timeout }) => /** @type {Timeout} */ (timeout))
        .flatMap((timer) => (timer.#hasRef ? { timer, frame: timer.#frame } : []));
    /** @type {unknown[]} */
    const noArguments = [];
    internalBinding('engine').setHook('timers', () => {
      const time = now();
      isFiring = true;
      for (let entry = queue.first(); entry !== undefined && entry.due <= time; entry = queue.first()) {
        const timeout = /** @type {Timeout} */ (entry.timeout);
        runCallback(timeout.#fire, timeout, noArguments, timeout.#frame);
      }
      isFiring = false;
      tellLoop();
    });
  }
}

const { close } = Timeout.prototype;
Object.defineProperty(Timeout.prototype, Symbol.dispose, { value: close, writable: true, configurable: true });

/** @param {Function} callback @param {unknown} [delay] @param {...unknown} args */
function setTimeout(callback, delay, ...args) {
  return new Timeout(callback, delay, args, false);
}

/** @param {Function} callback @param {unknown} [delay] @param {...unknown} args */
function setInterval(callback, delay, ...args) {
  return new Timeout(callback, delay, args, true);
}

/** @param {unknown} timer */
function clearTimeout(timer) {
  const timeout = typeof timer === 'number' || typeof timer === 'string' ? numbered.get(`${timer}`) : timer;
  if (timeout instanceof Timeout) Reflect.apply(close, timeout, []);
}

/** @param {unknown} timer */
function clearInterval(timer) {
  clearTimeout(timer);
}

Object.defineProperty(setTimeout, Symbol.for('nodejs.util.promisify.custom'), {
  enumerable: true,
  get: () => require('timers/promises').setTimeout,
});

module.exports = {
  Timeout,
  activeTimers: () => refCount,
  hasTimers: () => queue.first() !== undefined,
  clearInterval,
  clearTimeout,
  setInterval,
  setTimeout,
  waitingTimers: () => keepingAlive(),
};
