// The protocol on one connection: it checks each frame, answers those that need it, and passes on the rest.

const { Buffer } = require('buffer');
const frames = require('internal/http2/frames');
const { Decoder, sizeOf } = require('internal/http2/hpack');
const { Patience } = require('internal/http2/limits');
const { Outbound } = require('internal/http2/outbound');
const { getDefaultSettings, getUnpackedSettings } = require('internal/http2/settings');
const { Wire } = require('internal/http2/wire');

const { ConnectionError, ErrorCode, Flag, MAX_WINDOW, Type, unpadded, wordAt, words } = frames;

/**
 * @typedef {import('internal/http2/frames').Frame} Frame
 * @typedef {import('internal/http2/hpack').Field} Field
 * @typedef {InstanceType<typeof Wire>} StreamWire
 * @typedef {object} Listener
 * @property {(wire: StreamWire, fields: Field[], flags: number) => void} opened by the peer, or promised by it
 * @property {(changes: object) => void} settings
 * @property {() => void} settingsAcknowledged
 * @property {(payload: Uint8Array, isAnswer: boolean) => void} ping
 * @property {(code: number, lastId: number, data: Uint8Array) => void} goaway
 * @property {(frame: Frame) => void} extension
 */

/** The lengths that frames of a fixed size have. */
const LENGTHS = { [Type.priority]: 5, [Type.reset]: 4, [Type.ping]: 8, [Type.windowUpdate]: 4 };
const MAX_BLOCK_FRAMES = 64;
const SETTING_BYTES = 6;

const protocolError = () => new ConnectionError(ErrorCode.protocol, 'Protocol error');

class Connection {
  /** @type {Map<number, StreamWire>} */
  wires = new Map();
  /** Ours, as far as the peer has been told. */
  settings = getDefaultSettings();
  nextId;
  lastPeerId = 0;
  /** The peer's streams after this one are ignored. */
  lastWantedId = MAX_WINDOW;
  windowSize = this.settings.initialWindowSize;
  unacknowledgedBytes = 0;
  isStopped = false;
  decoder = new Decoder(this.settings.headerTableSize);
  #reader;
  #listener;
  #hasPeerSettings = false;
  /** The frames so far of a block of headers. @type {Frame[]} */
  #block = [];

  /** @param {import('internal/http2/outbound').Transport} transport @param {boolean} isServer @param {Listener} listener @param {import('internal/http2/limits').Limits} limits */
  constructor(transport, isServer, listener, limits) {
    this.limits = limits;
    this.patience = new Patience(limits);
    this.isServer = isServer;
    this.nextId = isServer ? 2 : 1;
    this.out = new Outbound(transport);
    this.out.settings.maxConcurrentStreams = limits.peerMaxConcurrentStreams;
    this.#reader = new frames.FrameReader(isServer);
    this.#listener = listener;
    if (!isServer) transport.write(frames.PREFACE);
  }

  openWire() {
    this.nextId += 2;
    return new Wire(this, this.nextId - 2, true);
  }

  /** @param {number} size */
  setWindowSize(size) {
    if (size > this.windowSize) this.out.frame(Type.windowUpdate, 0, 0, words(size - this.windowSize));
    this.windowSize = Math.max(size, this.windowSize);
  }

  /** Throws a `ConnectionError` for what the peer may not send. @param {Uint8Array} chunk */
  receive(chunk) {
    this.#reader.add(chunk);
    while (!this.isStopped) {
      const frame = this.#reader.next(this.settings.maxFrameSize);
      if (frame === undefined) return;
      this.#check(frame);
      this.#handle(frame);
      this.patience.noteUnreadAnswers(this.out.unsentAnswerBytes);
    }
  }

