// The top of the tree of tests: it reports results in the order that they were declared, and takes uncaught errors.

const { setImmediate } = require('timers');
const { hasTimers, setTimeout } = require('internal/loop/timers');
const { TestContext } = require('internal/test/context');
const { Tally } = require('internal/test/events');
const { CONTEXT_VARIABLE, openReporters } = require('internal/test/reporting');
const { isSelected, settingsFromFlags } = require('internal/test/selection');
const { Task, current } = require('internal/test/task');

/** @typedef {InstanceType<typeof Task>} AnyTask */

const TIMER_CHECK_MS = 20;

/** @param {AnyTask} task */
const isRunning = (task) => task.state === 'running';

/** @param {AnyTask} task */
const identity = ({ nesting, name, id, place }) => ({ nesting, name, testId: id, ...place });

/** @param {AnyTask} task @param {object} [more] details */
function resultOf(task, more) {
  const { error, skip, todo, duration, kind, options } = task;
  const expected = options.expectFailure;
  const label = typeof expected === 'string' ? expected : (expected?.label ?? true);
  return {
    ...identity(task),
    testNumber: task.number,
    details: { duration_ms: duration, type: kind, ...(error && { error }), ...more },
    ...(skip ? { skip } : todo ? { todo } : expected && { expectFailure: label }),
  };
}

class Harness {
  /** While files are loading, their tests wait. */
  isHeld = false;
  lastId = 0;
  #settings;
  #tally;
  #onFinished;
  #isChild = Boolean(process.env[CONTEXT_VARIABLE]);
  #isFinished = false;
  /** How many of each task's children have been passed, and how many of those were shown. @type {WeakMap<AnyTask, { passed: number, shown: number }>} */
  #progress = new WeakMap();
  /** @type {WeakSet<AnyTask>} */
  #announced = new WeakSet();

