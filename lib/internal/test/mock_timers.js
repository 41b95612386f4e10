// `mock.timers`: timers and a `Date` that follow a clock which the test moves.

const { AbortError, invalidArgType, invalidArgValue, invalidState } = require('internal/errors');
const { validateAbortSignal, validateNumber, validateStringArray } = require('internal/validators');

/** @typedef {InstanceType<typeof import('internal/abort_controller').AbortSignal>} AbortSignal */

const APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date', 'scheduler.wait'];
const MAX_DELAY = 2 ** 31 - 1;

class MockTimer {
  #isRefed = true;
  #clock;

  /** @param {Clock} clock @param {() => void} callback @param {number} delay -1 for an immediate @param {boolean} repeats */
  constructor(clock, callback, delay, repeats) {
    this.#clock = clock;
    this.id = ++clock.lastId;
    this.callback = callback;
    this.delay = delay;
    this.repeats = repeats;
    this.refresh();
  }

  hasRef() {
    return this.#isRefed;
  }

  ref() {
    this.#isRefed = true;
    return this;
  }

  unref() {
    this.#isRefed = false;
    return this;
  }

  refresh() {
    this.#clock.schedule(this, this.#clock.now + this.delay);
    return this;
  }

  close() {
    this.#clock.pending.delete(this.id);
    return this;
  }

  [Symbol.toPrimitive]() {
    return this.id;
  }

  [Symbol.dispose]() {
    this.close();
  }
}

/** @typedef {{ timer: MockTimer, due: number }} Appointment */

class Clock {
  /** By the timer's id. @type {Map<number, Appointment>} */
  pending = new Map();
  /** Earliest first, from `#head` on. It also holds those that were cancelled or moved. @type {Appointment[]} */
  #queue = [];
  #head = 0;
  lastId = 0;
  now = 0;

  /** @param {MockTimer} timer @param {number} due */
  schedule(timer, due) {
    const appointment = { timer, due };
    let low = this.#head;
    for (let high = this.#queue.length; low < high; ) {
      const middle = (low + high) >> 1;
      const other = this.#queue[middle];
      if (other.due < due || (other.due === due && other.timer.id < timer.id)) low = middle + 1;
      else high = middle;
    }
    this.#queue.splice(low, 0, appointment);
    this.pending.set(timer.id, appointment);
  }

