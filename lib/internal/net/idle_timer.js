const { invalidArgType, outOfRange } = require('internal/errors');
const { setTimeout } = require('internal/loop/timers');

const { now } = internalBinding('loop');

const LONGEST_DELAY = 2 ** 31 - 1;

/** @param {unknown} ms @param {string} name @returns {number} */
function timerDuration(ms, name) {
  if (typeof ms !== 'number') throw invalidArgType(name, 'number', ms);
  if (ms < 0 || !Number.isFinite(ms)) throw outOfRange(name, 'a non-negative finite number', ms);
  if (ms <= LONGEST_DELAY) return ms;
  const message = `${ms} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST_DELAY}.`;
  process.emitWarning(message, 'TimeoutOverflowWarning');
  return LONGEST_DELAY;
}

/** Fires after a spell with no activity. Activity only notes the time, because it is far more common than expiry. */
class IdleTimer {
  #ms = 0;
  #deadline = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #timerDue = Infinity;
  #onIdle;

  /** @param {() => void} onIdle */
  constructor(onIdle) {
    this.#onIdle = onIdle;
  }

  /** @param {number} ms 0 turns it off */
  set(ms) {
    this.#ms = ms;
    this.touch();
  }

  touch() {
    if (this.#ms === 0) return;
    this.#deadline = now() + this.#ms;
    if (this.#deadline < this.#timerDue) this.#arm(this.#ms);
  }

  stop() {
    this.#ms = 0;
    this.#timer?.close();
    this.#timerDue = Infinity;
  }

  /** @param {number} delay */
  #arm(delay) {
    this.#timer?.close();
    const due = this.#deadline;
    this.#timerDue = due;
    this.#timer = setTimeout(() => {
      this.#timerDue = Infinity;
      if (this.#ms === 0) return;
      if (this.#deadline > due && this.#deadline > now()) this.#arm(this.#deadline - now());
      else this.#onIdle();
    }, Math.ceil(delay)).unref();
  }
}

module.exports = { IdleTimer, timerDuration };
