const { captureStackTrace } = require('internal/stack_trace');
const { validateObject } = require('internal/validators');

const MAX_LINES_SHOWN = 10;
const MAX_LENGTH_SHOWN = 512;

/** The message has shown the whole of it. @param {unknown} value */
function abridge(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', MAX_LINES_SHOWN + 1);
  if (lines.length > MAX_LINES_SHOWN) return `${lines.slice(0, MAX_LINES_SHOWN).join('\n')}\n...`;
  return value.length > MAX_LENGTH_SHOWN ? `${value.slice(MAX_LENGTH_SHOWN)}...` : value;
}

class AssertionError extends Error {
  /** @param {Fields & { operator?: string, diff?: string, details?: Fields[], stackStartFn?: Function, stackStartFunction?: Function }} options */
  constructor(options) {
    validateObject(options, 'options');
    const { message, actual, expected, operator, details, diff = 'simple' } = options;
    super(
      require('internal/assert/messages').messageOf(
        { actual, expected, operator: /** @type {string} */ (operator), diff },
        message,
      ),
    );
    Object.defineProperty(
      this,
      'name',
      /** @type {PropertyDescriptor} */ ({
        __proto__: null,
        value: 'AssertionError [ERR_ASSERTION]',
        writable: true,
        configurable: true,
      }),
    );
    this.generatedMessage = !message;
    this.code = 'ERR_ASSERTION';
    if (details === undefined) Object.assign(this, { actual, expected, operator });
    else Object.assign(this, { actual: undefined, expected: undefined, operator: undefined }, ...details.map(numbered));
    captureStackTrace(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
    // Reading the stack fixes its first line, which has the code in it.
    this.stack;
    this.name = 'AssertionError';
    this.diff = diff;
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** @this {Fields} @param {number} _depth @param {object} options */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    const fields = Object.getOwnPropertyDescriptors(this);
    fields.stack = { value: this.stack, enumerable: fields.stack?.enumerable };
    for (const name of ['actual', 'expected']) if (fields[name]) fields[name].value &&= abridge(fields[name].value);
    const standIn = Object.defineProperties(Object.setPrototypeOf(new Error(), Object.getPrototypeOf(this)), fields);
    return require('internal/util/inspect').inspect(standIn, { ...options, customInspect: false, depth: 0 });
  }
}

/** @param {Record<string, unknown>} detail @param {number} index */
const numbered = ({ stack, ...fields }, index) =>
  Object.fromEntries(
    Object.entries({ ...fields, 'stack trace': stack }).map(([key, value]) => [`${key} ${index}`, value]),
  );

/** The options of each instance of `Assert`. @type {WeakMap<object, { diff?: string, skipPrototype?: boolean }>} */
const optionsOf = new WeakMap();

/**
 * @param {unknown} asserter the `this` of the assertion
 * @param {Fields} fields for `AssertionError`
 * @param {string} [generated] the message, unless the program gave one
 */
function failure(asserter, fields, generated) {
  const isGenerated = generated !== undefined && (fields.message === undefined || fields.message === null);
  const error = new AssertionError({
    ...fields,
    message: isGenerated ? generated : fields.message,
    diff: optionsOf.get(/** @type {object} */ (asserter))?.diff,
  });
  if (isGenerated) error.generatedMessage = true;
  return error;
}

/** @param {unknown} value @returns {value is Error} */
const isError = (value) => value instanceof Error || require('internal/class_of').classOf(value) === 'Error';

module.exports = { AssertionError, failure, isError, optionsOf };