  /** @param {Frame} frame */
  #check({ type, id, payload }) {
    if ((LENGTHS[type] ?? payload.length) !== payload.length)
      throw new ConnectionError(ErrorCode.frameSize, 'Protocol error');
    const continues = type === Type.continuation;
    const isOfConnection = type === Type.settings || type === Type.ping || type === Type.goaway;
    const isOfStream = !isOfConnection && type !== Type.windowUpdate && type <= Type.continuation;
    const isUnopened = id % 2 === this.nextId % 2 ? id >= this.nextId : id > this.lastPeerId;
    const needsOpenStream = type === Type.data || type === Type.reset || type === Type.windowUpdate;
    const isWrong =
      (!this.#hasPeerSettings && type !== Type.settings) ||
      (this.#block.length > 0 ? !continues || id !== this.#block[0].id : continues) ||
      (id === 0 ? isOfStream : isOfConnection || (needsOpenStream && isUnopened)) ||
      (type === Type.pushPromise && (this.isServer || !this.settings.enablePush));
    if (isWrong) throw protocolError();
  }

  /** @param {Frame} frame */
  #handle(frame) {
    const { type, flags, id, payload } = frame;
    const wire = this.wires.get(id);
    switch (type) {
      case Type.data:
        if (payload.length === 0 && !(flags & Flag.endStream)) this.patience.noteInvalidFrame();
        this.#acknowledge(payload.length);
        return wire?.receiveData(unpadded(frame), payload.length, (flags & Flag.endStream) !== 0);
      case Type.headers:
      case Type.pushPromise:
      case Type.continuation:
        if (this.#block.push(frame) > MAX_BLOCK_FRAMES) throw new ConnectionError(ErrorCode.calm, 'Protocol error');
        return flags & Flag.endHeaders ? this.#handleBlock(this.#block.splice(0)) : undefined;
      case Type.reset:
        if (this.isServer) this.patience.noteReset();
        return wire?.close(wordAt(payload, 0));
      case Type.settings:
        return flags & Flag.ack ? this.#listener.settingsAcknowledged() : this.#handleSettings(payload);
      case Type.ping:
        if (!(flags & Flag.ack)) this.out.frame(Type.ping, Flag.ack, 0, payload);
        return this.#listener.ping(payload, (flags & Flag.ack) !== 0);
      case Type.goaway:
        if (payload.length < 8) throw protocolError();
        return this.#listener.goaway(wordAt(payload, 4), wordAt(payload, 0) & MAX_WINDOW, payload.subarray(8));
      case Type.windowUpdate:
        return id === 0 || wire ? this.out.widen(wire?.lane, wordAt(payload, 0) & MAX_WINDOW) : undefined;
      default:
        return this.#listener.extension(frame);
    }
  }

  /** Each stream's own window bounds what it holds, so the connection's opens again at once. @param {number} size */
  #acknowledge(size) {
    this.unacknowledgedBytes += size;
    if (this.unacknowledgedBytes * 2 < this.windowSize) return;
    this.out.frame(Type.windowUpdate, 0, 0, words(this.unacknowledgedBytes));
    this.unacknowledgedBytes = 0;
  }

  /** @param {Uint8Array} payload */
  #handleSettings(payload) {
    if (payload.length > this.limits.maxSettings * SETTING_BYTES)
      throw new ConnectionError(ErrorCode.calm, 'Protocol error');
    let changes;
    try {
      changes = getUnpackedSettings(payload, { validate: true });
    } catch {
      throw protocolError();
    }
    if (this.out.settings.enableConnectProtocol && changes.enableConnectProtocol === false) throw protocolError();
    // The limit on streams is a guess only until the peer has spoken.
    if (!this.#hasPeerSettings) this.out.settings.maxConcurrentStreams = getDefaultSettings().maxConcurrentStreams;
    this.#hasPeerSettings = true;
    Object.assign(this.out.settings, changes);
    this.out.frame(Type.settings, Flag.ack, 0, new Uint8Array(0));
    this.out.resume();
    this.#listener.settings(changes);
  }

  /** @param {Frame[]} parts */
  #handleBlock([first, ...rest]) {
    const isPromise = first.type === Type.pushPromise;
    const opening = unpadded(first);
    const skipped = isPromise ? 4 : first.flags & Flag.priority ? 5 : 0;
    if (opening.length < skipped) throw protocolError();
    const fields = this.decoder.decode(Buffer.concat([opening.subarray(skipped), ...rest.map((each) => each.payload)]));
    const id = isPromise ? wordAt(opening, 0) & MAX_WINDOW : first.id;
    const isNew = id > this.lastPeerId && id % 2 !== this.nextId % 2;
    if (isNew ? !this.isServer && !isPromise : isPromise) throw protocolError();
    if (isNew) this.lastPeerId = id;
    const wire = isNew && id <= this.lastWantedId ? new Wire(this, id, false) : this.wires.get(id);
    if (wire === undefined) return;
    const size = fields.reduce((total, field) => total + sizeOf(field), 0);
    const isTooLarge =
      fields.length > Math.max(this.limits.maxHeaderListPairs, 4) || size > this.settings.maxHeaderListSize;
    const isOneTooMany = isNew && this.wires.size > this.settings.maxConcurrentStreams;
    if (isNew) this.patience.noteStream(isOneTooMany);
    if (isTooLarge) wire.refuse(ErrorCode.calm);
    else if (isOneTooMany) wire.reset(ErrorCode.refused);
    else if (isNew) this.#listener.opened(wire, fields, first.flags);
    else wire.listener?.headers(fields, first.flags);
    if (!isPromise && first.flags & Flag.endStream) wire.receiveEnd();
  }
}

module.exports = { Connection };
