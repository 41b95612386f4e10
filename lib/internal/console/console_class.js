const methods = require('internal/console/methods');
const { LEVELS, Output, outputOf } = require('internal/console/output');
const { codedError } = require('internal/errors');
const { validateInteger, validateObject, validateOneOf } = require('internal/validators');

/** @param {Stream} stream @param {string} name */
function checkStream(stream, name) {
  if (typeof stream?.write === 'function') return;
  throw codedError(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', `Console expects a writable stream instance for ${name}`);
}

/** @param {Fields} options */
function createOutput(options) {
  const {
    stdout,
    stderr = stdout,
    ignoreErrors = true,
    colorMode = 'auto',
    inspectOptions,
    groupIndentation = 2,
  } = options;
  checkStream(/** @type {Stream} */ (stdout), 'stdout');
  checkStream(/** @type {Stream} */ (stderr), 'stderr');
  validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  validateInteger(groupIndentation, 'groupIndentation', 0, 1000);
  if (inspectOptions !== undefined) {
    validateObject(inspectOptions, 'options.inspectOptions');
    const each = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
    if (options.colorMode !== undefined && each.some(({ colors }) => colors !== undefined)) {
      const message = 'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
      throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
    }
  }
  return Object.assign(new Output(), {
    streams: [undefined, stdout, stderr],
    ignoresErrors: Boolean(ignoreErrors),
    colorMode,
    inspectOptions,
    indentStep: groupIndentation,
  });
}

/** @this {Record<string, Callback>} @param {Options} first options, or stdout @param {...unknown} rest stderr and `ignoreErrors` @returns {unknown} */
function Console(first, ...rest) {
  if (new.target === undefined) return Reflect.construct(Console, [first, ...rest]);
  const isStream = !first || typeof first.write === 'function';
  createOutput(
    isStream ? { stdout: first, stderr: rest[0], ignoreErrors: rest[1] } : /** @type {Fields} */ (first),
  ).expose(this);
  // Programs pass these around as plain functions. A subclass's own are bound too.
  for (const name of Object.keys(Console.prototype)) {
    this[name] = Object.defineProperty(this[name].bind(this), 'name', { value: name });
  }
}

/** @param {string} name @param {import('./methods').Method} method */
function addMethod(name, method) {
  Object.assign(Console.prototype, {
    /** @param {...unknown} args */
    [name](...args) {
      const output = outputOf.get(this);
      if (output === undefined) throw require('internal/errors').invalidThis('Console');
      method(/** @type {Record<'log' | 'warn' | 'error', Callback>} */ (this), output, args);
    },
  });
}
for (const [name, fd] of Object.entries(LEVELS)) addMethod(name, (_, output, args) => output.log(fd, name, args));
for (const [name, method] of Object.entries(methods)) addMethod(name, method);

Object.defineProperty(Console, Symbol.hasInstance, { value: (/** @type {object} */ value) => outputOf.has(value) });

module.exports = { Console };
