// The functions that make keys and primes. Each has a callback form and a synchronous one.

const { call, start } = require('internal/crypto/bridge');
const { customPromisifyArgs } = require('internal/util/promisify');
const { validateFunction } = require('internal/validators');

/** @typedef {import('./bridge.js').FunctionName} FunctionName */

/** @param {FunctionName} name */
const synchronous =
  (name) =>
  (/** @type {unknown[]} */ ...args) =>
    call(name, ...args);

/**
 * @param {FunctionName} name
 * @param {number} count how many arguments come before the callback
 * @param {unknown} [lastDefault] stands in for the last of them, if a program may leave it out
 */
const withCallback =
  (name, count, lastDefault) =>
  (/** @type {unknown[]} */ ...args) => {
    const isShort = lastDefault !== undefined && typeof args[count - 1] === 'function';
    const given = Array.from({ length: count }, (_, index) => args[index]);
    start(name, isShort ? given.with(-1, lastDefault) : given, args[isShort ? count - 1 : count]);
  };

/** @param {unknown} password @param {unknown} salt @param {unknown} iterations @param {unknown} keylen @param {unknown} digest @param {unknown} callback */
function pbkdf2(password, salt, iterations, keylen, digest, callback) {
  start(
    'pbkdf2Sync',
    [password, salt, iterations, keylen, typeof digest === 'function' ? undefined : digest],
    callback,
  );
}

const SCRYPT_ALIASES = { N: 'cost', r: 'blockSize', p: 'parallelization' };

/** An older host has a vaguer error for an option under both of its names. @param {Callback} derive */
const scryptBy =
  (derive) =>
  (/** @type {Options[]} */ ...args) => {
    for (const [short, long] of Object.entries(SCRYPT_ALIASES)) {
      if (args[3]?.[short] === undefined || args[3][long] === undefined) continue;
      const message = `Option "${short}" cannot be used in combination with option "${long}"`;
      throw require('internal/errors').codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
    }
    return derive(...args);
  };

/** @param {unknown} type @param {Options} options */
function warnOfOldNames(type, options) {
  if (type !== 'rsa-pss') return;
  for (const name of ['hash', 'mgf1Hash']) {
    if (options?.[name] === undefined) continue;
    process.emitWarning(
      `"options.${name}" is deprecated, use "options.${name}Algorithm" instead.`,
      'DeprecationWarning',
      'DEP0154',
    );
  }
}

/** @param {unknown} type @param {unknown} [options] */
function generateKeyPairSync(type, options) {
  warnOfOldNames(type, /** @type {Options} */ (options));
  return call('generateKeyPairSync', type, options);
}

/** @param {unknown} type @param {unknown} options @param {unknown} [callback] */
function generateKeyPair(type, options, callback) {
  const [settings, done] = typeof options === 'function' ? [undefined, options] : [options, callback];
  validateFunction(done, 'callback');
  warnOfOldNames(type, /** @type {Options} */ (settings));
  start('generateKeyPairSync', [type, settings], (/** @type {unknown} */ error, /** @type {Fields} */ pair) =>
    error ? done(error) : done(null, pair.publicKey, pair.privateKey),
  );
}
Object.defineProperty(generateKeyPair, customPromisifyArgs, { value: ['publicKey', 'privateKey'] });

module.exports = {
  argon2: withCallback('argon2Sync', 2),
  argon2Sync: synchronous('argon2Sync'),
  checkPrime: withCallback('checkPrimeSync', 2, {}),
  checkPrimeSync: synchronous('checkPrimeSync'),
  generateKey: withCallback('generateKeySync', 2),
  generateKeyPair,
  generateKeyPairSync,
  generateKeySync: synchronous('generateKeySync'),
  generatePrime: withCallback('generatePrimeSync', 2, {}),
  generatePrimeSync: synchronous('generatePrimeSync'),
  hkdf: withCallback('hkdfSync', 5),
  hkdfSync: synchronous('hkdfSync'),
  pbkdf2,
  pbkdf2Sync: synchronous('pbkdf2Sync'),
  scrypt: scryptBy(withCallback('scryptSync', 4, {})),
  scryptSync: scryptBy(synchronous('scryptSync')),
};
