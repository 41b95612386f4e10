// What the body of a test or suite is given, and how one is declared.

const { parseFrames, placeOf } = require('internal/call_site');
const { invalidArgType, unsupported } = require('internal/errors');
const { clearTimeout, setTimeout } = require('internal/loop/timers');
const { Task, current, failure } = require('internal/test/task');
const { validateFunction, validateNumber, validateObject, validateUint32 } = require('internal/validators');

const { captureFrames } = internalBinding('engine');

/** @typedef {InstanceType<typeof Task>} AnyTask */
/** @typedef {InstanceType<typeof import('internal/test/mock').MockTracker>} MockTracker */

const ASSERT_METHODS = `deepEqual deepStrictEqual doesNotMatch doesNotReject doesNotThrow equal fail ifError match
notDeepEqual notDeepStrictEqual notEqual notStrictEqual ok partialDeepStrictEqual rejects strictEqual throws`.split(
  /\s/,
);

/** The methods of `t.assert`. A program may register more. @type {Map<string, Function>} */
const assertions = new Map(
  ASSERT_METHODS.map((name) => [
    name,
    /** @type {Function} */ (require('assert')[/** @type {keyof typeof import('assert')} */ (name)]),
  ]),
);
for (const name of ['snapshot', 'fileSnapshot']) {
  assertions.set(name, () => {
    throw unsupported(`t.assert.${name}()`);
  });
}

class SuiteContext {
  #task;

  /** @param {AnyTask} task */
  constructor(task) {
    this.#task = task;
  }

  get name() {
    return this.#task.name;
  }

  get fullName() {
    return this.#task.lineage.join(' > ') || this.name;
  }

  get filePath() {
    return this.#task.entryFile;
  }

  get signal() {
    return this.#task.controller.signal;
  }

  get passed() {
    return this.#task.error === undefined;
  }

  get error() {
    return this.#task.error ?? null;
  }

  /** @param {unknown} message */
  diagnostic(message) {
    this.#task.diagnostics.push(`${message}`);
  }
}

class TestContext extends SuiteContext {
  #task;
  #checks = 0;
  /** @type {(() => void) | undefined} */
  #onCheck;
  /** @type {Record<string, Function> | undefined} */
  #assert;
  /** @type {MockTracker | undefined} */
  #mock;

  /** @param {AnyTask} task */
  constructor(task) {
    super(task);
    this.#task = task;
    if (task.options.plan !== undefined) this.plan(task.options.plan);
  }

