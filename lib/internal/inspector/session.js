// A client in the program's own thread.

const EventEmitter = require('events');
const { codedError, unsupported } = require('internal/errors');
const { Client } = require('internal/inspector/client');
const { validateFunction, validateObject, validateString } = require('internal/validators');

/** @typedef {(error: Error | null, result?: object) => void} Callback */

class Session extends EventEmitter {
  /** @type {import('./client').Peer | undefined} */
  #client;
  /** @type {Map<number, Callback>} */
  #callbacks = new Map();
  #lastId = 0;

  connect() {
    if (this.#client)
      throw codedError(Error, 'ERR_INSPECTOR_ALREADY_CONNECTED', 'The inspector session is already connected');
    internalBinding('inspector').checkGrant('Connect');
    this.#client = new Client((text) => this.#receive(JSON.parse(text)), false);
  }

  connectToMainThread() {
    if (require('worker_threads').isMainThread)
      throw codedError(Error, 'ERR_INSPECTOR_NOT_WORKER', 'Current thread is not a worker');
    throw unsupported('session.connectToMainThread()');
  }

  /** @param {string} method @param {object | Callback} [params] @param {Callback} [callback] @returns {void | Promise<object>} */
  post(method, params, callback) {
    validateString(method, 'method');
    if (!callback && typeof params === 'function') [callback, params] = [/** @type {Callback} */ (params), undefined];
    if (params) validateObject(params, 'params');
    if (callback) validateFunction(callback, 'callback');
    if (!this.#client) throw codedError(Error, 'ERR_INSPECTOR_NOT_CONNECTED', 'Session is not connected');
    const id = ++this.#lastId;
    if (callback) this.#callbacks.set(id, callback);
    this.#client.receive(JSON.stringify({ id, method, params }));
  }

  disconnect() {
    this.#client?.close();
    this.#client = undefined;
    for (const callback of this.#callbacks.values())
      process.nextTick(callback, codedError(Error, 'ERR_INSPECTOR_CLOSED', 'Session was closed'));
    this.#callbacks.clear();
  }

  /** @param {{ id?: number, method?: string, result?: object, error?: { code: number, message: string } }} message */
  #receive(message) {
    const { id = 0, method, result, error } = message;
    const callback = this.#callbacks.get(id);
    this.#callbacks.delete(id);
    try {
      if (method !== undefined) {
        this.emit(method, message);
        this.emit('inspectorNotification', message);
      } else if (error)
        callback?.(codedError(Error, 'ERR_INSPECTOR_COMMAND', `Inspector error ${error.code}: ${error.message}`));
      else callback?.(null, result);
    } catch (failure) {
      process.emitWarning(/** @type {Error} */ (failure));
    }
  }
}

module.exports = { Session };
