// Each file operation is written once, as a function that checks its arguments and returns a plan. The synchronous,
// callback and promise forms are three ways to carry a plan out.

const { rejectAtAwaiters, request } = require('internal/loop/requests');
const { validateFunction } = require('internal/validators');

const binding = internalBinding('fs');

/**
 * @typedef {(error: unknown, result?: unknown) => void} Done
 * @typedef {{ op: Callback, args: unknown[], finish: ((result: unknown) => unknown) | undefined, now?: undefined,
 *   later?: undefined }} Call
 * @typedef {{ op?: undefined, now(): unknown, later(done: Done): void }} Fork a step that differs between the forms
 * @typedef {Call | Fork | (Steps & { op?: undefined, now?: undefined, later?: undefined })} Plan
 */

/**
 * Yields plans, and is given their results.
 * @template [Result=unknown]
 * @typedef {Generator<unknown, Result, unknown>} Steps
 */

/**
 * @template {Callable} Op
 * @param {Op} op
 * @param {Parameters<Op>} args
 * @param {(result: ReturnType<Op>) => unknown} [finish]
 * @returns {Call}
 */
const call = (op, args, finish) => ({
  op: /** @type {Callback} */ (/** @type {Callable} */ (op)),
  args,
  finish: /** @type {Callback | undefined} */ (finish),
});

/** A plan that does nothing, but takes a turn of the loop like any other. @param {unknown} [value] */
const result = (value) => call(binding.cwd, [], () => value);

/** For what takes Node several turns of the loop, so that an immediate comes first. @param {Plan} plan @returns {Fork} */
const answeringLate = (plan) => ({
  now: () => runSync(plan),
  later: (done) => start(plan, (error, value) => (error ? done(error) : start(result(value), done))),
});

/** Whether the plan is being carried out synchronously. @type {Fork} */
const IS_SYNC = { now: () => true, later: (done) => done(null, false) };

/** @param {Plan} plan @returns {unknown} */
function runSync(plan) {
  if (plan.op !== undefined) {
    const value = Reflect.apply(plan.op, undefined, plan.args);
    return plan.finish === undefined ? value : plan.finish(value);
  }
  if (plan.now !== undefined) return plan.now();
  let step = plan.next();
  while (!step.done) {
    let value;
    try {
      value = runSync(/** @type {Plan} */ (step.value));
    } catch (error) {
      step = plan.throw(error);
      continue;
    }
    step = plan.next(value);
  }
  return step.value;
}

/** @param {Call} plan @param {Done} done */
function startCall({ op, args, finish }, done) {
  request(op, args, (error, value) => {
    if (error || finish === undefined) return done(error, value);
    let finished;
    try {
      finished = finish(value);
    } catch (failure) {
      return done(failure);
    }
    done(null, finished);
  });
}

/** @param {Steps} steps @param {Done} done */
function startSteps(steps, done) {
  /** @type {Done} */
  const resume = (error, value) => {
    let step;
    try {
      step = error ? steps.throw(error) : steps.next(value);
    } catch (failure) {
      return done(failure);
    }
    if (step.done) done(null, step.value);
    else start(/** @type {Plan} */ (step.value), resume);
  };
  process.nextTick(resume, null);
}

/** @param {Plan} plan @param {Done} done */
function start(plan, done) {
  if (plan.later !== undefined) plan.later(done);
  else if (plan.op === undefined) startSteps(plan, done);
  else {
    try {
      startCall(plan, done);
    } catch (error) {
      process.nextTick(done, error);
    }
  }
}

/** @param {Plan} plan @returns {Promise<unknown>} */
const runPromise = (plan) =>
  new Promise((resolve) =>
    start(plan, (error, value) => resolve(error ? rejectAtAwaiters(/** @type {Failure} */ (error)) : value)),
  );

/** @param {Plan} plan @param {unknown} callback */
function runCallback(plan, callback, argumentName = 'cb') {
  validateFunction(callback, argumentName);
  start(plan, (error, value) => {
    if (error) callback(error);
    else if (value === undefined) callback(null);
    else callback(null, value);
  });
}

/** @template {Function} F @param {F} form @param {string} name @param {number} length */
function named(form, name, length) {
  Object.defineProperty(form, 'name', { value: name });
  return Object.defineProperty(form, 'length', { value: length });
}

/** @typedef {(...args: unknown[]) => Plan} Operation its `length` counts the arguments that cannot be left out */

/** @param {Operation} describe @param {string} name */
const syncForm = (describe, name) =>
  named(
    (/** @type {unknown} */ a, /** @type {unknown} */ b, /** @type {unknown} */ c) => runSync(describe(a, b, c)),
    name,
    describe.length,
  );

/** @param {Operation} describe @param {string} name */
const promiseForm = (describe, name) =>
  named(
    async (/** @type {unknown} */ a, /** @type {unknown} */ b, /** @type {unknown} */ c) =>
      runPromise(describe(a, b, c)),
    name,
    describe.length,
  );

/** The callback takes the place of the first argument that is left out. @param {Operation} describe @param {string} name */
function callbackForm(describe, name) {
  /** @param {...unknown} args */
  const form = (...args) => {
    let at = describe.length;
    while (at < args.length - 1 && typeof args[at] !== 'function') at++;
    const callback = args[at];
    if (at > describe.length || typeof callback === 'function') args.length = at;
    runCallback(Reflect.apply(describe, undefined, args), callback, name === 'opendir' ? 'callback' : 'cb');
  };
  return named(form, name, describe.length + 1);
}

module.exports = {
  IS_SYNC,
  answeringLate,
  call,
  callbackForm,
  promiseForm,
  result,
  runCallback,
  runPromise,
  runSync,
  start,
  syncForm,
};
