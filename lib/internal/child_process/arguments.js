// Turns the arguments of `spawn` and its relatives into one checked command.

const { invalidArgType, invalidArgValue, outOfRange } = require('internal/errors');
const { SIGNALS, unknownSignal } = require('internal/process/signals');
const { validateBoolean, validateObject, validateOneOf, validateString } = require('internal/validators');

/** @param {unknown} value @param {string} name */
function refuseNullBytes(value, name) {
  if (typeof value === 'string' && value.includes('\0'))
    throw invalidArgValue(name, value, 'must be a string without null bytes');
}

/** @param {unknown} value @param {string} name @returns {asserts value is string} */
function validateText(value, name) {
  validateString(value, name);
  refuseNullBytes(value, name);
}

/** @param {unknown} path a string, bytes or a file URL @param {string} name @returns {string} */
function pathFrom(path, name) {
  let text = path;
  if (path instanceof Uint8Array) text = require('buffer').Buffer.from(path).toString();
  else if (/** @type {Options} */ (path)?.href && /** @type {Fields} */ (path).protocol)
    text = require('url').fileURLToPath(path);
  if (typeof text !== 'string') throw invalidArgType(name, ['string', 'Buffer', 'URL'], path);
  if (text.includes('\0')) throw invalidArgValue(name, text, 'must be a string, Uint8Array, or URL without null bytes');
  return text;
}

/** @param {unknown} signal a name in any case, or a number @returns {number} */
function signalNumber(signal) {
  if (typeof signal === 'number' && Object.values(SIGNALS).includes(signal)) return signal;
  const number = typeof signal === 'string' ? SIGNALS[signal.toUpperCase()] : undefined;
  if (number === undefined) throw unknownSignal(signal);
  return number;
}

/** When and how a child is stopped. @param {{ timeout?: number | null, maxBuffer?: number | null, killSignal?: unknown }} options */
function limitsFrom({ timeout, maxBuffer, killSignal }) {
  if (timeout !== undefined && timeout !== null && !(Number.isInteger(timeout) && timeout >= 0))
    throw outOfRange('timeout', 'an unsigned integer', timeout);
  if (maxBuffer !== undefined && maxBuffer !== null && !(typeof maxBuffer === 'number' && maxBuffer >= 0))
    throw outOfRange('options.maxBuffer', 'a positive number', maxBuffer);
  const signal = killSignal ?? 'SIGTERM';
  if (typeof signal !== 'string' && typeof signal !== 'number')
    throw invalidArgType('options.killSignal', ['string', 'number'], signal);
  return { timeout: timeout ?? 0, maxBuffer: maxBuffer ?? Infinity, killSignal: signalNumber(signal) };
}

/** @param {Fields} options */
function validateOptions(options) {
  /** @param {string} name */
  const isGiven = (name) => options[name] !== undefined && options[name] !== null;
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments'].filter(isGiven))
    validateBoolean(options[name], `options.${name}`);
  for (const name of ['uid', 'gid'].filter(isGiven)) {
    const id = options[name];
    if (typeof id !== 'number' || id !== (id | 0)) throw invalidArgType(`options.${name}`, 'int32', id);
  }
  if (isGiven('shell') && typeof options.shell !== 'boolean' && typeof options.shell !== 'string')
    throw invalidArgType('options.shell', ['boolean', 'string'], options.shell);
  refuseNullBytes(options.shell, 'options.shell');
  if (isGiven('argv0')) validateText(options.argv0, 'options.argv0');
  validateOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
}

let hasWarnedOfShell = false;

/** @param {string} file @param {string[]} args @param {string | true} shell */
function throughShell(file, args, shell) {
  if (args.length > 0 && !hasWarnedOfShell) {
    hasWarnedOfShell = true;
    const message =
      'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
      'as the arguments are not escaped, only concatenated.';
    process.emitWarning(message, 'DeprecationWarning', 'DEP0190');
  }
  const line = [file, ...args].join(' ');
  const usual = process.platform === 'win32' ? process.env.comspec || 'cmd.exe' : '/bin/sh';
  const program = shell === true ? usual : shell;
  if (process.platform !== 'win32' || !/(^|\\)cmd(\.exe)?$/i.test(program))
    return { file: program, args: ['-c', line] };
  return { file: program, args: ['/d', '/s', '/c', `"${line}"`], windowsVerbatimArguments: true };
}

/** A child is covered too, unless its environment says otherwise. @param {Fields} env */
function withCoverage(env) {
  const { NODE_V8_COVERAGE } = process.env;
  return NODE_V8_COVERAGE && !('NODE_V8_COVERAGE' in env) ? { __proto__: env, NODE_V8_COVERAGE } : env;
}

