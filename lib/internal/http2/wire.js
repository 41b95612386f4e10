// One stream, as the protocol sees it.

const { ErrorCode, Type, words } = require('internal/http2/frames');
const { Lane } = require('internal/http2/outbound');

/**
 * @typedef {object} Listener
 * @property {(fields: import('internal/http2/hpack').Field[], flags: number) => void} headers
 * @property {(bytes: Uint8Array) => boolean} data answers whether it wants more
 * @property {() => void} end
 * @property {(code: number) => void} closed
 */

class Wire {
  /** @type {Listener | undefined} */
  listener;
  /** From `content-length`. @type {number | undefined} */
  expectedBytes;
  hasSentAll = false;
  hasReceivedAll = false;
  isClosed = false;
  unacknowledgedBytes = 0;
  #connection;
  #receivedBytes = 0;

  /** @param {InstanceType<typeof import('internal/http2/connection').Connection>} connection @param {number} id @param {boolean} isOwn */
  constructor(connection, id, isOwn) {
    this.id = id;
    this.#connection = connection;
    this.lane = new Lane(id, () => {
      this.hasSentAll = true;
      if (this.hasReceivedAll) this.close(ErrorCode.none);
    });
    // A stream that the peer opened, or that was promised to it, is known there from the start.
    this.lane.hasStarted = !isOwn || connection.isServer;
    connection.wires.set(id, this);
    connection.out.open(this.lane, isOwn);
  }

  /** @param {import('internal/http2/outbound').Item} item */
  send(item) {
    if (this.isClosed) item.done?.();
    else this.#connection.out.send(this.lane, item);
  }

  get localWindow() {
    return this.#connection.settings.initialWindowSize - this.unacknowledgedBytes;
  }

  /** @param {Uint8Array} bytes @param {number} size with padding @param {boolean} isLast */
  receiveData(bytes, size, isLast) {
    this.unacknowledgedBytes += size;
    this.#receivedBytes += bytes.length;
    if (this.hasReceivedAll) return this.refuse(ErrorCode.streamClosed);
    // Until the peer has seen our settings, it goes by the default.
    if (this.localWindow < 0 && this.unacknowledgedBytes > 65_535) return this.refuse(ErrorCode.flowControl);
    if (this.#receivedBytes > (this.expectedBytes ?? Infinity)) return this.refuse(ErrorCode.protocol);
    const wantsMore = bytes.length === 0 || this.listener?.data(bytes);
    if (isLast) this.receiveEnd();
    else if (wantsMore) this.askForMore();
  }

  askForMore() {
    if (this.isClosed || this.hasReceivedAll || this.unacknowledgedBytes <= Math.max(this.localWindow - 1, 0)) return;
    this.#connection.out.frame(Type.windowUpdate, 0, this.id, words(this.unacknowledgedBytes));
    this.unacknowledgedBytes = 0;
  }

  receiveEnd() {
    if (this.isClosed) return;
    if (this.#receivedBytes !== (this.expectedBytes ?? this.#receivedBytes)) return this.refuse(ErrorCode.protocol);
    this.hasReceivedAll = true;
    this.listener?.end();
    if (this.hasSentAll) this.close(ErrorCode.none);
  }

  /** For a fault of the peer's. @param {number} code */
  refuse(code) {
    this.reset(code);
    this.#connection.patience.noteInvalidFrame();
  }

  /** @param {number} code */
  reset(code) {
    if (!this.isClosed && this.lane.hasStarted && !this.#connection.isStopped)
      this.#connection.out.frame(Type.reset, 0, this.id, words(code));
    this.close(code);
  }

  /** @param {number} code */
  close(code) {
    if (this.isClosed) return;
    this.isClosed = true;
    this.#connection.wires.delete(this.id);
    this.#connection.out.close(this.lane);
    this.listener?.closed(code);
  }
}

module.exports = { Wire };
