// The guest's side of the bridge to the host's `crypto`, which checks the arguments. See `builtins/crypto/values.ts`.

const { materials } = require('internal/crypto/material');
const { own, release } = require('internal/loop/ownership');
const { errorFromEvent, isAnyArrayBuffer, onHost, viewOf } = require('internal/crypto/shared');
const { close, listen } = require('internal/loop/resources');
const { validateFunction } = require('internal/validators');

const binding = internalBinding('crypto');

/** @typedef {Parameters<typeof binding.call>[0]} FunctionName */

const MAX_DEPTH = 3;

/** @param {unknown} value @param {number} depth @returns {unknown} */
function packValue(value, depth) {
  if (typeof value === 'function') return { $minirt: 'function', content: `${value.name}` };
  if (typeof value === 'symbol') return { $minirt: 'symbol', content: value.description };
  if (typeof value !== 'object' || value === null) return value;
  // Any view but a Buffer would take all of its memory along.
  if (ArrayBuffer.isView(value)) return viewOf(value);
  if (isAnyArrayBuffer(value)) return value;
  const material = materials.get(value);
  if (material !== undefined) return material;
  if (depth === MAX_DEPTH) return {};
  if (Array.isArray(value)) return Array.from(value, (item) => packValue(item, depth + 1));
  const fields = Object.create(null);
  for (const name in value) fields[name] = packValue(/** @type {Fields} */ (value)[name], depth + 1);
  return fields;
}

/** @param {unknown[]} args */
const pack = (args) => args.map((value) => packValue(value, 0));

/** @param {unknown} result @returns {unknown} */
function unpack(result) {
  if (typeof result !== 'object' || result === null) return result;
  if (Object.hasOwn(result, '$minirt'))
    return require('internal/crypto/keys').keyObjectFor(/** @type {import('./material.js').Material} */ (result));
  if (!Object.hasOwn(result, 'privateKey')) return result;
  return {
    publicKey: unpack(/** @type {Fields} */ (result).publicKey),
    privateKey: unpack(/** @type {Fields} */ (result).privateKey),
  };
}

/** @param {FunctionName} name @param {...unknown} args */
const call = (name, ...args) => unpack(onHost(() => binding.call(name, pack(args))));

/** The callback form of `call`. @param {FunctionName} name @param {unknown[]} args @param {unknown} callback */
function start(name, args, callback) {
  // A bad argument is reported ahead of a bad callback, as it comes first.
  const id = onHost(() => binding.start(name, pack(args)));
  if (typeof callback !== 'function') close(id);
  validateFunction(callback, 'callback');
  listen(id, (/** @type {ErrorData | null} */ error, result) => {
    close(id);
    if (error) callback(errorFromEvent(error));
    else callback(null, unpack(result));
  });
}

/** @param {FunctionName} name @param {...unknown} args @returns {Promise<unknown>} */
const callLater = (name, ...args) =>
  new Promise((resolve, reject) =>
    start(name, args, (/** @type {unknown} */ error, /** @type {unknown} */ result) =>
      error ? reject(error) : resolve(result),
    ),
  );

/** @param {object} key @param {Parameters<typeof binding.useKey>[1]} member @param {...unknown} args */
const useKey = (key, member, ...args) => onHost(() => binding.useKey(materials.get(key), member, pack(args)));

/** @param {unknown} source @param {string} member @param {...unknown} args */
const useCertificate = (source, member, ...args) =>
  unpack(onHost(() => binding.useCertificate(packValue(source, 0), member, pack(args))));

/** A cipher, a signature in progress or one side of a key exchange. */
class HostObject {
  #id;

  /** @param {Parameters<typeof binding.create>[0]} maker @param {...unknown} args */
  constructor(maker, ...args) {
    this.#id = own(
      this,
      onHost(() => binding.create(maker, pack(args))),
    );
  }

  get isOpen() {
    return this.#id !== 0;
  }

  /** @param {string} member @param {...unknown} args */
  use(member, ...args) {
    return onHost(() => binding.use(this.#id, member, pack(args)));
  }

  close() {
    release(this.#id);
    this.#id = 0;
  }
}

module.exports = { HostObject, call, callLater, start, useCertificate, useKey };