/** Inherited properties count, as they do in Node. @param {Fields} env */
function environmentPairs(env) {
  const pairs = [];
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    refuseNullBytes(name, `options.env['${name}']`);
    refuseNullBytes(value, `options.env['${name}']`);
    pairs.push(`${name}=${value}`);
  }
  return pairs;
}

/**
 * @typedef {Fields & { file: string, args?: unknown[], envPairs?: string[], env?: Fields, cwd?: string, uid?: number,
 *   gid?: number, serialization?: 'json' | 'advanced', shell?: string | boolean, encoding?: string, timeout?: number,
 *   maxBuffer?: number }} Command
 */

/**
 * @param {unknown} file
 * @param {unknown} givenArgs may be left out
 * @param {unknown} givenOptions
 * @returns {Command} the options, with what `ChildProcess.prototype.spawn` takes
 */
function commandFrom(file, givenArgs, givenOptions) {
  validateText(file, 'file');
  if (file === '') throw invalidArgValue('file', file, 'cannot be empty');
  if (givenArgs !== undefined && typeof givenArgs !== 'object') throw invalidArgType('args', 'object', givenArgs);
  const hasArgs = Array.isArray(givenArgs) || givenArgs === undefined || givenArgs === null;
  /** @type {string[]} */
  const args = hasArgs ? (givenArgs ?? []) : [];
  const given = hasArgs ? givenOptions : givenArgs;
  for (let index = 0; index < args.length; index++) refuseNullBytes(args[index], `args[${index}]`);
  if (given !== undefined) validateObject(given, 'options');
  const options = /** @type {Command} */ (/** @type {Fields} */ ({ __proto__: null, ...given }));
  const cwd = options.cwd === undefined || options.cwd === null ? undefined : pathFrom(options.cwd, 'options.cwd');
  validateOptions(options);
  const program = options.shell ? throughShell(file, args, options.shell) : { file, args };
  return Object.assign(options, program, {
    args: [options.argv0 ?? program.file, ...program.args],
    cwd,
    envPairs: environmentPairs(withCoverage(options.env || process.env)),
  });
}

/** The host knows minirt by one spelling, and Windows would not start its `.cmd` file by another. @param {string} file */
function withOwnSpelling(file) {
  const [own] = internalBinding('process').argv();
  return require('path').normalize(file).toLowerCase() === own.toLowerCase() ? own : file;
}

/**
 * The command as the host takes it.
 * @param {Command} options
 * @param {('pipe' | 'ignore' | 'ipc' | number)[]} stdio
 */
function hostCommand(options, stdio) {
  const split = (/** @type {string} */ pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)];
  return {
    file: process.platform === 'win32' ? withOwnSpelling(options.file) : options.file,
    args: Array.from(options.args ?? [], (arg) => `${arg}`),
    env: Object.fromEntries((options.envPairs ?? environmentPairs(process.env)).map(split)),
    cwd: options.cwd || undefined,
    stdio,
    detached: Boolean(options.detached),
    windowsHide: Boolean(options.windowsHide),
    windowsVerbatimArguments: Boolean(options.windowsVerbatimArguments),
    uid: options.uid,
    gid: options.gid,
    serialization: options.serialization ?? 'json',
  };
}

/**
 * Sorts out `(file[, args][, options][, callback])`.
 * @param {unknown} file @param {unknown[]} rest
 */
function execFileArguments(file, rest) {
  const isAbsent = (/** @type {unknown} */ value) => value === undefined || value === null;
  const args = Array.isArray(rest[0]) || isAbsent(rest[0]) ? (rest.shift() ?? []) : [];
  const options = typeof rest[0] === 'function' ? {} : (rest.shift() ?? {});
  validateObject(options, 'options');
  const [callback] = rest;
  if (!isAbsent(callback) && typeof callback !== 'function') throw invalidArgType('callback', 'Function', callback);
  return {
    file,
    args: /** @type {unknown[]} */ (args),
    options: /** @type {Fields} */ ({ __proto__: null, ...options }),
    callback,
  };
}

/** The options of `exec`, as those of `execFile`. @param {unknown} command @param {Options} options */
function shellOptions(command, options) {
  validateText(command, 'command');
  /** @type {Fields} */
  const own = { __proto__: null, ...options };
  own.shell = typeof own.shell === 'string' ? own.shell : true;
  return own;
}

module.exports = {
  DEFAULT_MAX_BUFFER: 1024 * 1024,
  commandFrom,
  execFileArguments,
  hostCommand,
  limitsFrom,
  pathFrom,
  refuseNullBytes,
  shellOptions,
  signalNumber,
};
