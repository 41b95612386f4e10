const { classOf } = require('internal/class_of');
const { syntaxLocations } = require('internal/engine_errors');
const { errorNamed } = require('internal/errors');

/** @param {Error} error @param {number} depth @returns {Error} an error with the same primitive fields and causes */
function simplified(error, depth) {
  const copy = errorNamed(`${error.name}`, `${error.message}`);
  for (const key of [...Object.keys(error), 'stack', 'code']) {
    const value = /** @type {Failure} */ (error)[key];
    if (value !== undefined && Object(value) !== value && typeof value !== 'symbol') Reflect.set(copy, key, value);
  }
  if (isError(error.cause) && depth < 8) copy.cause = simplified(error.cause, depth + 1);
  return copy;
}

/** @param {unknown} value @returns {value is Error} */
const isError = (value) => classOf(value) === 'Error' || value instanceof Error;

/**
 * Some stacks do not show where in the program the fault is, and gain a first frame for that: a syntax error's, which
 * shows who was compiling, and that of an error which `lib` made in a callback or for a value that was thrown.
 * @param {Error} error
 * @param {unknown} thrown
 */
function withPlace(error, thrown) {
  const found = syntaxLocations.get(error);
  const stack = `${error.stack}`;
  const place =
    found !== undefined && found.file !== '<input>'
      ? `${found.file}:${found.line}:${found.column}`
      : !hasOwnFrame(stack) && internalBinding('engine').placeOfThrow(thrown);
  const frame = `\n    at ${place}`;
  if (place && !stack.includes(frame))
    Reflect.set(
      error,
      'stack',
      stack.replace(/\n {4}at |$/, (next) => frame + next),
    );
  return error;
}

/** @param {string} stack */
const hasOwnFrame = (stack) =>
  stack.split('\n    at ').some((frame, index) => index > 0 && /:\d+\)?$/.test(frame) && !/(^|[ (])node:/.test(frame));

/** The host always gets an Error, so that it has somewhere to put the output. @param {unknown} thrown */
function asError(thrown) {
  if (isError(thrown)) return withPlace(thrown, thrown);
  const message = typeof thrown === 'string' ? thrown : require('internal/util/inspect').inspect(thrown);
  const error = new Error(
    typeof (/** @type {Options} */ (thrown)?.message) === 'string' ? /** @type {Error} */ (thrown).message : message,
    { cause: thrown },
  );
  withPlace(error, thrown);
  return /** @type {Options} */ (thrown)?.code === undefined
    ? error
    : Object.assign(error, { code: /** @type {Fields} */ (thrown).code });
}

/**
 * Sends the host as much of a thrown value as can be copied.
 * @template T
 * @param {unknown} thrown
 * @param {(error: Error) => T} send
 */
function sendError(thrown, send) {
  try {
    const error = asError(thrown);
    try {
      return send(error);
    } catch {
      return send(simplified(error, 0));
    }
  } catch {
    return send(new Error('The guest threw a value that cannot be read'));
  }
}

module.exports = { hasOwnFrame, sendError };
