// A test or a suite: its place in the tree, its hooks, and how it runs to a result.

const { AsyncLocalStorage } = require('async_hooks');
const { AbortController } = require('internal/abort_controller');
const { codedError } = require('internal/errors');
const { clearTimeout, setTimeout } = require('internal/loop/timers');
const { validateAbortSignal, validateNumber, validateUint32 } = require('internal/validators');

/** @typedef {InstanceType<typeof import('internal/abort_controller').AbortSignal>} AbortSignal */
/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind */
/** @typedef {{ body: Function, timeout?: number, signal?: AbortSignal }} Step */
/** `expectFailure` may also be a boolean, which has no fields. @typedef {Fields & Omit<Step, 'body'> & { plan?: number, expectFailure?: string | Fields }} TaskOptions */
/** @typedef {Error & { failureType: string, cause: unknown }} Failure */
/** @typedef {{ file: string, line: number, column: number }} Place */

const MAX_TIMEOUT = 2 ** 31 - 1;
const NEEDS_FLAG = "'only' and 'runOnly' require the --test-only command-line option.";

/** The task whose code is running. */
const current = /** @type {{ run: Function, getStore(): Task | undefined }} */ (new AsyncLocalStorage());
const ownFailures = new WeakSet();

/** @param {unknown} cause @param {string} failureType @returns {Failure} */
function failure(cause, failureType) {
  if (ownFailures.has(/** @type {object} */ (cause))) return /** @type {Failure} */ (cause);
  const text = /** @type {Options} */ (cause)?.message ?? cause;
  const message = typeof text === 'string' ? text : require('internal/util/inspect').inspect(cause);
  const error = codedError(Error, 'ERR_TEST_FAILURE', message, { failureType, cause });
  // Its frames would all be the runner's.
  error.stack = `${error}`;
  ownFailures.add(error);
  return /** @type {Failure} */ (/** @type {Error} */ (error));
}

/** @param {{ timeout?: unknown, signal?: unknown }} options */
function validateLimits({ timeout, signal }) {
  if (timeout !== undefined && timeout !== null && timeout !== Infinity)
    validateNumber(timeout, 'options.timeout', 0, MAX_TIMEOUT);
  validateAbortSignal(signal, 'options.signal');
}

/** A body with a second parameter ends by calling it. @param {Function} body @param {unknown} context */
function callBody(body, context) {
  if (body.length < 2) return body.call(context, context);
  return new Promise((resolve, reject) => {
    let hasReturned = false;
    let calls = 0;
    /** @type {unknown} */
    let outcome;
    const settle = () => (outcome ? reject(outcome) : resolve(undefined));
    const result = body.call(context, context, (/** @type {unknown} */ error) => {
      if (++calls > 1) throw failure('callback invoked multiple times', 'multipleCallbackInvocations');
      outcome = error;
      if (hasReturned) settle();
    });
    hasReturned = true;
    if (result instanceof Promise)
      reject(failure('passed a callback but also returned a Promise', 'callbackAndPromisePresent'));
    else if (calls > 0) settle();
  });
}

class Task {
  /** @type {Task[]} */
  children = [];
  /** @type {Record<HookKind, Step[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  diagnostics = [];
  /** @type {Failure | undefined} */
  error;
  /** @type {'waiting' | 'running' | 'ended'} */
  state = 'waiting';
  duration = 0;
  concurrency = 1;
  /** What the body and the hooks are given. @type {object | undefined} */
  context;
  /** What runs after the body, and after the hooks. @type {{ checkPlan?: () => unknown, resetMocks?: () => void }} */
  duties = {};
  /** Settles when the suite's body has declared its tests. @type {unknown} */
  declared;
  /** @type {InstanceType<typeof import('internal/test/root').Harness>} */
  harness;
  /** A pattern or `only` has left it out. */
  isOmitted = false;
  /** Its place among its parent's children, from 1. */
  number = 0;
  nesting = -1;
  controller = new AbortController();
  #ended = Promise.withResolvers();
  /** Each ends a wait for the program's code. @type {Set<(error: Failure) => void>} */
  #interrupts = new Set();
  #started = 0;
  #running = 0;
  /** @type {Promise<unknown> | undefined} */
  #preparation;

