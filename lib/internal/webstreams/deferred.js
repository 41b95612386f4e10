// Middleware often hands a body's stream on to a new response and never reads it. Most of a stream's cost is its
// controller, so that is made when it is first needed. Like `core.js`, this knows the package's private fields.

const { ReadableStream } = require('internal/webstreams/core');

const { fields } = /** @type {{ fields: Record<string, symbol> }} */ (
  /** @type {unknown} */ (require('vendor/web_streams'))
);

/** @typedef {Record<symbol, Record<symbol, unknown>>} Fields */

const OPEN = Symbol('open');

/** @this {Fields & { [OPEN]: () => Fields }} */
function getController() {
  const controller = this[OPEN]()[fields._readableStreamController];
  controller[fields._controlledReadableByteStream] = this;
  Object.defineProperty(this, fields._readableStreamController, { value: controller, writable: true });
  return controller;
}

const CONTROLLER = { get: getController, configurable: true };

/**
 * @template T
 * @param {() => T} open makes a byte stream that does nothing until it is read
 * @returns {T} a stream that stands for it
 */
function deferredStream(open) {
  const stream = Object.create(ReadableStream.prototype);
  stream[fields._state] = 'readable';
  stream[fields._disturbed] = false;
  stream[OPEN] = open;
  return Object.defineProperty(stream, fields._readableStreamController, CONTROLLER);
}

module.exports = { deferredStream };
