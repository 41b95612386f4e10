// URLPattern. The package matches; this gives it Node's arguments, errors and results.

const { codedError } = require('internal/errors');
const { forbidCloning } = require('internal/webidl');
const { URLPattern: Matcher } = require('vendor/url_pattern');

const COMPONENTS = /** @type {const} */ ([
  'protocol',
  'username',
  'password',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
]);

/** @typedef {Record<string, string | undefined>} Parts */

/** @param {string} message */
const wrongType = (message) => codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);

/** Members that are not strings count as absent. @param {unknown} init @returns {Parts} */
function partsOf(init) {
  const entries = [...COMPONENTS, 'baseURL'].map((key) => {
    const value = Reflect.get(Object(init), key);
    return [key, typeof value === 'string' ? value.toWellFormed() : undefined];
  });
  return Object.fromEntries(entries);
}

/** @param {unknown} input @param {string} complaint @returns {string | Parts} */
function toInput(input, complaint) {
  if (typeof input === 'string') return input.toWellFormed();
  if (input !== undefined && typeof input !== 'object') throw wrongType(complaint);
  return partsOf(input);
}

/** The package takes a key that is there for a part that is given. @param {string | Parts} input */
const withoutAbsent = (input) =>
  typeof input === 'string' ? input : Object.fromEntries(Object.entries(input).filter((each) => each[1] !== undefined));

/** @param {unknown[]} rest what follows the pattern: a base, options, or both */
function baseAndOptions(rest) {
  const hasBase = typeof rest[0] === 'string' || rest.length > 1;
  const base = hasBase ? rest[0] : undefined;
  const options = (hasBase ? rest[1] : rest[0]) ?? {};
  if (base !== undefined && typeof base !== 'string') throw wrongType('second argument must be a string');
  if (typeof options !== 'object') {
    throw wrongType(hasBase ? 'options must be an object' : 'second argument must be a string or object');
  }
  return { base, options: { ignoreCase: Boolean(Reflect.get(options, 'ignoreCase')) } };
}

class URLPattern {
  #matcher;

  /** @param {unknown} [input] @param {...unknown} rest */
  constructor(input = undefined, ...rest) {
    const pattern = withoutAbsent(toInput(input, 'Input must be an object or a string'));
    const { base, options } = baseAndOptions(rest);
    try {
      this.#matcher = base === undefined ? new Matcher(pattern, options) : new Matcher(pattern, base, options);
    } catch {
      throw codedError(TypeError, 'ERR_INVALID_URL_PATTERN', 'Failed to construct URLPattern');
    }
  }

  /** @param {'exec' | 'test'} method @param {unknown} given @param {unknown} base */
  #match(method, given, base) {
    const input = toInput(given, 'URLPattern input needs to be a string or an object');
    if (base !== undefined && typeof base !== 'string') throw wrongType('baseURL must be a string');
    if (base !== undefined && typeof input !== 'string') {
      throw codedError(TypeError, 'ERR_OPERATION_FAILED', `Failed to ${method} URLPattern`);
    }
    const match = this.#matcher.exec(withoutAbsent(input), base);
    return match ? { match, inputs: base === undefined ? [input] : [input, base] } : undefined;
  }

  /** @param {unknown} [input] @param {unknown} [base] */
  exec(input = undefined, base = undefined) {
    const found = this.#match('exec', input, base);
    if (found === undefined) return null;
    const result = Object.assign(Object.create(null), { inputs: found.inputs });
    for (const key of COMPONENTS) result[key] = { input: found.match[key].input, groups: found.match[key].groups };
    return result;
  }

  /** @param {unknown} [input] @param {unknown} [base] */
  test(input = undefined, base = undefined) {
    return this.#match('test', input, base) !== undefined;
  }

  static {
    for (const key of /** @type {const} */ ([...COMPONENTS, 'hasRegExpGroups'])) {
      Object.defineProperty(URLPattern.prototype, key, {
        enumerable: true,
        /** @this {URLPattern} */
        get() {
          return this.#matcher[key];
        },
      });
    }
    for (const key of ['exec', 'test']) Object.defineProperty(URLPattern.prototype, key, { enumerable: true });
  }
}
forbidCloning(URLPattern);

module.exports = { URLPattern };
