// Reads the arguments of `http.request`.

const { codedError, invalidArgType } = require('internal/errors');
const { headerKey } = require('internal/http/fields');
const { validateBoolean, validateInteger } = require('internal/validators');

/** @param {Options} value */
const isUrl = (value) => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

/**
 * @typedef {Fields & { path?: string, host: string, port: number, agent?: HttpAgent | false | null, _defaultAgent?: HttpAgent,
 *   createConnection?: (options: object, settle: Callable) => HttpSocket | undefined }} RequestOptions
 */

/** `(url, options, callback)`, of which any may be left out. @param {unknown[]} args @returns {[Partial<RequestOptions>, Callable | undefined]} */
function normalizeArgs(args) {
  const [first] = args;
  const hasUrl = typeof first === 'string' || isUrl(/** @type {Options} */ (first));
  const [given, callback] = hasUrl ? args.slice(1) : args;
  let fromUrl;
  if (hasUrl) {
    const { URL, urlToHttpOptions } = require('url');
    fromUrl = urlToHttpOptions(typeof first === 'string' ? new URL(first) : first);
  }
  return typeof given === 'function'
    ? [{ ...fromUrl }, /** @type {Callable} */ (given)]
    : [{ ...fromUrl, .../** @type {Options} */ (given) }, /** @type {Callable} */ (callback)];
}

/** @param {Partial<RequestOptions>} options @param {HttpAgent} defaultAgent @returns {HttpAgent | undefined} */
function chooseAgent({ agent, createConnection }, defaultAgent) {
  if (agent === false) return new /** @type {new () => HttpAgent} */ (defaultAgent.constructor)();
  if (agent === undefined || agent === null) return typeof createConnection === 'function' ? undefined : defaultAgent;
  if (typeof agent.addRequest === 'function') return agent;
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

/** @param {Fields} options @param {string} name */
function hostOption(options, name) {
  const value = options[name];
  if (typeof (value ?? '') !== 'string')
    throw invalidArgType(`options.${name}`, ['string', 'undefined', 'null'], value);
  return value;
}

/** @param {unknown} method */
function chooseMethod(method) {
  if (typeof (method ?? '') !== 'string') throw invalidArgType('options.method', 'string', method);
  return method ? headerKey(method, 'Method').toUpperCase() : 'GET';
}

/** @param {unknown} path */
function validatePath(path) {
  if (!/[^\u0021-\u00ff]/.test(`${path}`)) return;
  throw codedError(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
}

/** @param {Fields} options */
function validateParserOptions(options) {
  if (options.maxHeaderSize !== undefined) validateInteger(options.maxHeaderSize, 'maxHeaderSize', 0);
  for (const name of ['insecureHTTPParser', 'joinDuplicateHeaders']) {
    if (options[name] !== undefined) validateBoolean(options[name], `options.${name}`);
  }
}

/** @param {string} host @param {unknown} port @param {unknown} defaultPort */
function hostHeader(host, port, defaultPort) {
  const name = /^[^[]*:[^:]*:/.test(host) ? `[${host}]` : host;
  return port && Number(port) !== defaultPort ? `${name}:${port}` : name;
}

module.exports = {
  chooseAgent,
  chooseMethod,
  hostHeader,
  hostOption,
  normalizeArgs,
  validateParserOptions,
  validatePath,
};
