const { AssertionError } = require('internal/assert/assertion_error');
const { codedError, invalidArgValue } = require('internal/errors');
const { validateUint32 } = require('internal/validators');

/** @typedef {{ name: string, expected: number, calls: object[], stack: Error }} Tracked */

class CallTracker {
  /** @type {Map<unknown, Tracked>} */
  #tracked = new Map();

  /** @param {unknown} wrapper */
  #find(wrapper) {
    const tracked = this.#tracked.get(wrapper);
    if (tracked === undefined) throw invalidArgValue('tracked', wrapper, 'is not a tracked function');
    return tracked;
  }

  /** @param {Callback | number} [body] @param {number} [count] */
  calls(body, count = 1) {
    if (process._exiting)
      throw codedError(Error, 'ERR_UNAVAILABLE_DURING_EXIT', 'Cannot call function in process exit handler');
    const expected = typeof body === 'number' ? body : count;
    validateUint32(expected, 'expected', true);
    const target = typeof body === 'number' || body === undefined ? () => {} : body;
    /** @type {Tracked} */
    const tracked = { name: (target === body && body.name) || 'calls', expected, calls: [], stack: new Error() };
    /** @type {ProxyHandler<Callback> & Fields} */
    const handler = {
      __proto__: null,
      apply(/** @type {Function} */ callee, /** @type {unknown} */ thisArg, /** @type {unknown[]} */ args) {
        tracked.calls.push(Object.freeze({ thisArg, arguments: Object.freeze(args.slice()) }));
        return Reflect.apply(callee, thisArg, args);
      },
    };
    const wrapper = new Proxy(target, handler);
    this.#tracked.set(wrapper, tracked);
    return wrapper;
  }

  /** @param {unknown} wrapper */
  getCalls(wrapper) {
    return Object.freeze(this.#find(wrapper).calls.slice());
  }

  /** @param {unknown} [wrapper] */
  reset(wrapper) {
    for (const tracked of wrapper === undefined ? this.#tracked.values() : [this.#find(wrapper)]) tracked.calls = [];
  }

  report() {
    return [...this.#tracked.values()]
      .filter(({ calls, expected }) => calls.length !== expected)
      .map(({ name, expected, calls, stack }) => ({
        message: `Expected the ${name} function to be executed ${expected} time(s) but was executed ${calls.length} time(s).`,
        actual: calls.length,
        expected,
        operator: name,
        stack,
      }));
  }

  verify() {
    const details = this.report();
    if (details.length === 0) return;
    const message =
      details.length === 1 ? details[0].message : 'Functions were not called the expected number of times';
    throw new AssertionError({ message, details });
  }
}

module.exports = { CallTracker };