  /**
   * @param {'root' | 'suite' | 'test'} kind
   * @param {Task | undefined} parent
   * @param {string} name
   * @param {Fields} options
   * @param {Function} body
   * @param {Place} [place]
   */
  constructor(kind, parent, name, options, body, place) {
    validateLimits(options);
    const concurrency = options.concurrency ?? parent?.concurrency ?? 1;
    if (typeof concurrency !== 'boolean' && concurrency !== Infinity)
      validateUint32(concurrency, 'options.concurrency', true);
    this.kind = kind;
    this.parent = parent;
    this.name = name;
    this.options = /** @type {TaskOptions} */ (options);
    this.body = body;
    this.place = place;
    this.concurrency = concurrency === true ? Infinity : concurrency || 1;
    /** @type {number | undefined} */
    this.timeout = /** @type {TaskOptions} */ (options).timeout ?? parent?.timeout;
    /** @type {string | boolean | undefined} */
    this.skip = options.skip === '' || /** @type {string | boolean} */ (options.skip) || undefined;
    /** @type {string | boolean | undefined} */
    this.todo =
      options.todo === '' || /** @type {string | boolean} */ (options.todo) || (parent?.todo ? true : undefined);
    this.runsOnlyMarked = false;
    this.harness = /** @type {Task} */ (parent)?.harness;
    /** The file that was run, whichever module declared the test. @type {string | undefined} */
    this.entryFile = parent === undefined ? process.argv[1] : parent.entryFile;
    if (parent !== undefined) this.nesting = parent.nesting + 1;
    /** @type {number} */
    this.id = parent === undefined ? 0 : ++parent.harness.lastId;
  }

  get ended() {
    return this.#ended.promise;
  }

  /** Its name, after those of its ancestors. @returns {string[]} */
  get lineage() {
    return this.parent === undefined ? [] : [...this.parent.lineage, this.name];
  }

  /** Whether it makes its parent, and the program, fail. */
  get countsAsFailed() {
    return this.error !== undefined && !this.todo && !this.skip;
  }

  /** @returns {boolean} */
  get hasOnly() {
    return Boolean(this.options.only) || this.children.some((child) => child.hasOnly);
  }

  /** @param {Task} child */
  adopt(child) {
    child.number = this.children.push(child);
    if (child.options.only) this.#markOnly();
    if (!this.harness.heedsOnly && (child.options.only || (this.kind === 'test' && this.runsOnlyMarked)))
      child.diagnostics.push(NEEDS_FLAG);
    if (child.kind === 'suite' || this.harness.selects(child)) this.harness.note('enqueue', child);
    // A suite is complete before it starts, and top-level tests wait until the script has declared them all.
    if (this.kind === 'test') this.#startChildren();
    else if (this.kind === 'root' || this.state === 'running') Promise.resolve().then(() => this.#startChildren());
  }

  #markOnly() {
    if (!this.harness.heedsOnly) return;
    this.runsOnlyMarked = true;
    if (this.state === 'waiting' && this.parent !== undefined) this.parent.#markOnly();
  }

  /** @param {HookKind} kind @param {Function} body @param {Omit<Step, 'body'>} [options] */
  addHook(kind, body, options) {
    validateLimits(options ?? {});
    this.hooks[kind].push({ ...options, body });
    if (kind === 'before' && this.state === 'running') this.#prepare();
  }

  /** Ends whatever it is waiting for. @param {unknown} cause @param {string} failureType */
  interrupt(cause, failureType) {
    const error = failure(cause, failureType);
    this.error ??= error;
    for (const interrupt of this.#interrupts) interrupt(error);
  }

  /** @param {string} reason */
  cancelChildren(reason = 'test did not finish before its parent and was cancelled') {
    for (const child of this.children) {
      if (child.state === 'ended') continue;
      child.interrupt(reason, 'cancelledByParent');
      child.cancelChildren();
    }
    this.#startChildren();
  }

  #startChildren() {
    if (this.harness.isHeld) return;
    while (this.#running < this.concurrency && this.#started < this.children.length) {
      this.#running++;
      const child = this.children[this.#started++];
      current
        .run(child, () => child.#run())
        .then(() => {
          this.#running--;
          this.#startChildren();
        });
    }
  }

  /** Runs the `before` hooks that have not run yet. */
  #prepare() {
    const steps = this.hooks.before.splice(0);
    if (steps.length === 0) return;
    const runSteps = () => this.#runHooks(steps);
    /** @type {Promise<unknown>} */
    const preparation = (this.#preparation?.then(runSteps) ?? runSteps()).then(() => {
      this.#preparationFailure ??= this.error;
      if (this.#preparation === preparation) this.#preparation = undefined;
    });
    this.#preparation = preparation;
  }

  /** @type {Failure | undefined} */
  #preparationFailure;

  /** Runs the program's code, and notes how it fails. @param {Step} step @param {string} failureType */
  async #attempt({ body, timeout, signal }, failureType) {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @param {unknown} cause @param {string} type */
    const giveUp = (cause, type) => reject(failure(cause, failureType === 'hookFailed' ? failureType : type));
    const onAbort = () => giveUp(signal?.reason, 'testAborted');
    const onTimeout = () => giveUp(`test timed out after ${timeout}ms`, 'testTimeoutFailure');
    const timer = Number.isFinite(timeout) ? setTimeout(onTimeout, timeout).unref() : undefined;
    this.#interrupts.add(reject);
    signal?.addEventListener('abort', onAbort);
    try {
      if (signal?.aborted) onAbort();
      else Promise.resolve(callBody(body, this.context)).then(resolve, reject);
      await promise;
    } catch (error) {
      this.error ??= failure(error, failureType);
    }
    this.#interrupts.delete(reject);
    signal?.removeEventListener('abort', onAbort);
    clearTimeout(timer);
  }

