// The top of the tree of tests: it reports results, takes uncaught errors, and sets the exit code.

const { getFlag } = require('internal/process/start');
const { TestContext } = require('internal/test/context');
const { REPORTERS } = require('internal/test/reporters');
const { Task, current } = require('internal/test/task');

/** @typedef {InstanceType<typeof Task>} AnyTask */

/** @param {AnyTask} task */
function outcomeOf(task) {
  if (task.skip) return 'skipped';
  if (task.todo) return 'todo';
  if (task.isCancelled) return 'cancelled';
  return task.error === undefined ? 'pass' : 'fail';
}

function startRoot() {
  const reporter = REPORTERS[getFlag('test-reporter') ?? 'spec'];
  const root = new Task('root', undefined, '<root>', {}, () => {});
  const counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  const start = process.hrtime.bigint();
  let reported = 0;
  let hasFailed = false;
  // Tests often replace it.
  const write = process.stdout.write.bind(process.stdout);

  root.context = new TestContext(root);
  root.state = 'running';
  root.runsOnlyMarked = Boolean(getFlag('test-only'));
  root.onEnd = (task) => {
    hasFailed ||= task.countsAsFailed;
    counts[task.kind === 'suite' ? 'suites' : 'tests']++;
    if (task.kind === 'test') counts[outcomeOf(task)]++;
    while (root.children[reported]?.state === 'ended') write(reporter.result(root.children[reported], ++reported));
    // An `after` hook may close what keeps the loop alive, so it cannot wait for the loop to end.
    if (reported === root.children.length && root.hooks.after.length > 0) {
      require('timers').setImmediate(() => reported === root.children.length && root.runAfterHooks());
    }
  };

  /** @param {unknown} error @param {string} event */
  function onStrayError(error, event) {
    let task = current.getStore();
    if (task === undefined)
      for (let at = /** @type {AnyTask | undefined} */ (root); at; at = at.children.findLast(isRunning)) task = at;
    if (task !== root && task?.state === 'running') return task.interrupt(error, event);
    hasFailed = true;
    const shown = require('internal/util/inspect').inspect(error);
    root.diagnostics.push(`Error: An ${event} event came when no test was waiting for it: ${shown}`);
  }
  process.on('uncaughtException', (/** @type {unknown} */ error) => onStrayError(error, 'uncaughtException'));
  process.on('unhandledRejection', (/** @type {unknown} */ error) => onStrayError(error, 'unhandledRejection'));

  process.on('beforeExit', async () => {
    if (reported < root.children.length) {
      root.cancelChildren('Promise resolution is still pending but the event loop has already resolved');
      await root.childrenEnded();
    }
    await root.runAfterHooks();
  });
  process.on('exit', () => {
    if (root.error !== undefined) root.diagnostics.push(`Error: A top-level hook failed: ${root.error.message}`);
    const totals = { ...counts, duration_ms: Number(process.hrtime.bigint() - start) / 1e6 };
    const notes = Object.entries(totals).map(([name, total]) => `${name} ${total}`);
    write(reporter.summary(root.children.slice(0, reported), [...root.diagnostics, ...notes]));
    if (hasFailed || root.error !== undefined) process.exitCode ||= 1;
  });
  write(reporter.heading);
  return root;
}

/** @param {AnyTask} task */
const isRunning = (task) => task.state === 'running';

/** @type {AnyTask | undefined} */
let started;

/** The task that a new test or hook belongs to. */
function currentParent() {
  started ??= startRoot();
  return current.getStore() ?? started;
}

module.exports = { currentParent };