  /**
   * @param {import('internal/test/selection').Settings} settings
   * @param {import('internal/test/events').Emit} emit
   * @param {(hasFailed: boolean) => void} onFinished
   */
  constructor(settings, emit, onFinished) {
    this.#settings = settings;
    this.#tally = new Tally(emit);
    this.#onFinished = onFinished;
    const root = new Task('root', undefined, '<root>', { timeout: settings.timeout }, () => {});
    Object.assign(root, { harness: this, state: 'running', runsOnlyMarked: Boolean(settings.only) });
    root.context = new TestContext(root);
    this.root = root;
    for (const [event, listener] of Object.entries(this.#listeners)) process.on(event, listener);
  }

  #listeners = {
    uncaughtException: (/** @type {unknown} */ error) => this.#onStrayError(error, 'uncaughtException'),
    unhandledRejection: (/** @type {unknown} */ error) => this.#onStrayError(error, 'unhandledRejection'),
    beforeExit: async () => {
      // As in Node, a test may wait for a timer that is not referenced.
      if (hasTimers() && this.root.children.some(isRunning)) return void setTimeout(() => {}, TIMER_CHECK_MS);
      this.isHeld = false;
      this.root.cancelChildren('Promise resolution is still pending but the event loop has already resolved');
      await this.finishWhenDone();
    },
  };

  /** Under `--test` a file cannot know what the others mark, so there `only` takes the flag. */
  get heedsOnly() {
    return !this.#isChild || Boolean(this.#settings.only);
  }

  /** @param {AnyTask} task */
  selects(task) {
    return isSelected(task, this.#settings, this.heedsOnly);
  }

  /** @param {'enqueue' | 'dequeue'} step @param {AnyTask} task */
  note(step, task) {
    this.#tally.emit(`test:${step}`, { ...identity(task), type: task.kind });
  }

  /** @param {AnyTask} task */
  onEnd(task) {
    if (!task.isOmitted) this.#tally.emit('test:complete', resultOf(task, { passed: task.error === undefined }));
    if (!this.#report(this.root)) return;
    // An `after` hook may close what keeps the loop alive, so it cannot wait for the loop to end.
    if (this.#settings.forceExit) setImmediate(() => this.#report(this.root) && this.finishWhenDone());
    else if (this.root.hooks.after.length > 0) setImmediate(() => this.#report(this.root) && this.root.runAfterHooks());
  }

  /** @param {AnyTask} task */
  #announce(task) {
    if (task.parent === undefined || this.#announced.has(task)) return;
    this.#announced.add(task);
    this.#announce(task.parent);
    this.#tally.emit('test:start', identity(task));
  }

  /** Reports the children that are due, and returns whether that is all of them. @param {AnyTask} parent @returns {boolean} */
  #report(parent) {
    const { emit } = this.#tally;
    const progress = this.#progress.get(parent) ?? { passed: 0, shown: 0 };
    this.#progress.set(parent, progress);
    for (; progress.passed < parent.children.length; progress.passed++) {
      const task = parent.children[progress.passed];
      if (task.isOmitted) continue;
      if (!this.#report(task) || task.state !== 'ended') return false;
      const { nesting, place } = task;
      const count = this.#progress.get(task)?.shown;
      this.#announce(task);
      if (count) emit('test:plan', { nesting: nesting + 1, count, ...place });
      emit(task.error === undefined ? 'test:pass' : 'test:fail', { ...resultOf(task), testNumber: ++progress.shown });
      for (const message of task.diagnostics) emit('test:diagnostic', { nesting, message, level: 'info', ...place });
    }
    return true;
  }

  /** @param {unknown} error @param {string} event */
  #onStrayError(error, event) {
    const { root } = this;
    let task = current.getStore();
    // A rejection does not bring the context that made it, so it goes to the innermost test that is running.
    if (task === undefined && event === 'unhandledRejection')
      for (let at = /** @type {AnyTask | undefined} */ (root); at; at = at.children.findLast(isRunning)) task = at;
    if (task !== root && task?.state === 'running') return task.interrupt(error, event);
    this.#tally.hasFailed = true;
    const shown = require('internal/util/inspect').inspect(error);
    const source = task?.parent === undefined ? 'when no test was waiting for it' : `after "${task.name}" had ended`;
    root.diagnostics.push(`Error: An ${event} event came ${source}: ${shown}`);
  }

  async finishWhenDone() {
    const { root } = this;
    await root.childrenEnded();
    await root.runAfterHooks();
    if (this.#isFinished) return;
    this.#isFinished = true;
    for (const [event, listener] of Object.entries(this.#listeners)) process.off(event, listener);
    if (root.error !== undefined) {
      const own = { nesting: 0, name: root.entryFile ?? root.name, line: 1, column: 1, file: root.entryFile };
      this.#tally.emit('test:start', own);
      this.#tally.emit('test:fail', { ...own, details: { duration_ms: 0, type: 'test', error: root.error } });
    }
    this.#tally.finish(root.diagnostics, process.argv[1], this.#isChild);
    this.#onFinished(this.#tally.hasFailed);
  }
}

/** @type {Harness | undefined} */
let active;

/** For a file of tests that is run as any other script. */
function ownHarness() {
  const settings = settingsFromFlags();
  const reporters = openReporters();
  return new Harness(settings, reporters.emit, async (hasFailed) => {
    if (hasFailed) process.exitCode ||= 1;
    await reporters.close();
    if (settings.forceExit) process.exit();
  });
}

/** The task that a new test or hook belongs to. */
function currentParent() {
  const task = current.getStore();
  if (task !== undefined) return task;
  active ??= ownHarness();
  return active.root;
}

/** Top-level tests belong to `harness` until `work` is done. @param {Harness} harness @param {() => Promise<void>} work */
async function declaringTo(harness, work) {
  const outer = active;
  active = harness;
  try {
    await current.run(undefined, work);
  } finally {
    active = outer;
  }
}

module.exports = { Harness, currentParent, declaringTo };