  /** @param {Step[]} steps */
  async #runHooks(steps) {
    const earlier = this.error;
    for (const step of steps) if (this.error === earlier) await this.#attempt(step, 'hookFailed');
  }

  /** @param {'beforeEach' | 'afterEach'} kind @returns {Step[]} */
  #hooksForChildren(kind) {
    const outer = this.parent === undefined ? [] : this.parent.#hooksForChildren(kind);
    return kind === 'beforeEach' ? [...outer, ...this.hooks[kind]] : [...this.hooks[kind], ...outer];
  }

  async childrenEnded() {
    this.#startChildren();
    for (let index = 0; index < this.children.length; index++) await this.children[index].ended;
  }

  async runAfterHooks() {
    await this.#preparation;
    await this.#runHooks(this.hooks.after.splice(0));
  }

  /** @returns {Promise<void>} */
  async #awaitDeclarations() {
    await this.#attempt({ body: () => this.declared }, 'testCodeFailure');
    for (const child of this.children) if (child.kind === 'suite' && !this.error) await child.#awaitDeclarations();
  }

  async #runBody() {
    // A suite passes an inherited limit on to its tests, and is not held to it.
    const limits = {
      timeout: this.kind === 'suite' ? this.options.timeout : this.timeout,
      signal: this.options.signal,
    };
    if (this.kind === 'suite') {
      this.#prepare();
      await this.#preparation;
    } else {
      await this.#attempt({ ...limits, body: this.body }, 'testCodeFailure');
    }
    const finish = async () => {
      await this.childrenEnded();
      await this.duties.checkPlan?.();
    };
    if (this.error === undefined) await this.#attempt({ ...limits, body: finish }, 'testCodeFailure');
  }

  async #run() {
    const parent = /** @type {Task} */ (this.parent);
    if (this.kind === 'suite' && this.error === undefined) await this.#awaitDeclarations();
    this.isOmitted = this.error?.failureType !== 'testCodeFailure' && !this.harness.selects(this);
    if (this.isOmitted) return this.#end();
    this.harness.note('dequeue', this);
    if (parent.#preparation !== undefined) await parent.#preparation;
    this.error ??= parent.#preparationFailure;
    const start = process.hrtime.bigint();
    this.state = 'running';
    if (this.error === undefined && !this.skip) {
      const isTest = this.kind === 'test';
      const setUp = isTest ? parent.#hooksForChildren('beforeEach') : [];
      if (setUp.length > 0) await this.#runHooks(setUp);
      if (this.error === undefined) await this.#runBody();
      this.cancelChildren();
      await this.childrenEnded();
      if (this.options.expectFailure) this.#invertResult();
      if (isTest) await this.#runHooks(parent.#hooksForChildren('afterEach'));
      await this.runAfterHooks();
    } else {
      this.cancelChildren();
      await this.childrenEnded();
    }
    const failed = this.children.filter((child) => child.countsAsFailed).length;
    if (failed > 0) this.error ??= failure(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed');
    this.duties.resetMocks?.();
    this.controller.abort();
    this.duration = Number(process.hrtime.bigint() - start) / 1e6;
    this.#end();
  }

  #end() {
    this.state = 'ended';
    this.harness.onEnd(this);
    this.#ended.resolve(undefined);
  }

  /** `expectFailure` is true, a label, something that `assert.throws` can match, or an object with both. */
  #invertResult() {
    const { error, options } = this;
    const given = /** @type {Fields} */ (options.expectFailure);
    const hasParts =
      Object.keys(given).length > 0 && Object.keys(given).every((key) => ['label', 'match'].includes(key));
    const expected = Object(given) !== given ? undefined : hasParts ? given.match : given;
    this.error = undefined;
    try {
      if (error === undefined) throw failure('test was expected to fail but passed', 'expectedFailure');
      require('assert').throws(() => {
        throw error.cause;
      }, expected);
    } catch (mismatch) {
      this.error = failure(mismatch, 'expectedFailure');
    }
  }
}

module.exports = { Task, current, failure };