  /** @param {number} end */
  advanceTo(end) {
    while (this.#queue[this.#head]?.due <= end) {
      const next = this.#queue[this.#head++];
      if (this.#head * 2 > this.#queue.length) [this.#queue, this.#head] = [this.#queue.slice(this.#head), 0];
      const { timer, due } = next;
      if (this.pending.get(timer.id) !== next) continue;
      this.now = Math.max(this.now, due);
      if (timer.repeats) this.schedule(timer, due + Math.max(timer.delay, 1));
      else timer.close();
      timer.callback();
    }
    this.now = Math.max(this.now, end);
  }

  /** @param {() => void} callback @param {number} delay */
  after(callback, delay, repeats = false) {
    return new MockTimer(this, callback, delay > MAX_DELAY ? 1 : Math.max(Number(delay) || 0, 0), repeats);
  }

  /** @param {(wake: () => void) => MockTimer} start @param {unknown} value @param {{ signal?: AbortSignal }} [options] */
  async wait(start, value, { signal } = {}) {
    validateAbortSignal(signal, 'options.signal');
    const { promise, resolve, reject } = Promise.withResolvers();
    const timer = start(() => resolve(value));
    const abort = () => {
      timer.close();
      reject(new AbortError(undefined, { cause: signal?.reason }));
    };
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    return promise.finally(() => signal?.removeEventListener('abort', abort));
  }

  /** @param {number} delay @param {unknown} value @param {{ signal?: AbortSignal }} [options] */
  async *ticks(delay, value, { signal } = {}) {
    let owed = 0;
    let wake = () => {};
    const onAbort = () => wake();
    const onTick = () => {
      owed++;
      wake();
    };
    const timer = this.after(onTick, delay, true);
    signal?.addEventListener('abort', onAbort);
    try {
      while (!signal?.aborted) {
        if (owed === 0) await new Promise((resolve) => (wake = () => resolve(undefined)));
        for (; owed > 0; owed--) yield value;
      }
      throw new AbortError(undefined, { cause: signal.reason });
    } finally {
      timer.close();
      signal?.removeEventListener('abort', onAbort);
    }
  }
}

/** @param {Clock} clock @param {DateConstructor} Real */
const dateOn = (clock, Real) =>
  new Proxy(Real, {
    apply: () => new Real(clock.now).toString(),
    construct: (_, args, newTarget) => Reflect.construct(Real, args.length === 0 ? [clock.now] : args, newTarget),
    get: (_, key) => (key === 'now' ? () => clock.now : key === 'isMock' || Reflect.get(Real, key)),
  });

/** @param {Clock} clock @returns {Record<string, [holders: object[], members: Record<string, unknown>][]>} */
function replacementsOn(clock) {
  const promises = require('timers/promises');
  const holders = [globalThis, require('timers')];
  /** @param {unknown} timer */
  const clear = (timer) => void clock.pending.delete(Number(timer));
  /** @param {() => void} callback */
  const immediate = (callback) => new MockTimer(clock, callback, -1, false);
  /** @param {boolean} repeats @returns {(callback: Function, delay: number, ...args: unknown[]) => MockTimer} */
  const starter =
    (repeats) =>
    (callback, delay, ...args) =>
      clock.after(() => callback(...args), delay, repeats);
  /** @param {number} delay @param {unknown} value @param {object} [options] */
  const sleep = (delay, value, options) => clock.wait((wake) => clock.after(wake, delay), value, options);
  /** @param {Function} callback @param {...unknown} args */
  const setImmediate = (callback, ...args) => immediate(() => callback(...args));
  /** @param {number} delay @param {object} [options] */
  const wait = (delay, options) => sleep(delay, undefined, options);
  return {
    setTimeout: [
      [holders, { setTimeout: starter(false), clearTimeout: clear }],
      [[promises], { setTimeout: sleep }],
    ],
    setInterval: [
      [holders, { setInterval: starter(true), clearInterval: clear }],
      [[promises], { setInterval: clock.ticks.bind(clock) }],
    ],
    setImmediate: [
      [holders, { setImmediate, clearImmediate: clear }],
      [[promises], { setImmediate: clock.wait.bind(clock, immediate) }],
    ],
    Date: [[[globalThis], { Date: dateOn(clock, globalThis.Date) }]],
    'scheduler.wait': [[[promises.scheduler], { wait }]],
  };
}

/** @param {number} time @param {string} name */
function validateTime(time, name) {
  validateNumber(time, name);
  if (!(time >= 0)) throw invalidArgValue(name, time, 'must be a positive number');
}

class MockTimers {
  /** @type {Clock | undefined} */
  #clock;
  /** @type {(() => void)[]} */
  #undoes = [];

  #enabledClock() {
    if (this.#clock !== undefined) return this.#clock;
    throw invalidState('You should enable MockTimers first by calling the .enable function');
  }

  /** @param {{ apis?: string[], now?: unknown }} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#clock !== undefined) throw invalidState('MockTimers is already enabled!');
    validateStringArray(apis, 'options.apis');
    const unknown = apis.find((api) => !APIS.includes(api));
    if (unknown !== undefined) throw invalidArgValue('options.apis', unknown, `option ${unknown} is not supported`);
    if (typeof now !== 'number' && !(now instanceof Date)) throw invalidArgType('now', ['number', 'Date'], now);
    validateTime(+now, 'now');
    this.#clock = new Clock();
    this.#clock.now = +now;
    const replacements = replacementsOn(this.#clock);
    for (const [holders, members] of apis.flatMap((api) => replacements[api])) {
      for (const holder of holders) {
        const originals = Object.fromEntries(
          Object.keys(members).map((name) => [name, /** @type {Fields} */ (holder)[name]]),
        );
        this.#undoes.unshift(() => Object.assign(holder, originals));
        Object.assign(holder, members);
      }
    }
  }

  tick(time = 1) {
    const clock = this.#enabledClock();
    validateTime(time, 'time');
    clock.advanceTo(clock.now + time);
  }

  runAll() {
    const clock = this.#enabledClock();
    clock.advanceTo([...clock.pending.values()].reduce((latest, { due }) => Math.max(latest, due), clock.now));
  }

  setTime(time = 0) {
    validateTime(time, 'time');
    this.#enabledClock().now = time;
  }

  reset() {
    for (const undo of this.#undoes.splice(0)) undo();
    this.#clock?.pending.clear();
    this.#clock = undefined;
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
