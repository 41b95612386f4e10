// Reads the arguments of `http.request`.

const { codedError, invalidArgType } = require('internal/errors');
const { headerKey } = require('internal/http/fields');
const { validateBoolean, validateInteger } = require('internal/validators');

/** @param {any} value */
const isUrl = (value) => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

/** `(url, options, callback)`, of which any may be left out. @param {any[]} args @returns {[any, any]} */
function normalizeArgs(args) {
  const [first] = args;
  const hasUrl = typeof first === 'string' || isUrl(first);
  const [given, callback] = hasUrl ? args.slice(1) : args;
  let fromUrl;
  if (hasUrl) {
    const { URL, urlToHttpOptions } = require('url');
    fromUrl = urlToHttpOptions(typeof first === 'string' ? new URL(first) : first);
  }
  return typeof given === 'function' ? [{ ...fromUrl }, given] : [{ ...fromUrl, ...given }, callback];
}

/** @param {any} options @param {any} defaultAgent */
function chooseAgent({ agent, createConnection }, defaultAgent) {
  if (agent === false) return new defaultAgent.constructor();
  if (agent === undefined || agent === null) return typeof createConnection === 'function' ? undefined : defaultAgent;
  if (typeof agent.addRequest === 'function') return agent;
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

/** @param {any} options @param {string} name */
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

/** @param {any} options */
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
