// Errors with Node's stable codes. The ones that many modules throw are here; a module makes its own with `codedError`.

const { captureStackTrace } = require('internal/stack_trace');

/** @typedef {Error & { code: string, [field: string]: unknown }} CodedError */

/** @type {Record<string, ErrorConstructor>} */
const CLASSES = { Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

/** Node's coded errors show their code in `toString` and in the stack, through a prototype of their own. */
const codedPrototypes = new Map();
const codedPrototypeSet = new WeakSet();

/** @param {Function} Base */
function codedPrototype(Base) {
  let prototype = codedPrototypes.get(Base);
  if (prototype === undefined) {
    const methods = {
      /** @this {CodedError} */
      toString() {
        return `${this.name} [${this.code}]: ${this.message}`;
      },
    };
    prototype = Object.create(Base.prototype, {
      constructor: { value: Base, writable: true, configurable: true },
      toString: { value: methods.toString, writable: true, configurable: true },
    });
    codedPrototypes.set(Base, prototype);
    codedPrototypeSet.add(prototype);
  }
  return prototype;
}

/** @param {object} error */
const isCodedError = (error) => codedPrototypeSet.has(Object.getPrototypeOf(error));

/**
 * @param {Function} Base Error, TypeError, RangeError and so on
 * @param {string} code
 * @param {string} message
 * @param {object} [fields]
 * @returns {CodedError}
 */
function codedError(Base, code, message, fields) {
  const error = Object.setPrototypeOf(new /** @type {ErrorConstructor} */ (Base)(message), codedPrototype(Base));
  captureStackTrace(error, codedError);
  return Object.assign(error, { code }, fields);
}

/** @param {string} name @param {string} message */
function errorNamed(name, message) {
  const Base = Object.hasOwn(CLASSES, name) ? CLASSES[name] : Error;
  const error = name === 'AggregateError' ? new AggregateError([], message) : new Base(message);
  if (error.name !== name) Object.defineProperty(error, 'name', { value: name, writable: true, configurable: true });
  return error;
}

/** @type {((data: Record<string, unknown>) => void) | undefined} */
let rewordForPlatform;

/**
 * The error for what an op threw.
 * @param {{ name: string, message: string, code?: unknown }} data
 * @returns {CodedError}
 */
function fromHost(data) {
  rewordForPlatform?.(data);
  const { name, message, ...fields } = data;
  const isNodeCode = typeof fields.code === 'string' && fields.code.startsWith('ERR_') && Object.hasOwn(CLASSES, name);
  const error = errorNamed(name, message);
  if (fields.code === 'ERR_MINIRT_UNSUPPORTED') internalBinding('trace').refused('Unsupported', message);
  if (isNodeCode) Object.setPrototypeOf(error, codedPrototype(CLASSES[name]));
  captureStackTrace(error, fromHost);
  return /** @type {CodedError} */ (Object.assign(error, fields));
}

/** @param {unknown} value @param {object} [options] @returns {string} */
const show = (value, options) => require('internal/util/inspect').inspect(value, options);

/** @param {string[]} items @param {string} [conjunction] */
function listOf(items, conjunction = 'or') {
  return items.length < 3
    ? items.join(` ${conjunction} `)
    : `${items.slice(0, -1).join(', ')}, ${conjunction} ${items.at(-1)}`;
}

/**
 * What follows "Received" in a message.
 * @param {unknown} value
 */
function describeReceived(value) {
  if (value === null || value === undefined) return `${value}`;
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    return value.constructor && 'name' in value.constructor
      ? `an instance of ${value.constructor.name}`
      : show(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${show(value)})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

/** @param {string[]} expected names of types, of classes, or phrases */
function describeExpected(expected) {
  const isType = (/** @type {string} */ name) =>
    /^(string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/.test(name);
  let types = expected.filter(isType).map((name) => name.toLowerCase());
  const classes = expected.filter((name) => !isType(name) && /^[A-Z][a-zA-Z0-9]*$/.test(name));
  const phrases = expected.filter((name) => !isType(name) && !classes.includes(name));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((name) => name !== 'object');
    classes.push('Object');
  }
  const article = phrases.length > 1 ? 'one of ' : phrases[0]?.toLowerCase() === phrases[0] ? '' : 'an ';
  return [
    types.length > 0 && `${types.length > 1 ? 'one of' : 'of'} type ${listOf(types)}`,
    classes.length > 0 && `an instance of ${listOf(classes)}`,
    phrases.length > 0 && article + listOf(phrases),
  ]
    .filter(Boolean)
    .join(' or ');
}

/** @param {string} name */
const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

/** @param {string} name @param {string | string[]} expected @param {unknown} actual */
function invalidArgType(name, expected, actual) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describeReceived(actual)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/** @param {string} name @param {unknown} value @param {string} [reason] @param {ErrorConstructor} [Base] */
function invalidArgValue(name, value, reason = 'is invalid', Base = TypeError) {
  const shown = show(value);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  return codedError(Base, 'ERR_INVALID_ARG_VALUE', `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`);
}

/** @param {string} name @param {string} range @param {unknown} value */
function outOfRange(name, range, value) {
  const isHuge =
    (typeof value === 'bigint' || Number.isInteger(value)) && (Number(value) > 2 ** 32 || Number(value) < -(2 ** 32));
  const grouped = () => `${value}`.replace(/(?<=[^-])(?=(.{3})+$)/g, '_') + (typeof value === 'bigint' ? 'n' : '');
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${isHuge ? grouped() : show(value)}`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @param {...(string | string[])} names a list stands for alternatives */
function missingArgs(...names) {
  const quoted = names.map((name) =>
    [name]
      .flat()
      .map((each) => `"${each}"`)
      .join(' or '),
  );
  const message = `The ${listOf(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
  return codedError(TypeError, 'ERR_MISSING_ARGS', message);
}

/** @param {string} type */
const invalidThis = (type) => codedError(TypeError, 'ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);

/** @param {string} reason @param {ErrorConstructor} [Base] */
const invalidState = (reason, Base = Error) => codedError(Base, 'ERR_INVALID_STATE', `Invalid state: ${reason}`);

const illegalConstructor = () => codedError(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');

/** @param {unknown} encoding */
const unknownEncoding = (encoding) =>
  codedError(
    TypeError,
    'ERR_UNKNOWN_ENCODING',
    `Unknown encoding: ${typeof encoding === 'string' ? encoding : show(encoding)}`,
  );

/** @param {string} api as a program would write it, such as `new Worker()` */
function unsupported(api) {
  const message = `${api} is not supported by minirt`;
  internalBinding('trace').refused('Unsupported', message);
  return codedError(Error, 'ERR_MINIRT_UNSUPPORTED', message, { api });
}

class AbortError extends Error {
  /** @param {string} [message] @param {ErrorOptions} [options] */
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

module.exports = {
  /** @param {(data: Record<string, unknown>) => void} reword */
  wordHostErrors(reword) {
    rewordForPlatform = reword;
  },
  AbortError,
  codedError,
  describeReceived,
  errorNamed,
  fromHost,
  illegalConstructor,
  invalidArgType,
  invalidArgValue,
  invalidState,
  invalidThis,
  isCodedError,
  listOf,
  missingArgs,
  outOfRange,
  unknownEncoding,
  unsupported,
};