  #countCheck() {
    this.#checks++;
    this.#onCheck?.();
  }

  get assert() {
    this.#assert ??= Object.fromEntries(
      Array.from(assertions, ([name, assertion]) => [
        name,
        // It quotes its own call, so it cannot be wrapped.
        assertion === require('assert').ok
          ? require('internal/assert/values').createOk(name, () => this.#countCheck())
          : (/** @type {unknown[]} */ ...args) => {
              this.#countCheck();
              return assertion.apply(this, args);
            },
      ]),
    );
    return this.#assert;
  }

  get mock() {
    this.#mock ??= new (require('internal/test/mock').MockTracker)();
    this.#task.duties.resetMocks = () => /** @type {MockTracker} */ (this.#mock).reset();
    return this.#mock;
  }

  /** @param {number} count @param {{ wait?: boolean | number }} [options] */
  plan(count, options = {}) {
    if (this.#task.duties.checkPlan) throw failure('cannot set plan more than once', 'testCodeFailure');
    validateUint32(count, 'count');
    validateObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') validateNumber(wait, 'options.wait', 0);
    else if (typeof wait !== 'boolean') throw invalidArgType('options.wait', ['boolean', 'number'], wait);
    this.#task.duties.checkPlan = async () => {
      if (wait !== false && this.#checks < count) {
        const { promise, resolve } = Promise.withResolvers();
        const timer = wait === true ? undefined : setTimeout(resolve, wait);
        this.#onCheck = () => this.#checks >= count && resolve(undefined);
        await promise;
        clearTimeout(timer);
      }
      if (this.#checks !== count)
        throw failure(`plan expected ${count} assertions but received ${this.#checks}`, 'testCodeFailure');
    };
  }

  /** @param {unknown} value */
  runOnly(value) {
    this.#task.runsOnlyMarked = Boolean(value);
  }

  /** @param {string} [message] */
  skip(message) {
    this.#task.skip = message || true;
  }

  /** @param {string} [message] */
  todo(message) {
    this.#task.todo = message || true;
  }

  /** @param {...unknown} args */
  test(...args) {
    this.#countCheck();
    return declare('test', this.#task, args, {}, TestContext.prototype.test);
  }

  /** @param {Function} body @param {object} [options] */
  before(body, options) {
    this.#task.addHook('before', body, options);
  }

  /** @param {Function} body @param {object} [options] */
  after(body, options) {
    this.#task.addHook('after', body, options);
  }

  /** @param {Function} body @param {object} [options] */
  beforeEach(body, options) {
    this.#task.addHook('beforeEach', body, options);
  }

  /** @param {Function} body @param {object} [options] */
  afterEach(body, options) {
    this.#task.addHook('afterEach', body, options);
  }

  /** @param {() => unknown} condition @param {{ interval?: number, timeout?: number }} [options] */
  waitFor(condition, options = {}) {
    validateFunction(condition, 'condition');
    validateObject(options, 'options');
    const { interval = 50, timeout = 1000 } = options;
    validateNumber(interval, 'options.interval', 0);
    validateNumber(timeout, 'options.timeout', 0);
    return pollUntilMet(condition, interval, timeout);
  }
}

/** @param {() => unknown} condition @param {number} interval @param {number} timeout */
function pollUntilMet(condition, interval, timeout) {
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @type {{ cause: unknown } | undefined} */
  let lastFailure;
  let isOver = false;
  const timer = setTimeout(() => reject(new Error('waitFor() timed out', lastFailure)), timeout);
  const poll = async () => {
    try {
      if (!isOver) resolve(await condition());
    } catch (cause) {
      lastFailure = { cause };
      setTimeout(poll, interval).unref();
    }
  };
  poll();
  return promise.finally(() => {
    isOver = true;
    clearTimeout(timer);
  });
}

/** @param {Function} callee */
function placeOfCall(callee) {
  const [site] = parseFrames(captureFrames(1, callee, undefined));
  if (!site?.getFileName()) return undefined;
  const { file, line, column } = placeOf(site);
  const path = file.startsWith('file:') ? require('url').fileURLToPath(file) : file;
  return { line, column, file: path };
}

/**
 * @param {'suite' | 'test'} kind
 * @param {AnyTask} parent
 * @param {unknown[]} args a name, options and a body, each of which may be missing
 * @param {object} overrides options that the spelling of the call implies
 * @param {Function} callee
 * @returns {Promise<unknown>}
 */
function declare(kind, parent, args, overrides, callee) {
  const body = args.find((arg) => typeof arg === 'function') ?? (() => {});
  const options = { ...args.find((arg) => typeof arg === 'object'), ...overrides };
  const name = (typeof args[0] === 'string' && args[0]) || body.name || '<anonymous>';
  return addTask(kind, parent, name, options, body, placeOfCall(callee));
}

/**
 * @param {'suite' | 'test'} kind
 * @param {AnyTask} parent
 * @param {string} name
 * @param {Fields} options
 * @param {Function} body
 * @param {import('internal/test/task').Place} [place]
 */
function addTask(kind, parent, name, options, body, place) {
  let home = parent;
  if (parent.state === 'ended') while (home.parent !== undefined) home = home.parent;
  const task = new Task(kind, home, name, options, body, place);
  if (home !== parent) task.interrupt('test could not be started because its parent finished', 'parentAlreadyFinished');
  task.context = kind === 'suite' ? new SuiteContext(task) : new TestContext(task);
  if (kind === 'suite' && !task.skip && !(task.options.only === false && home.harness.heedsOnly)) {
    task.declared = current.run(task, async () => body.call(task.context, task.context));
    /** @type {Promise<unknown>} */ (task.declared).catch(() => {});
  }
  home.adopt(task);
  // A suite's tests start after its body, which would never end if it waited for one.
  return home.kind === 'suite' ? Promise.resolve() : task.ended;
}

module.exports = { TestContext, addTask, assertions, declare };
