const { runCallback } = require('internal/loop/callbacks');
const context = require('internal/loop/context');
const { TimerQueue } = require('internal/loop/timer_queue');
const { validateFunction } = require('internal/validators');

const { now, setTimer } = internalBinding('loop');

const LONGEST_DELAY = 2 ** 31 - 1;
const queue = new TimerQueue();
let refCount = 0;

const tellLoop = () => setTimer(queue.entries[0]?.due ?? Infinity, refCount > 0);

class Timeout {
  #entry = { due: 0, order: 0, position: -1, timeout: this };
  #hasRef = true;
  #frame = context.current;

  /** @param {Function} callback @param {any} delay @param {unknown[]} args @param {boolean} repeats */
  constructor(callback, delay, args, repeats) {
    validateFunction(callback, 'callback');
    this._idleTimeout = delay >= 1 && delay <= LONGEST_DELAY ? +delay : 1;
    /** @type {Function | null} */
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    this.refresh();
  }

  refresh() {
    if (this._onTimeout === null) return this;
    this.#leaveQueue();
    this._destroyed = false;
    this.#entry.due = Math.floor(now()) + Math.trunc(this._idleTimeout);
    queue.add(this.#entry);
    if (this.#hasRef) refCount++;
    tellLoop();
    return this;
  }

  ref() {
    return this.#setRef(true);
  }

  unref() {
    return this.#setRef(false);
  }

  hasRef() {
    return this.#hasRef;
  }

  close() {
    this._onTimeout = null;
    this._destroyed = true;
    this.#leaveQueue();
    tellLoop();
    return this;
  }

  /** @param {boolean} hasRef */
  #setRef(hasRef) {
    if (hasRef !== this.#hasRef && this.#entry.position >= 0) refCount += hasRef ? 1 : -1;
    this.#hasRef = hasRef;
    tellLoop();
    return this;
  }

  #leaveQueue() {
    if (this.#entry.position < 0) return;
    queue.remove(this.#entry);
    if (this.#hasRef) refCount--;
  }

  static {
    internalBinding('engine').setHook('timers', () => {
      const time = now();
      while (queue.entries[0]?.due <= time) {
        /** @type {Timeout} */
        const timeout = /** @type {any} */ (queue.entries[0]).timeout;
        if (timeout._repeat === null) timeout.#leaveQueue();
        else timeout.refresh();
        runCallback(/** @type {Function} */ (timeout._onTimeout), timeout, timeout._timerArgs, timeout.#frame);
        timeout._destroyed = timeout.#entry.position < 0;
      }
      tellLoop();
    });
  }
}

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
  if (timer instanceof Timeout) timer.close();
}

/** @param {unknown} timer */
function clearInterval(timer) {
  clearTimeout(timer);
}

module.exports = { Timeout, clearInterval, clearTimeout, setInterval, setTimeout };
