// Messages between a parent and a forked child. Both ends get the same members.

const { codedError, invalidArgType, missingArgs } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { request } = require('internal/loop/requests');
const resources = require('internal/loop/resources');
const { validateObject } = require('internal/validators');

const binding = internalBinding('children');

/** With more than this on its way, `send` tells the sender to wait. */
const HIGH_WATER_MARK = 128 * 1024;
const SENDABLE = ['string', 'object', 'number', 'boolean'];

const closedError = () => codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');

/** @typedef {Emitter & { connected?: unknown, channel?: unknown, send?: unknown, disconnect?: unknown }} Owner */

class Channel {
  /** @type {Owner} */
  #owner;
  /** @type {number} */
  #id;
  #isAdvanced;
  #onClose;
  #unsentBytes = 0;
  #isClosed = false;
  /** Messages that came before the first listener. @type {unknown[][]} */
  #unheard = [];
  /** Whether the program has chosen for itself if the channel keeps it alive. */
  isRefChosen = false;

  /** @param {Owner} owner @param {number} id @param {boolean} isAdvanced @param {() => void} onClose */
  constructor(owner, id, isAdvanced, onClose) {
    this.#owner = owner;
    this.#id = id;
    this.#isAdvanced = isAdvanced;
    this.#onClose = onClose;
    resources.listen(
      id,
      (
        /** @type {string} */ event,
        message,
        /** @type {import('internal/child_process/handles').Received | undefined} */ handle,
      ) => this.#receive(event, message, handle),
      undefined,
      () => this.#receive('disconnect', '', undefined),
    );
    owner.on('newListener', (/** @type {unknown} */ name) => {
      if (name === 'message' && this.#unheard.length > 0) nextTick(() => this.#release());
    });
  }

  /** @param {boolean} keepsAlive */
  setRef(keepsAlive) {
    if (!this.#isClosed) resources.keepAlive(this.#id, keepsAlive);
  }

  /** @param {unknown} message @param {unknown} handle @param {boolean} keepOpen @param {(error: unknown) => void} done */
  send(message, handle, keepOpen, done) {
    const passed = handle
      ? require('internal/child_process/handles').outgoing(
          handle,
          /** @type {InstanceType<typeof import('events')>} */ (this.#owner),
        )
      : undefined;
    const data = this.#isAdvanced ? require('internal/v8/serializer').serialize(message) : JSON.stringify(message);
    request(binding.send, [this.#id, data, passed?.id || undefined, keepOpen], (error) => {
      this.#unsentBytes -= data.length;
      if (!error && !keepOpen) passed?.release();
      done(error);
    });
    this.#unsentBytes += data.length;
    return this.#unsentBytes < HIGH_WATER_MARK;
  }

  disconnect() {
    binding.disconnect(this.#id);
    // The host's answer must be waited for, since the `disconnect` event hangs on it.
    this.setRef(true);
    this.isRefChosen = true;
  }

  /** @param {string} event @param {unknown} data @param {import('internal/child_process/handles').Received} [received] */
  #receive(event, data, received) {
    const owner = this.#owner;
    if (event === 'disconnect') {
      resources.close(this.#id);
      this.#isClosed = true;
      owner.connected = false;
      owner.channel = null;
      owner.emit('disconnect');
      this.#onClose();
      return;
    }
    const message = typeof data === 'string' ? JSON.parse(data) : require('internal/v8/deserializer').deserialize(data);
    const handle = received && require('internal/child_process/handles').incoming(received, event !== 'message');
    if (event === 'message' && owner.listenerCount(event) === 0) this.#unheard.push([message, handle]);
    else owner.emit(event, message, handle);
  }

  #release() {
    while (this.#unheard.length > 0 && this.#owner.listenerCount('message') > 0)
      this.#owner.emit('message', ...(this.#unheard.shift() ?? []));
  }
}

/**
 * Gives `owner` its `send`, `disconnect`, `connected` and `channel`.
 * @param {Owner} owner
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
  let holders = 0;
  /** The channel keeps the loop alive while anything holds it, unless the program has chosen for itself. @param {number} change */
  const count = (change) => {
    holders += change;
    const hasCrossedZero = holders === (change > 0 ? 1 : 0);
    if (hasCrossedZero && channel?.isRefChosen === false) channel.setRef(holders > 0);
  };
  const control = {
    ref: () => choose(true),
    unref: () => choose(false),
    refCounted: () => count(1),
    unrefCounted: () => count(-1),
  };
  owner.connected = channel !== undefined;
  owner.channel = channel === undefined ? null : control;

  /** @param {unknown} message @param {...unknown} rest a handle, options and a callback, each optional */
  owner.send = function send(message, ...rest) {
    const position = rest.findIndex((value) => typeof value === 'function');
    const callback = position < 0 ? undefined : /** @type {Callback} */ (rest[position]);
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
    return channel.send(message, handle, Boolean(options?.keepOpen), done);
  };

  owner.disconnect = function disconnect() {
    if (!owner.connected) {
      owner.emit('error', codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
      return;
    }
    owner.connected = false;
    channel?.disconnect();
  };

  return control;
}

module.exports = { attachChannel };
