// Messages between a parent and a forked child. Both ends get the same members.

const { codedError, invalidArgType, missingArgs, unsupported } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { request } = require('internal/loop/requests');
const resources = require('internal/loop/resources');
const { validateObject } = require('internal/validators');

const binding = internalBinding('children');

/** With more than this on its way, `send` tells the sender to wait. */
const HIGH_WATER_MARK = 128 * 1024;
const SENDABLE = ['string', 'object', 'number', 'boolean'];

const closedError = () => codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');

/** @param {any} handle */
function refuseHandle(handle) {
  if (typeof handle.ref === 'function') throw unsupported('Sending a socket or a server to another process');
  throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
}

class Channel {
  /** @type {any} */
  #owner;
  /** @type {number} */
  #id;
  #isAdvanced;
  #onClose;
  #unsentBytes = 0;
  /** Messages that came before the first listener. @type {unknown[]} */
  #unheard = [];
  /** Whether the program has chosen for itself if the channel keeps it alive. */
  isRefChosen = false;

  /** @param {any} owner @param {number} id @param {boolean} isAdvanced @param {() => void} onClose */
  constructor(owner, id, isAdvanced, onClose) {
    this.#owner = owner;
    this.#id = id;
    this.#isAdvanced = isAdvanced;
    this.#onClose = onClose;
    resources.listen(id, (event, message) => this.#receive(event, message));
    owner.on('newListener', (/** @type {unknown} */ name) => {
      if (name === 'message' && this.#unheard.length > 0) nextTick(() => this.#release());
    });
  }

  /** @param {boolean} keepsAlive */
  setRef(keepsAlive) {
    resources.keepAlive(this.#id, keepsAlive);
  }

  /** @param {unknown} message @param {(error: unknown) => void} done */
  send(message, done) {
    const data = this.#isAdvanced ? binding.serialize(this.#id, message) : JSON.stringify(message);
    this.#unsentBytes += data.length;
    request(binding.send, [this.#id, data], (error) => {
      this.#unsentBytes -= data.length;
      done(error);
    });
    return this.#unsentBytes < HIGH_WATER_MARK;
  }

  disconnect() {
    binding.disconnect(this.#id);
    // The host's answer must be waited for, since the `disconnect` event hangs on it.
    this.setRef(true);
    this.isRefChosen = true;
  }

  /** @param {string} event @param {any} data */
  #receive(event, data) {
    const owner = this.#owner;
    if (event === 'disconnect') {
      resources.close(this.#id);
      owner.connected = false;
      owner.channel = null;
      owner.emit('disconnect');
      this.#onClose();
      return;
    }
    const message = typeof data === 'string' ? JSON.parse(data) : binding.deserialize(this.#id, data);
    if (event === 'message' && owner.listenerCount(event) === 0) this.#unheard.push(message);
    else owner.emit(event, message, undefined);
  }

  #release() {
    while (this.#unheard.length > 0 && this.#owner.listenerCount('message') > 0)
      this.#owner.emit('message', this.#unheard.shift(), undefined);
  }
}

/**
 * Gives `owner` its `send`, `disconnect`, `connected` and `channel`.
 * @param {any} owner
 * @param {number | undefined} id undefined if the child could not be started
 * @param {string | undefined} serialization
 * @param {() => void} onClose
 */
function attachChannel(owner, id, serialization, onClose) {
  const channel = id === undefined ? undefined : new Channel(owner, id, serialization === 'advanced', onClose);
  /** @param {boolean} keepsAlive */
  const choose = (keepsAlive) => {
    if (channel === undefined) return;
    channel.isRefChosen = true;
    channel.setRef(keepsAlive);
  };
  owner.connected = channel !== undefined;
  owner.channel = channel === undefined ? null : { ref: () => choose(true), unref: () => choose(false) };

  /** @param {unknown} message @param {...any} rest a handle, options and a callback, each optional */
  owner.send = function send(message, ...rest) {
    const position = rest.findIndex((value) => typeof value === 'function');
    const callback = position < 0 ? undefined : rest[position];
    const [handle, options] = position < 0 ? rest : rest.slice(0, position);
    if (options !== undefined) validateObject(options, 'options');
    /** @param {unknown} error */
    const done = (error) => (callback === undefined ? error && owner.emit('error', error) : callback(error ?? null));
    if (!owner.connected || channel === undefined) {
      nextTick(done, closedError());
      return false;
    }
    if (message === undefined) throw missingArgs('message');
    if (!SENDABLE.includes(typeof message)) throw invalidArgType('message', SENDABLE, message);
    if (handle) refuseHandle(handle);
    return channel.send(message, done);
  };

  owner.disconnect = function disconnect() {
    if (!owner.connected) {
      owner.emit('error', codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
      return;
    }
    owner.connected = false;
    channel?.disconnect();
  };

  /** Has the channel keep the loop alive or not, unless the program has chosen for itself. */
  return { ref: (keepsAlive = true) => channel?.isRefChosen === false && channel.setRef(keepsAlive) };
}

module.exports = { attachChannel };
