// What goes out on a connection, within the peer's windows and its limit on streams.

const { Buffer } = require('buffer');
const { ConnectionError, ErrorCode, Flag, MAX_WINDOW, Type, frameHead, words } = require('internal/http2/frames');
const { encode } = require('internal/http2/hpack');
const { getDefaultSettings } = require('internal/http2/settings');
const { nextTick } = require('internal/loop/callbacks');
const { Queue } = require('internal/queue');

/**
 * @typedef {{ write(bytes: Uint8Array | string, done?: () => void): unknown, writable: boolean }} Transport
 * @typedef {{ fields?: import('internal/http2/hpack').Field[], promised?: number, bytes?: Uint8Array, isLast: boolean,
 *   done?: () => void }} Item a block of headers, or data
 */

/** One stream's share of the sending side. */
class Lane {
  /** @type {InstanceType<typeof Queue<Item>>} */
  items = new Queue();
  /** Counted from the peer's initial window, which may change. */
  credit = 0;
  isAdmitted = false;
  hasStarted = false;

  /** @param {number} id @param {() => void} onLastSent */
  constructor(id, onLastSent) {
    this.id = id;
    this.onLastSent = onLastSent;
  }
}

class Outbound {
  /** The peer's. */
  settings = getDefaultSettings();
  window = this.settings.initialWindowSize;
  /** Of frames other than headers and data, which no window holds back. */
  unsentAnswerBytes = 0;
  #batchedAnswerBytes = 0;
  #transport;
  /** @type {Set<Lane>} */
  #blocked = new Set();
  /** Streams that this end opened, and that count towards the peer's limit. @type {Set<Lane>} */
  #counted = new Set();
  /** @type {Set<Lane>} */
  #unadmitted = new Set();
  /** @type {Uint8Array[]} */
  #batch = [];
  /** @type {(() => void)[]} */
  #callbacks = [];

  /** @param {Transport} transport */
  constructor(transport) {
    this.#transport = transport;
  }

  /** All the frames of one tick go out in one write. @param {number} type @param {number} flags @param {number} id @param {Uint8Array} payload */
  frame(type, flags, id, payload) {
    if (this.#batch.length === 0) nextTick(() => this.flush());
    const head = frameHead(type, flags, id, payload.length);
    this.#batch.push(head, payload);
    if (type <= Type.headers || type === Type.continuation) return;
    this.unsentAnswerBytes += head.length + payload.length;
    this.#batchedAnswerBytes += head.length + payload.length;
  }

  flush() {
    const callbacks = this.#callbacks.splice(0);
    const answerBytes = this.#batchedAnswerBytes;
    this.#batchedAnswerBytes = 0;
    const done = () => {
      this.unsentAnswerBytes -= answerBytes;
      for (const callback of callbacks) callback();
    };
    const batch = this.#batch.splice(0);
    if (batch.length > 0 && this.#transport.writable) this.#transport.write(Buffer.concat(batch), done);
    else done();
  }

  /** @param {Lane} lane @param {boolean} isOwn whether this end opens the stream */
  open(lane, isOwn) {
    lane.isAdmitted = !isOwn;
    if (isOwn) this.#unadmitted.add(lane);
    this.resume();
  }

  /** @param {Lane} lane @param {Item} item */
  send(lane, item) {
    lane.items.put(item);
    this.#drain(lane);
  }

  /** @param {Lane} lane */
  close(lane) {
    for (const lanes of [this.#blocked, this.#counted, this.#unadmitted]) lanes.delete(lane);
    while (lane.items.length > 0) nextTick(lane.items.take().done ?? (() => {}));
    if (this.#unadmitted.size > 0) this.resume();
  }

  /** @param {Lane | undefined} lane undefined for the whole connection @param {number} amount */
  widen(lane, amount) {
    if (lane) lane.credit += amount;
    else this.window += amount;
    if (amount === 0 || (lane ? this.windowOf(lane) : this.window) > MAX_WINDOW) {
      throw new ConnectionError(amount === 0 ? ErrorCode.protocol : ErrorCode.flowControl, 'Protocol error');
    }
    this.resume();
  }

  /** @param {Lane} lane */
  windowOf(lane) {
    return this.settings.initialWindowSize + lane.credit;
  }

  resume() {
    for (const lane of this.#unadmitted) {
      if (this.#counted.size >= this.settings.maxConcurrentStreams) break;
      this.#unadmitted.delete(lane);
      this.#counted.add(lane);
      lane.isAdmitted = true;
      this.#drain(lane);
    }
    for (const lane of [...this.#blocked]) this.#drain(lane);
  }

  /** @param {Lane} lane */
  #drain(lane) {
    this.#blocked.delete(lane);
    for (let item = lane.items.peek(); item !== undefined && lane.isAdmitted; item = lane.items.peek()) {
      if (item.fields) this.#sendBlock(lane.id, item, encode(item.fields));
      else if (!this.#sendData(lane, item)) return void this.#blocked.add(lane);
      lane.items.take();
      lane.hasStarted = true;
      if (item.done) this.#callbacks.push(item.done);
      if (item.isLast) this.#callbacks.push(lane.onLastSent);
    }
  }

  /** @param {number} id @param {Item} item @param {Uint8Array} encoded */
  #sendBlock(id, { promised, isLast }, encoded) {
    const block = promised === undefined ? encoded : Buffer.concat([words(promised), encoded]);
    const { maxFrameSize } = this.settings;
    for (let at = 0; at < block.length; at += maxFrameSize) {
      const type = at > 0 ? Type.continuation : promised === undefined ? Type.headers : Type.pushPromise;
      const flags =
        (at === 0 && isLast ? Flag.endStream : 0) | (at + maxFrameSize >= block.length ? Flag.endHeaders : 0);
      this.frame(type, flags, id, block.subarray(at, at + maxFrameSize));
    }
  }

  /** @param {Lane} lane @param {Item} item @returns {boolean} whether all of it has gone */
  #sendData(lane, item) {
    let bytes = item.bytes ?? new Uint8Array(0);
    do {
      const size = Math.min(bytes.length, this.settings.maxFrameSize, this.window, this.windowOf(lane));
      if (size <= 0 && bytes.length > 0) break;
      const part = bytes.subarray(0, Math.max(size, 0));
      this.window -= part.length;
      lane.credit -= part.length;
      bytes = bytes.subarray(part.length);
      this.frame(Type.data, item.isLast && bytes.length === 0 ? Flag.endStream : 0, lane.id, part);
    } while (bytes.length > 0);
    item.bytes = bytes;
    return bytes.length === 0;
  }
}

module.exports = { Lane, Outbound };
